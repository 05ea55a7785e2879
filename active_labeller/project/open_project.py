"""A project as the pages use it. None of this is public."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO, Self

from active_labeller.errors import within_memory
from active_labeller.features.cells import Progress
from active_labeller.goals import GOALS
from active_labeller.labels.answers import Answers
from active_labeller.learning.question import Question
from active_labeller.people.opinion_import import Brought
from active_labeller.people.sample import sample_file
from active_labeller.project.adding import Addition, plan
from active_labeller.project.bulk import bulk_change
from active_labeller.project.creation import clean_description
from active_labeller.project.embedding_job import EmbeddingJob
from active_labeller.project.journal import Journal
from active_labeller.project.lookahead import Ahead
from active_labeller.project.project import Project
from active_labeller.reports import class_folders, export
from active_labeller.reports.history import history
from active_labeller.reports.report import Report
from active_labeller.storage.events import AddClass, AskAgain, Choose, Describe, Event, Keep, Note
from active_labeller.storage.state import Embedded
from active_labeller.tables.table import Table
from active_labeller.tables.write import write_table
from alcore.errors import InputError
from alcore.strategies.registry import BUILT_IN


class OpenProject(Project):
    @classmethod
    def read(cls, path: Path) -> Self:
        """Unlike `open`, it makes no features and loads no embedding model until `prepare`."""
        return cls(Journal.open(path))

    def prepare(self, embeddings: bool, progress: Progress) -> None:
        self._data.lacks_embeddings, self._data.progress = not embeddings, progress
        self._data.has_background = True
        # A fault in a strategy of the user's own is shown on the card, beside the menu that can change the strategy.
        with nullcontext() if self._state.choices.strategy in BUILT_IN else suppress(Exception):
            self.ask()

    def report(self) -> Report:
        return self._journal.report()

    def held(self, version: str | None = None, question: Question | None = None) -> AbstractContextManager[None]:
        """Locks the project against other tabs. Raises `StaleError` if the version or the question is out of date."""
        return self._journal.held(version, question)

    def only_settings_changed(self, version: str) -> bool:
        """Whether there have been changes since this version, but only of the goal, strategy, model or target."""
        return self._only_changed(version, Choose)

    def only_notes_changed(self, version: str) -> bool:
        return self._only_changed(version, Note)

    def _only_changed(self, version: str, kind: type) -> bool:
        with self.held():
            changes = self._journal.owners_changes_since(version)
            return bool(changes) and all(isinstance(change, kind) for change in changes or ())

    def owner_changed_since(self, version: str) -> bool:
        with self.held():
            return self._journal.owners_changes_since(version) != []

    def member(self, name: str) -> str | None:
        with self.held():
            return self._member(name)

    def saved_for(self, person: str, number: int) -> Event | None:
        """What a team member saved while their question of this number stood, if anything."""
        with self.held():
            return next(iter(self._journal.events_by(person)[number:]), None)

    def changes_made_by(self, person: str) -> int:
        with self.held():
            return len(self._journal.events_by(person))

    def release(self, person: str) -> None:
        """Frees the row that is held for this person, so that someone else can be asked it."""
        with self.held():
            self._journal.team.release(person)

    @property
    def rows_held(self) -> int:
        with self.held():
            return self._journal.team.rows_held(self._journal.present())

    @property
    def identity(self) -> str:
        return self._journal.store.identity.hex()

    def change_goal(self, goal: str, wanted: str | None = None) -> None:
        """As `set_goal`, with the goal's usual target if the project has not had that goal before."""
        with self.held():
            is_new = goal not in (self._state.choices.goal, *self._state.last_choices)
            self.set_goal(goal, wanted, target=GOALS[goal].usual_target if is_new else None)

    def ask_skipped_disagreements(self) -> None:
        with self.held():
            self._journal.team.release(None)  # In a team, the row that is held for the owner would come first.
            if self.report().disagreements_skipped:
                self._journal.save(AskAgain())

    def look_ahead(self, version: str) -> None:
        with self.held(version):
            if not self._journal.team.at_work:
                self._journal.lookahead.start(self.report())

    def questions_ahead(self) -> tuple[list[Ahead], bool]:
        """The questions that may come next, and whether more are being worked out. A team gets none."""
        with self.held():
            return ([], False) if self._journal.team.at_work else self._journal.lookahead.questions(self.report())

    def add_classes(self, classes: Mapping[str, str]) -> None:
        """Adds classes, given as {name: description}. An existing class is never described anew."""
        with self.held():
            answers = Answers(self._state.classes, self._state.naming)
            # Everything is checked first, so that one bad name or description saves nothing.
            texts = {answers.class_id(name): clean_description(text) for name, text in classes.items()}
            if not texts:
                raise InputError("Type a name for the class.")
            names, described = self._state.names, [label for label, text in texts.items() if text]
            if taken := [names[label] for label in described if label < len(names)]:
                raise InputError(
                    f"There is already a class called “{taken[0]}”. To change its description, use “Describe a class” "
                    "on the Review page."
                )
            if not (new := answers.new_classes):
                raise InputError(f"There is already a class called “{names[next(iter(texts))]}”.")
            if not described:
                self._journal.save(AddClass(label=len(names), new_classes=new))
            # The first description brings the classes with it, so that one undo takes back both.
            for label in described:
                self._journal.save(Describe(label=label, text=texts[label], new_classes=new))
                new = None

    def keep_labels(self, rows: Sequence[int]) -> None:
        with self.held():
            if kept := [row for row in rows if row in self._state.labels]:
                self._journal.save(Keep(rows=kept))

    def label_in_bulk(self, labels: Mapping[int, Any], guesses: Collection[int]) -> None:
        """As `set_labels`, where only some of the rows may be taking the model's guess."""
        with self.held():
            if event := bulk_change(self.report(), labels, guesses.__contains__):
                self._journal.save(event)

    def plan_addition(self, table: Table, label_column: str | None, keep_repeats: bool) -> Addition:
        return plan(self.report(), table, label_column, keep_repeats)

    def add(self, addition: Addition, version: str, progress: Progress) -> int:
        """`version` is the one that the addition was planned on."""
        with self.held(version), within_memory():
            self._data.progress = progress
            try:
                return self._add(addition)
            finally:
                self._data.progress = None

    def export_table(self, **how: bool) -> export.Export:
        return export.of_project(self.report(), self._journal.store, **how)

    def save_pictures(self, target: Path | BinaryIO, originals: str | None, progress: Progress) -> class_folders.Saved:
        return class_folders.save(self.report(), self._journal.tables.places(originals), target, progress)

    def finds_originals(self, originals: str | None) -> bool:
        return class_folders.finds_originals(self.report(), self._journal.tables.places(originals))

    def sample_file(self, suffix: str, rows: int, only_random: bool) -> bytes:
        return sample_file(self.report().moment, self._journal.store.identity, suffix, rows, only_random)

    def bring_opinion(self, file: bytes, name: str, replace: bool) -> Brought:
        return self._bring_opinion(file, name, replace)

    def history_file(self) -> bytes:
        return write_table(history(self._journal.store.events_after(0)), "csv")

    def project_file(self) -> bytes:
        return self._journal.store.copy()

    @property
    def size(self) -> int:
        """About how many bytes it holds in memory."""
        return self._data.size

    @property
    def displaced_histories(self) -> int:
        """How many histories now exist only in memory, because another copy of the project replaced its file."""
        return len(self._journal.displaced)

    def rescue(self, path: Path | None) -> None:
        self._journal.rescue(path)

    @property
    def embedding_models(self) -> list[str]:
        """The embedding models that opening this project will load."""
        return self._data.models

    @property
    def awaits_embeddings(self) -> bool:
        """Whether embeddings are still to come. Only making the features shows whether they were cached."""
        with self.held():
            _ = self._data.wants_embeddings and self._journal.learner
            return self._journal.awaits_embeddings

    @property
    def meanwhile(self) -> str:
        """What the model relies on until its embeddings are ready."""
        data, quick = self._data, self._state.embedded == Embedded.QUICK
        ways = ["a quicker embedding model" if quick else "the words"] * bool(
            data.has_text and data.settings.embeddings
        )
        seen = "the pictures' embeddings" if quick and data.settings.names_model else "the pixels"
        return " and ".join(ways + [seen] * bool(data.settings.picture_model))

    def start_embedding(self) -> EmbeddingJob:
        return EmbeddingJob(self._journal)

    @property
    def embedding_problem(self) -> str:
        if self._data.lacks_embeddings:
            instead = self._data.without_embeddings
            return f"This project's embedding model is not in use here. {instead}, so the model's guesses will differ."
        return self._data.names_problem
