"""Keeps a project's state and learner in step with its file, whatever other threads and programs do to that."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from active_labeller.errors import StaleError, within_memory
from active_labeller.features.cells import Progress
from active_labeller.learning.asking import changes_the_learner, next_question, restore_learner
from active_labeller.learning.data import ProjectData
from active_labeller.project.lookahead import Lookahead
from active_labeller.reports.report import Report
from active_labeller.storage.events import Answer, Embed, Event, Skip, Undo, Verdict
from active_labeller.storage.migration import migrate
from active_labeller.storage.snapshot import take_snapshot
from active_labeller.storage.state import ProjectState
from active_labeller.storage.store import Store, making_sense
from alcore.errors import InputError
from alcore.learner import Learner
from alcore.models.base import InformedEstimator


class Journal:
    def __init__(self, store: Store, data: ProjectData, own_model: Any, learner: Learner | None = None) -> None:
        """`own_model` is the user's own scikit-learn classifier, if any."""
        self.store, self.data, self.own_model = store, data, own_model
        self.state, self.lookahead = ProjectState(), Lookahead(data.holdout)
        # Each history that was open when a copy without all of it took the file's place.
        self.displaced: list[list[Event]] = []
        self._lock, self._holds = threading.RLock(), 0
        self._learner: Learner | None = None
        self._report: Report | None = None
        self._catch_up()
        self._learner = learner

    @classmethod
    def open(cls, path: Path, own_model: Any = None, progress: Progress | None = None) -> "Journal":
        """It makes no features yet, and loads no embedding model."""
        store = Store(path)
        with making_sense(path), within_memory():
            journal = cls(store, ProjectData.load(store, progress), own_model)
        # Only now, so that a file that is refused is left untouched.
        migrate(store)
        return journal

    @contextmanager
    def held(self, version: str | None = None) -> Iterator[None]:
        """One thread at a time, and only after reading what other processes have saved.

        With a version, it refuses a change that was decided on an outdated screen.
        """
        with self._lock:
            if not self._holds:
                self._catch_up()
            if version not in (None, self.store.version):
                raise StaleError("This was not saved: the project has been changed in another tab or program.")
            self._holds += 1
            try:
                yield
            finally:
                self._holds -= 1

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            self._learner = restore_learner(self.data, self.state, self.own_model)
        return self._learner

    def report(self) -> Report:
        """This moment, which later changes leave alone."""
        with self.held():
            if self._report is None:
                self._report = Report(self.data, self.state.copy(), self.learner, self.store.version)
            return self._report

    def save(self, event: Event, learner: Learner | None) -> None:
        """`learner` is the one after the event, if known. Disk first: if that fails, memory is as it was too."""
        self.store.append(event)
        self._take([event], learner)

    def save_aside(self, event: Event) -> None:
        """For an event that the learner does not depend on."""
        self.save(event, self._learner)

    def save_check(self, event: Answer | Skip) -> None:
        self.save(event, None if changes_the_learner(self.data, event.row) else self._learner)

    def save_verdict(self, event: Verdict) -> None:
        """The next doubt does not depend on the model, so its refit waits until something asks for it."""
        self.save(event, self._learner if event.kept else None)

    def save_and_refit(self, event: Event) -> None:
        learner = restore_learner(self.data, self.state.copy().after([event]), self.own_model)
        self.save(replace(event, snapshot=take_snapshot(learner.view, self.data.holdout)), learner)

    @property
    def reads_names(self) -> bool:
        """Whether the classes' names, or the wanted one's, are part of the model."""
        return self.data.has_text and isinstance(self.learner.view.estimator, InformedEstimator)

    def save_about_names(self, event: Event) -> None:
        return self._refit_under_the_row(event) if self.reads_names else self.save_aside(event)

    @property
    def awaits_embeddings(self) -> bool:
        return self.data.wants_embeddings and not self.state.embedded

    def take_up_embeddings(self) -> None:
        """If they are ready and not yet in use."""
        with self.held():
            if self.awaits_embeddings and self.data.has_embeddings:
                self._refit_under_the_row(Embed())

    def undo(self) -> bool:
        if not self.state.changes:
            return False
        while self.state.active_events[-1].automatic:
            self.save(Undo(), None)
        self.save(Undo(), None)
        self.take_up_embeddings()
        return True

    def _refit_under_the_row(self, event: Event) -> None:
        question = next_question(self.data, self.state, self.learner)
        self.save_and_refit(replace(event, keep=question.row if question and not question.check else None))

    def rescue(self, path: Path | None) -> None:
        """Saves the first history that is only in memory as a project of its own or, with no path, lets it go."""
        with self._lock:
            if path is not None:
                source = b""
                with suppress(InputError):
                    source = self.store.part("source")
                Store.create(path, self.data.parts(source), [*self.displaced, self.store.events][0])
            self.displaced = self.displaced[1:]

    def _catch_up(self) -> None:
        """The file is the truth, even if it is now a copy with another history."""
        known = self.store.events
        if (kept := self.store.refresh()) < len(known):
            self.displaced, self.state, kept = [*self.displaced, known], ProjectState(), 0
        if events := self.store.events[kept:]:
            self._take(events, None)

    def _take(self, events: list[Event], learner: Learner | None) -> None:
        self.state, self._report = self.state.after(events), None
        if learner is not self._learner:
            self.lookahead.forget()
        self._learner = learner
