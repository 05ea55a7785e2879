"""Keeps a project's state and learner in step with its file, whatever other threads and programs do to that."""

import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from active_labeller.added_strategies import load_added_strategies
from active_labeller.errors import StaleError, within_memory
from active_labeller.features.cells import Progress
from active_labeller.goals import goal_named
from active_labeller.learning.data import ProjectData
from active_labeller.learning.learner import changes_the_learner
from active_labeller.learning.moment import Moment
from active_labeller.learning.question import Question, Reply
from active_labeller.project.lookahead import Lookahead
from active_labeller.project.tables import Tables
from active_labeller.project.team import Team
from active_labeller.reports.report import Report
from active_labeller.storage.events import Answer, Choose, Embed, Event, Redo, Refits, Skip, Undo, Withdraw
from active_labeller.storage.migration import migrate
from active_labeller.storage.snapshot import take_snapshot
from active_labeller.storage.state import Embedded, ProjectState
from active_labeller.storage.store import Store, making_sense
from alcore.errors import InputError
from alcore.learner import Learner
from alcore.models.base import InformedEstimator
from alcore.strategies.base import Query

STALE_VERSION = "This was not saved: the project had just been changed, here or in another tab or program."
STALE_QUESTION = "This was not saved: that row has already been answered or replaced. Answer the current row instead."


class Journal:
    def __init__(self, store: Store, data: ProjectData, own_model: Any, learner: Learner | None = None) -> None:
        """`own_model` is the user's own scikit-learn classifier, if any, until they switch to another."""
        self.store, self.tables, self.own_model = store, Tables(store, data), own_model
        self.state, self.lookahead, self.team = ProjectState(), Lookahead(data.holdout), Team()
        # Each history that was open when a copy without all of it took the file's place.
        self.displaced: list[list[Event]] = []
        self._lock, self._holds = threading.RLock(), 0
        self._learner: Learner | None = None
        self._report: Report | None = None
        self._handed_out = False
        self._catch_up()
        self._learner = learner

    @classmethod
    def open(cls, path: Path, own_model: Any = None, progress: Progress | None = None) -> "Journal":
        """It makes no features yet, and loads no embedding model."""
        load_added_strategies()
        store = Store(path)
        with making_sense(path), within_memory():
            journal = cls(store, ProjectData.load(store, progress), own_model)
        # Only now, so that a file that is refused is left untouched.
        migrate(store)
        return journal

    @contextmanager
    def held(self, version: str | None = None, question: Question | None = None) -> Iterator[None]:
        """One thread at a time, and only after reading what other processes have saved.

        It refuses a change that was decided on another `version`, or on a `question` that no longer stands. What
        other members of a team have saved since that version does not count.
        """
        with self._lock:
            if not self._holds:
                self._catch_up()
            self._holds += 1
            try:
                if version is not None and self.owners_changes_since(version) != []:
                    raise StaleError(STALE_VERSION)
                if question and not self._stands(question):
                    raise StaleError(STALE_QUESTION)
                yield
            finally:
                self._holds -= 1

    def owners_changes_since(self, version: str) -> list[Event] | None:
        """None if the file's history never had that version."""
        changes = [] if version == self.store.version else self.store.changes_since(version)
        return changes and [event for event in changes if event.person is None]

    def _stands(self, question: Question) -> bool:
        if question.person is not None:
            return question.number == len(self.events_by(question.person))
        return question.is_same(self.team.held_for(None) or self.ask(None))

    def events_by(self, person: str) -> list[Event]:
        """All that a team member has ever saved, undos too."""
        return [event for event in self.store.events if event.person == person]

    def ask(self, person: str | None) -> Question | None:
        self._enter(person)
        return self.team.ask(self.present(), person, None if person is None else len(self.events_by(person)))

    def reply(self, question: Question, reply: Callable[[], Reply]) -> None:
        with self.held(question=question):
            person, report = question.person, self.present()
            self._enter(person)
            if not self.team.at_work:
                assert report.question is not None
                self.save(report.asker.event_for(report.question, reply()))
                return
            # The card names only the owner's row and number, and the hold has the rest.
            held = question if person else self.team.held_for(None) or question
            event, query = self.team.outcome(report, held, reply())
            self.save(event, query=query)
            self.team.answered(person)

    def _enter(self, person: str | None) -> None:
        if person is not None:
            self.team.enter(self.present())

    @property
    def data(self) -> ProjectData:
        return self.tables.current

    @property
    def learner(self) -> Learner:
        if self._learner is None:
            self._learner = self._restored(self.state)
        return self._learner

    def report(self) -> Report:
        """This version of the project, which later changes leave alone."""
        with self.held():
            self._handed_out = True
            return self.present()

    def present(self) -> Report:
        """Like `report`, but valid only while the journal is held, so that the next change need not copy the state."""
        with self.held():
            if self._report is None:
                self._report = Report(Moment(self.data, self.state, self.learner), self.store.version)
            return self._report

    def save(self, event: Event, parts: Mapping[str, bytes] | None = None, query: Query | None = None) -> None:
        """Writes the event to the file and then applies it, so that a failed write changes nothing.

        An answer to a row that was held for a team member comes with the `query` that chose the row.
        """
        learner = None if event.refits is Refits.LATER else self._learner
        if isinstance(event, Answer | Skip):
            event, learner = self._step(event, query)
        if event.refits is Refits.ALWAYS or (event.refits is Refits.WITH_NAMES and self._reads_names):
            if event.keeps_row and (question := self.present().question) and not question.check:
                event = replace(event, keep=question.row)
            learner = self._restored(after := self.state.copy().after([event]))
            event = replace(event, snapshot=take_snapshot(learner.view, self.tables.with_files(after.added).holdout))
        self.store.append(event, parts)
        self._take([event], learner)

    def _step(self, event: Answer | Skip, query: Query | None) -> tuple[Event, Learner | None]:
        """The learner after its question is resolved, or None if it has to be built again."""
        learner = self.learner
        if event.check:
            return event, None if changes_the_learner(self.data, event.row) else learner
        if isinstance(event, Skip):
            return event, learner.skip(event.row)
        if query is not None:
            after = learner.answer_batch({event.row: event.label}, {event.row: query})
            return event.with_step(query, after, take_snapshot(after.view, self.data.holdout)), after
        assert learner.query is not None
        after, snapshot = self.lookahead.outcome(learner, event.label)
        return event.with_step(learner.query, after, snapshot), after

    def _restored(self, state: ProjectState) -> Learner:
        own_model = self.own_model if state.own_model is None else state.own_model
        return goal_named(state.choices.goal).restore_learner(self.tables.with_files(state.added), state, own_model)

    @property
    def _reads_names(self) -> bool:
        """Whether the classes' names, or the wanted one's, are part of the model. Guesses are read by them too."""
        reads = bool(self.data.has_text or self.data.settings.names_model or self.data.guesses is not None)
        return reads and isinstance(self.learner.view.estimator, InformedEstimator)

    @property
    def awaits_embeddings(self) -> bool:
        return self.data.wants_embeddings and (self.state.embedded != Embedded.YES or self.data.postponed)

    def wait_for_embeddings(self) -> None:
        if self.state.embedded != Embedded.QUICK:
            self.data.features(Embedded.YES)
            return
        try:
            self.data.embed(self.data.progress)
        except InputError as error:
            warnings.warn(f"The quick embeddings stay in use. {error}", stacklevel=1)

    def take_up_embeddings(self) -> None:
        """Switches to better embeddings, if any are ready."""
        with self.held():
            best = self.data.best_embeddings
            if self.awaits_embeddings and best and (best != self.state.embedded or self.data.postponed):
                _ = self.present().question  # The row on screen was chosen without them, and stays.
                postponed, self.data.postponed = self.data.postponed, False
                try:
                    self.save(Embed(quick=best == Embedded.QUICK or None))
                except BaseException:
                    self.data.postponed = postponed
                    raise

    def undo(self, person: str | None = None) -> bool:
        if not (places := self.state.changes_by(person)):
            return False
        self._enter(person)
        event, *later = self.state.active_events[places[-1] :]
        if all(one.automatic for one in later):
            self._set_embeddings_aside(0)
            self.save(Undo(person=person))
            self.take_up_embeddings()
        else:
            self._check_nothing_rests_on(event, later)
            self.save(Withdraw(person=person, place=places[-1]))
        if self.team.at_work and not any(isinstance(one, Choose) and "goal" in one.changes for one in later):
            self.team.undone(self.present(), person, event)
        return True

    def _check_nothing_rests_on(self, event: Event, later: list[Event]) -> None:
        change = event.summary(self.state.naming)
        if event.touched is None:
            raise StaleError(
                f"Nothing was undone: your last change ({change}) is final, because other people's later work depends "
                "on it."
            )
        rows = set(event.touched)
        if (shared := next((row for one in later for row in one.touched or () if row in rows), None)) is not None:
            raise StaleError(f"Nothing was undone: someone else has answered or changed row {shared + 1:,} since.")

    def redo(self, person: str | None = None) -> bool:
        if self.state.undone_by(person) is None:
            return False
        self._enter(person)
        # Embeddings that came in since the undo go after it again, so that the last snapshot is the present model's.
        self._set_embeddings_aside(self.state.undone[-1].place)
        self.save(Redo(person=person))
        self.take_up_embeddings()
        return True

    def _set_embeddings_aside(self, kept_events: int) -> None:
        """Undoes the latest automatic `Embed` events. The embeddings are loaded first, so that they can be put back."""
        in_use = self.state.embedded
        while len(self.state.active_events) > kept_events and self.state.active_events[-1].automatic:
            self.data.features(in_use)
            self.save(Undo())

    def rescue(self, path: Path | None) -> None:
        """Saves the oldest history that exists only in memory as a new project. With no path, discards it."""
        with self._lock:
            if path is not None:
                events = [*self.displaced, self.store.events][0]
                Store.create(path, self.tables.all_parts(events), events)
            self.displaced = self.displaced[1:]

    def _catch_up(self) -> None:
        """Reads what others have saved. The file wins, even if it was replaced by a copy with a different history."""
        known = self.store.events
        if (kept := self.store.refresh()) < len(known):
            self.displaced, self.state, kept = [*self.displaced, known], ProjectState(), 0
        if events := self.store.events[kept:]:
            self._take(events, None)

    def _take(self, events: list[Event], learner: Learner | None) -> None:
        self.tables.load(events)
        state, before = self.state.copy() if self._handed_out else self.state, self.data
        self.state, self._report, self._handed_out = state.after(events), None, False
        self.tables.use(self.state.added)
        if learner is not self._learner or self.data is not before:
            self.lookahead.forget()
        if self.data is not before:
            self.lookahead = Lookahead(self.data.holdout)
        self._learner = learner
