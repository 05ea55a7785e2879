"""A learner whose every event is on disk."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

import pandas as pd

from active_labeller.added_strategies import load_added_strategies
from active_labeller.errors import StaleError, within_memory
from active_labeller.features.cells import Progress
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import picture_columns
from active_labeller.features.model_choice import Models
from active_labeller.goals import GOALS, goal_named
from active_labeller.labels.answers import Answers, clean_name, find_class
from active_labeller.labels.label_types import MULTI_LABEL, SINGLE_LABEL
from active_labeller.learning.data import ProjectData, cache_beside
from active_labeller.learning.question import Question, Reply
from active_labeller.people import opinion_import, sample
from active_labeller.people.agreement import Agreement
from active_labeller.people.disagreements import OWNER
from active_labeller.people.members import clean_person, members, name_key
from active_labeller.project import adding, creation
from active_labeller.project.bulk import bulk_change
from active_labeller.project.journal import STALE_QUESTION, Journal
from active_labeller.reports import class_folders, export, html_report
from active_labeller.reports.report import Report
from active_labeller.reports.shares import shares
from active_labeller.storage import events
from active_labeller.storage.snapshot import take_snapshot
from active_labeller.storage.state import Choices, Embedded, ProjectState
from active_labeller.storage.store import Store, check_free
from active_labeller.tables.picture_columns import read_pictures
from active_labeller.tables.read import as_table
from active_labeller.tables.table import Table
from alcore.errors import InputError, choice, number, whole_number
from alcore.estimation.accuracy import Accuracy
from alcore.estimation.search import Recall
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy

if TYPE_CHECKING:
    from active_labeller.project.classifier import Classifier

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# The name saved for a scikit-learn classifier, which the file cannot hold.
CUSTOM = "custom"


def _current(
    method: Callable[Concatenate["Project", Arguments], Result],
) -> Callable[Concatenate["Project", Arguments], Result]:
    @wraps(method)
    def wrapper(self: "Project", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with self._journal.held():
            return method(self, *args, **kwargs)

    return wrapper


class Project:
    """Make one with `create` or `open`. Every change is on disk when its method returns, and can be undone."""

    def __init__(self, journal: Journal) -> None:
        self.path, self._journal = journal.store.path, journal

    @classmethod
    @within_memory()
    def create(
        cls,
        path: str | os.PathLike[str],
        table: Table | pd.DataFrame,
        classes: Sequence[str] | Mapping[str, str] | None = None,
        label_column: str | Sequence[str] | None = None,
        strategy: str | None = None,
        model: Any = "auto",
        check_every: int = 5,
        seed: int = 0,
        *,
        answer_key: str | Sequence[str] | None = None,
        options: Mapping[str, Any] | None = None,
        columns: Mapping[str, str | Column] | None = None,
        merge_spellings: bool = True,
        embeddings: Models = None,
        unlabelled: Sequence[str] | None = None,
        find: str | None = None,
        several: bool = False,
        target: float | None = None,
        guesses: str | None = None,
        progress: Progress | None = None,
        _embed_later: bool = False,
        _goal: str | None = None,
    ) -> Self:
        path = Path(path)
        check_free(path)
        table = as_table(table)
        _check_findable(find, several)
        goal = {"goal": _goal or "find"} if _goal or find is not None else {}
        aim = goal_named(Choices().changed(goal).goal)
        choices = goal | _checked_choices(
            aim.first_strategy() if strategy is None else strategy, options, model, find is not None
        )
        choices["target"] = _checked_target(target)
        classes = [] if classes is None else classes
        settings, start = creation.initial_settings(
            table,
            classes,
            label_column,
            answer_key,
            columns or {},
            merge_spellings,
            check_every,
            embeddings,
            seed,
            unlabelled,
            find,
            MULTI_LABEL if several else SINGLE_LABEL,
            guesses,
        )
        pictures = read_pictures(table.frame, picture_columns(settings.columns), table.album)
        data = ProjectData(table.frame, settings, cache_beside(path), progress, pictures=pictures)
        data.has_background = _embed_later
        start = replace(start, choices=start.choices | choices | {"check_every": settings.check_every})
        start = replace(start, embed_later=(_embed_later and data.wants_embeddings) or None)
        if data.wants_embeddings and not _embed_later:
            data.features(Embedded.YES)
        learner = aim.restore_learner(data, ProjectState().after([start]), model)
        start = replace(start, snapshot=take_snapshot(learner.view, data.holdout))
        journal = Journal(Store.create(path, data.parts(table.source), [start]), data, model, learner)
        journal.tables.note_folder(table.album)
        return cls(journal)

    @classmethod
    @within_memory()
    def open(cls, path: str | os.PathLike[str], *, model: Any = None, progress: Progress | None = None) -> Self:
        """`model` is needed only to carry on with a scikit-learn classifier of your own."""
        journal = Journal.open(Path(path), model, progress)
        if missing := goal_named(journal.state.choices.goal).missing_strategy(journal.state):
            warnings.warn(missing, stacklevel=3)
        if journal.awaits_embeddings:
            # The app began without them. If they cannot be had, or the file is read-only, it goes on that way.
            journal.wait_for_embeddings()
            with suppress(InputError):
                journal.take_up_embeddings()
        return cls(journal)

    @property
    @_current
    def labels(self) -> dict[int, Any]:
        """By row: a name or, with `several`, a list of names."""
        return {
            row: self._state.label_type.answer(label, self._state.names) for row, label in self._state.labels.items()
        }

    @property
    @_current
    def classes(self) -> list[str]:
        return list(self._state.classes.values())

    @_current
    def ask(self, person: str | None = None) -> Question | None:
        """The same question stands until it is answered or skipped. None when no row is left.

        In a team, name the `person`. The row is held for them for ten minutes, and the answer is saved as theirs.
        """
        return self._journal.ask(self._member(person))

    @_current
    def answer(self, question: Question, name: str | Sequence[str]) -> None:
        """A new name adds a class. With `several`, give a list of names, which may be empty."""
        self._reply(question, lambda: Reply(**self._label(name)))

    @_current
    def answer_from_key(self, question: Question) -> None:
        """The answer key answers. Where it is blank, the row is skipped."""
        if self._data.settings.answer_key is None:
            raise InputError("This project has no answer key.")

        def from_key() -> Reply:
            label = self._data.key_label(question.row)
            return Reply(None if label is None else self._state.current_label(label), source="answer key")

        self._reply(question, from_key)

    @_current
    def skip(self, question: Question) -> None:
        self._reply(question, Reply)

    @_current
    def undo(self, person: str | None = None) -> bool:
        """Takes back the last change of this person or else of the owner, never another's. False if there was none."""
        return self._journal.undo(self._member(person))

    @_current
    def redo(self, person: str | None = None) -> bool:
        """Brings back the change that was last undone. False if there is none, or another has been made since."""
        return self._journal.redo(self._member(person))

    @_current
    def set_label(self, row: int, name: str | Sequence[str] | None, *, note: str | None = None) -> None:
        """Labels or corrects any row. None takes its label away. One undo takes back both it and the note."""
        row = whole_number("row", row, 0, self._data.settings.rows - 1)
        label: dict[str, Any] = {"label": None} if name is None else self._label(name)
        if label["label"] != self._state.labels.get(row) or (
            label["label"] is not None and not self._state.has_own_label(row)
        ):
            self._journal.save(events.SetLabel(row=row, text=None if note is None else str(note), **label))
        elif note is not None:
            self.set_note(row, note)

    @_current
    def set_labels(self, labels: Mapping[int, str | Sequence[str] | None], *, accepted: bool = False) -> None:
        """As `set_label` for many rows: one change, and one undo. They never count as check rows.

        `accepted` says that they are the model's own guesses, which neither teach it nor count as right, and never
        replace a person's label. Without it, a guess that was accepted before becomes the person's own label.
        """
        if event := bulk_change(report_of(self), labels, lambda row: accepted):
            self._journal.save(event)

    @_current
    def set_note(self, row: int, text: str) -> None:
        row = whole_number("row", row, 0, self._data.settings.rows - 1)
        if text != self._state.notes.get(row, ""):
            self._journal.save(events.Note(row=row, text=str(text)))

    @_current
    @within_memory()
    def add_rows(
        self,
        table: Table | pd.DataFrame,
        *,
        label_column: str | Sequence[str] | None = None,
        keep_repeats: bool = False,
    ) -> int:
        """Puts another table's rows after the last, as one change, and says how many were added.

        Rows that the project has already are left out, with a warning, unless `keep_repeats`. Labels are imported from
        `label_column`, which by default is the one that the project's first labels came from, or one called "label".
        """
        addition = adding.plan(report_of(self), as_table(table), label_column, keep_repeats)
        for warning in addition.warnings:
            warnings.warn(warning, stacklevel=4)
        return self._add(addition)

    def _add(self, addition: adding.Addition) -> int:
        if addition.event is not None:
            parts = self._journal.tables.new_parts(addition.event, addition.cells, addition.pictures, addition.album)
            self._journal.save(addition.event, parts)
        return len(addition.cells)

    @_current
    def add_class(self, name: str) -> None:
        label = (answers := Answers(self._state.classes, self._state.naming)).class_id(name)
        if answers.new_classes:
            self._journal.save(events.AddClass(label=label, new_classes=answers.new_classes))

    @_current
    def rename_class(self, name: str, new_name: str) -> None:
        """If another class already has the new name, the two are merged."""
        classes, new_name, label = self._state.classes, clean_name(new_name), self._existing(name)
        other_class = find_class(new_name, {other: classes[other] for other in classes if other != label})
        if other_class is not None:
            self._journal.save(events.Merge(label=label, into=other_class))
        elif new_name != classes[label]:
            self._state.label_type.check_classes([new_name], 1)
            self._journal.save(events.Rename(label=label, name=new_name))

    @_current
    def describe_class(self, name: str, text: str) -> None:
        """The description shows on the card and, in a table with text, tells the model what to look for."""
        label, text = self._existing(name), creation.clean_description(text)
        if text != self._state.descriptions.get(label, ""):
            self._journal.save(events.Describe(label=label, text=text))

    @_current
    def switch(
        self, *, strategy: str | None = None, model: Any = None, options: Mapping[str, Any] | None = None
    ) -> None:
        """Changes the strategy, its options or the model. The labels stay."""
        old = self._state.choices
        name, kept = goal_named(old.goal).strategy_in_use(self._state)
        options = kept if options is None and strategy in (None, name) else options
        new = _checked_choices(strategy or name, options, "auto" if model is None else model, old.wanted is not None)
        if model is None:
            new["model"] = old.model
        changes = {key: value for key, value in new.items() if value != getattr(old, key)}
        if (own_model := None if isinstance(model, str) else model) is not None:
            changes["model"] = CUSTOM
        if changes:
            self._journal.save(events.Choose(changes=changes, own_model=own_model))

    @_current
    def set_goal(self, goal: str, find: str | None = None, *, target: float | None = None) -> None:
        """The goal is to "sort" every row, to "find" one class, or to "check" the labels.

        A new goal brings its own strategy. One that the project has had before gets its strategy and target back.
        """
        aim, old = choice("goal", goal, GOALS), self._state.choices
        if aim.needs_class == (find is None):
            raise InputError('Name a class to find with the goal "find", and with no other.')
        _check_findable(find, self._state.label_type.several)
        wanted = None if find is None else self._existing(find)
        changes: dict[str, Any] = {"goal": goal, "wanted": wanted, "target": _checked_target(target)}
        if goal != old.goal:
            last = self._state.last_choices.get(goal, Choices(strategy=aim.first_strategy()))
            changes |= {"strategy": last.strategy, "options": last.options}
        else:
            last = old
        if target is None:
            changes["target"] = last.target
        if (goal, wanted) != (old.goal, self._state.wanted):
            self._journal.save(events.Choose(changes=changes))
        elif target is not None:
            self.set_target(target)

    @_current
    def set_target(self, accuracy: float | None) -> None:
        """The accuracy that would be good enough or, when finding, the recall. From 0 to 1."""
        self._choose("target", _checked_target(accuracy))

    @_current
    def ask_only_checks(self, only: bool) -> None:
        """Check rows narrow the interval without changing the model."""
        self._choose("check_every", 1 if only else self._data.settings.check_every)

    @_current
    def set_overlap(self, share: float) -> None:
        """In a team, this share of the rows that are answered from now on also goes to a second person."""
        self._choose("overlap", number("The share", share, 0, 1))

    def accuracy(self, *, unflagged: bool = False) -> Accuracy | None:
        """On check rows or rows held out of the answer key; cross-validated when checking labels. None if unknown.

        With `unflagged`, that of the model-labelled rows whose needs_review is false.
        """
        return report_of(self).unsure.accuracy if unflagged else report_of(self).accuracy

    def learning_curve(self) -> pd.DataFrame:
        """The share of all rows that had the right class at each model so far, as `value`, with its 95% interval.

        `answers` is how many rows had a label then. It is empty while no check row stands.
        """
        return report_of(self).curve.rename(columns={"labels": "answers"})[["answers", "value", "low", "high"]]

    def guess_accuracy(self) -> Accuracy | None:
        """The share of all rows that the column of `guesses` has right, by the check rows. None while unknown."""
        return report_of(self).guess_accuracy

    def doubts(self) -> pd.DataFrame:
        """By row, the most doubtful first: label, belief and suggestion, from models that were not shown the row."""
        return report_of(self).doubts.copy()

    def shares(self, by: str | None = None) -> pd.DataFrame:
        """By class, its share of the whole table: value, low and high. With a column, by its value and then class."""
        return shares(report_of(self), by)

    def export_sample(self, path: str | os.PathLike[str], rows: int = 50, *, only_random: bool = False) -> None:
        """Labelled rows without their labels, for a colleague: as .xlsx, .csv or a project file."""
        sample.save_sample(report_of(self).moment, self._journal.store.identity, Path(path), rows, only_random)

    def import_opinion(self, path: Any, name: str, *, replace: bool = False) -> int:
        """Brings a sample back, and says how many answers were taken. `ask` then begins with the disagreements.

        An answer that differs from that person's earlier one is taken only with `replace`, and otherwise warned of.
        """
        brought = self._bring_opinion(path, name, replace)
        if brought.left_out:
            warnings.warn(brought.left_out, stacklevel=2)
        return len(brought.event.rows)

    @_current
    def _bring_opinion(self, path: Any, name: str, replace: bool) -> opinion_import.Brought:
        brought = opinion_import.opinion_in(report_of(self).moment, self._journal.store, path, name, replace)
        self._journal.save(brought.event)
        return brought

    def agreement(self) -> Agreement | None:
        """Of everybody's first answers. None until two people have answered the same row."""
        return report_of(self).agreement

    def recall(self) -> Recall | None:
        """When finding: how many rows are found, and what share of all that is at least. None before the first."""
        return report_of(self).goal.recall

    def advice(self) -> str:
        """One of "too early", "still improving", "levelled off" and "reached"."""
        return report_of(self).advice.state

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        verbatim: bool = False,
        ranked: bool = False,
        final: bool = False,
        keep_types: bool = False,
        indicators: bool = False,
        opinions: bool = False,
        people: bool = False,
    ) -> None:
        """As CSV, xlsx or Parquet, by the name's ending. `verbatim` leaves out the CSV formula guard."""
        columns = {"ranked": ranked, "final": final, "indicators": indicators, "opinions": opinions, "people": people}
        export.of_project(report_of(self), self._journal.store, keep_types=keep_types, **columns).save(
            Path(path), verbatim
        )

    def to_frame(
        self,
        *,
        ranked: bool = False,
        final: bool = False,
        keep_types: bool = True,
        indicators: bool = False,
        opinions: bool = False,
        people: bool = False,
    ) -> pd.DataFrame:
        """The export, by row number. `final` adds final_label and needs_review, and `people` adds labelled_by."""
        columns = {"ranked": ranked, "final": final, "indicators": indicators, "opinions": opinions, "people": people}
        return export.of_project(report_of(self), self._journal.store, keep_types=keep_types, **columns).to_frame()

    def export_pictures(self, path: str | os.PathLike[str], *, originals: str | os.PathLike[str] | None = None) -> int:
        """Copies the pictures into a folder for each class, in a new folder or .zip, and says how many it wrote.

        After `open`, a project that was made from a folder has only reduced copies until it is given its `originals`.
        """
        places = self._journal.tables.places(originals)
        saved = class_folders.save(report_of(self), places, Path(path).expanduser())
        if saved.warning:
            warnings.warn(saved.warning, stacklevel=2)
        return saved.files

    def export_report(self, path: str | os.PathLike[str], *, opinions: bool = False, by: str | None = None) -> None:
        """One page of HTML: the result, counts, charts, each class, and a methods paragraph."""
        html_report.save_page(report_of(self), self.path.stem, Path(path), opinions, by)

    def predict(self, table: Table | pd.DataFrame) -> pd.DataFrame:
        """Another table with the same columns, as a DataFrame with this model's predictions added."""
        predicted, matched = export.predicted_table(report_of(self), as_table(table))
        for warning in matched.warnings:
            warnings.warn(warning, stacklevel=2)
        return predicted if isinstance(table, Table) else export.beside(table, predicted)

    def classifier(self) -> "Classifier":
        """The model as it is now: a fitted scikit-learn classifier of DataFrames, which can be pickled."""
        from active_labeller.project.classifier import classifier_of  # scikit-learn takes a second to import

        return classifier_of(report_of(self))

    def __repr__(self) -> str:
        return html_report.summary_text(report_of(self), self.path.stem)

    def _repr_html_(self) -> str:
        return html_report.summary_html(report_of(self), self.path.stem)

    @property
    def _state(self) -> ProjectState:
        return self._journal.state

    @property
    def _data(self) -> ProjectData:
        return self._journal.data

    def _reply(self, question: Question, reply: Callable[[], Reply]) -> None:
        if not isinstance(question, Question):
            raise StaleError(STALE_QUESTION)
        self._journal.reply(question, reply)

    def _member(self, person: str | None) -> str | None:
        """The name as the project knows it. The owner has none."""
        if person is None or name_key(person := clean_person(person)) == OWNER:
            return None
        return next((known for known in members(self._state) if name_key(known) == name_key(person)), person)

    def _existing(self, name: str) -> int:
        if (label := find_class(clean_name(name), self._state.classes)) is None:
            raise InputError(f"There is no class called {name!r}.")
        return label

    def _label(self, answer: Any) -> dict[str, Any]:
        """The part of an event that holds an answer, and the classes that it adds."""
        answers = Answers(self._state.classes, self._state.naming)
        return {"label": answers.label(answer), "new_classes": answers.new_classes}

    def _choose(self, key: str, value: Any) -> None:
        if value != getattr(self._state.choices, key):
            self._journal.save(events.Choose(changes={key: value}))


# For the tests and the benchmarks. None of it is public.


def journal_of(project: Project) -> Journal:
    return project._journal


def report_of(project: Project) -> Report:
    return project._journal.report()


def _check_findable(find: str | None, several: bool) -> None:
    if several and find is not None:
        raise InputError("Finding, and its strategy likeliest, are for projects in which a row has one class.")


def _checked_target(target: float | None) -> float | None:
    return None if target is None else number("The target", target, 0.01, 0.999)


def _checked_choices(strategy: str, options: Mapping[str, Any] | None, model: Any, finding: bool) -> dict[str, Any]:
    options = deepcopy(dict(options or {}))
    load_added_strategies()
    make_strategy(strategy, options, finding)
    make_estimator(model)
    return {"strategy": strategy, "options": options, "model": model if isinstance(model, str) else CUSTOM}
