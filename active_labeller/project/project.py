"""The public `Project`: a table, its labels and its model, saved in one file."""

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
    """A table that is being labelled, with a model that chooses the rows to ask and guesses the rest.

    Make one with `Project.create` or `Project.open`, which describe the parameters. Every change is saved in the
    project's file before its method returns, and can be undone. Anything that the caller can put right raises
    `InputError`.

    Attributes
    ----------
    path : Path
        The project's file, which the app can open too.

    Examples
    --------
    >>> import tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> table = pd.DataFrame({"kg": [3.1, 4.2, 3.6, 4.8, 28.5, 31.0, 35.2, 26.4]})
    >>> project = Project.create(f"{folder.name}/pets.alcore", table, classes=["cat", "dog"])
    >>> for _ in range(4):
    ...     question = project.ask()
    ...     project.answer(question, "cat" if table["kg"][question.row] < 10 else "dog")
    >>> project.to_frame(final=True)["final_label"].tolist()
    ['cat', 'cat', 'cat', 'cat', 'dog', 'dog', 'dog', 'dog']
    >>> len(Project.open(project.path).labels)
    4
    >>> folder.cleanup()
    """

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
        """Starts a project on a table, and saves it in a new file.

        Parameters
        ----------
        path : str or path
            The file to create, usually ending in .alcore. It must not exist yet.
        table : Table or DataFrame
            The rows to label. `read_table` reads one from a file or a folder of pictures.
        classes : list or dict, optional
            The classes' names, or {name: description}. More can be added later.
        label_column : str or list, optional
            A column of labels that are already known. Blank cells are unlabelled. With `several`, it may be a list of
            0/1 columns.
        strategy : str, optional
            How rows are chosen, such as "dqn" or "deal". By default "uncertainty", or "likeliest" with `find`.
        model : str or classifier
            "auto", "logistic", "linear-svm", "svm", "forest", or any scikit-learn classifier.
        check_every : int
            One question in this many is a check row: a random row that measures the model, which never learns from it.
            0 asks none.
        seed : int
            The same seed and the same answers give the same questions.
        answer_key : str or list, optional
            A column of true classes. It is hidden from the model, measures it, and feeds `answer_from_key`.
        options : dict, optional
            The strategy's options.
        columns : dict, optional
            The kind of any column that should not be guessed, such as {"zip": "category"}.
        merge_spellings : bool
            Whether "Spam" and "spam " are one class.
        embeddings : str or dict, optional
            The name or folder of a model that reads the text or pictures, or one each for "text", "picture" and
            "names". With none, nothing is downloaded.
        unlabelled : list, optional
            Cells that mean "no label" besides a blank, such as ["NA"].
        find : str, optional
            A class's name. The goal is then to find its rows, instead of sorting every row.
        several : bool
            Whether a row can have any number of classes.
        target : float, optional
            See `set_target`.
        guesses : str, optional
            A column of a machine's guesses. The model starts from them, but they never count as labels.
        progress : callable, optional
            Called during slow work with the share done and a description.
        """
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
        """Opens a saved project, and waits for its embeddings if it has any.

        Parameters
        ----------
        path : str or path
            The project's file.
        model : classifier, optional
            The file cannot hold a scikit-learn classifier of your own, so pass it again here. Otherwise "auto" is used.
        progress : callable, optional
            Called during slow work with the share done and a description.
        """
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
        """The labels so far, as {row: name}. With `several`, each is a list of names."""
        return {
            row: self._state.label_type.answer(label, self._state.names) for row, label in self._state.labels.items()
        }

    @property
    @_current
    def classes(self) -> list[str]:
        """The classes' names, in the order in which they were added."""
        return list(self._state.classes.values())

    @_current
    def ask(self, person: str | None = None) -> Question | None:
        """Returns the next row to label as a `Question`, or None if no row is left.

        The same question is returned until it is answered or skipped.

        Parameters
        ----------
        person : str, optional
            In a team, who is asking. The row is held for them for ten minutes, and the answer is saved as theirs.
        """
        return self._journal.ask(self._member(person))

    @_current
    def answer(self, question: Question, name: str | Sequence[str]) -> None:
        """Labels the question's row. The model learns from it, unless it is a check row.

        Parameters
        ----------
        question : Question
            What `ask` returned. If it is out of date, `InputError` is raised and nothing changes.
        name : str or list
            The class. A new name adds a class. With `several`, a list of names, which may be empty.
        """
        self._reply(question, lambda: Reply(**self._label(name)))

    @_current
    def answer_from_key(self, question: Question) -> None:
        """Copies the row's class from the project's answer key. If the key is blank there, the row is skipped.

        Parameters
        ----------
        question : Question
            What `ask` returned. If it is out of date, `InputError` is raised and nothing changes.
        """
        if self._data.settings.answer_key is None:
            raise InputError("This project has no answer key.")

        def from_key() -> Reply:
            label = self._data.key_label(question.row)
            return Reply(None if label is None else self._state.current_label(label), source="answer key")

        self._reply(question, from_key)

    @_current
    def skip(self, question: Question) -> None:
        """Leaves the question's row unlabelled, and does not ask it again.

        Parameters
        ----------
        question : Question
            What `ask` returned. If it is out of date, `InputError` is raised and nothing changes.
        """
        self._reply(question, Reply)

    @_current
    def undo(self, person: str | None = None) -> bool:
        """Takes back one person's last change. Returns False if they have made none.

        Parameters
        ----------
        person : str, optional
            In a team, the member's name. By default, the project's owner.
        """
        return self._journal.undo(self._member(person))

    @_current
    def redo(self, person: str | None = None) -> bool:
        """Restores the change that was last undone. Returns False if there is none, or another was made since.

        Parameters
        ----------
        person : str, optional
            In a team, the member's name. By default, the project's owner.
        """
        return self._journal.redo(self._member(person))

    @_current
    def set_label(self, row: int, name: str | Sequence[str] | None, *, note: str | None = None) -> None:
        """Labels or corrects any row, whether or not it was asked.

        Parameters
        ----------
        row : int
            The row's number, counted from 0.
        name : str, list or None
            The class or, with `several`, a list of classes. None removes the label.
        note : str, optional
            A note to save with it. One undo takes back both.
        """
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
        """Labels many rows as one change, which one undo takes back. They never count as check rows.

        Parameters
        ----------
        labels : dict
            {row: name}, with names as in `set_label`.
        accepted : bool
            Pass True if these are the model's own guesses. They then neither teach it nor count as right, and never
            replace a person's label. With False, an accepted guess becomes the person's own label.
        """
        if event := bulk_change(report_of(self), labels, lambda row: accepted):
            self._journal.save(event)

    @_current
    def set_note(self, row: int, text: str) -> None:
        """Saves a note on a row.

        Parameters
        ----------
        row : int
            The row's number, counted from 0.
        text : str
            The note, which replaces any earlier one.
        """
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
        """Appends another table's rows as one change, and returns how many were added.

        Parameters
        ----------
        table : Table or DataFrame
            It needs the columns that the model uses.
        label_column : str or list, optional
            The column to import labels from. By default, the one that gave the project's first labels, or one called
            "label". Pass "" to import none.
        keep_repeats : bool
            Whether to add rows that the project already has. By default they are left out, with a warning.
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
        """Adds a class, unless the project already has it.

        Parameters
        ----------
        name : str
            The new class's name.
        """
        label = (answers := Answers(self._state.classes, self._state.naming)).class_id(name)
        if answers.new_classes:
            self._journal.save(events.AddClass(label=label, new_classes=answers.new_classes))

    @_current
    def rename_class(self, name: str, new_name: str) -> None:
        """Renames a class, or merges it into another.

        Parameters
        ----------
        name : str
            The class to change.
        new_name : str
            If another class already has this name, the two are merged.
        """
        classes, new_name, label = self._state.classes, clean_name(new_name), self._existing(name)
        other_class = find_class(new_name, {other: classes[other] for other in classes if other != label})
        if other_class is not None:
            self._journal.save(events.Merge(label=label, into=other_class))
        elif new_name != classes[label]:
            self._state.label_type.check_classes([new_name], 1)
            self._journal.save(events.Rename(label=label, name=new_name))

    @_current
    def describe_class(self, name: str, text: str) -> None:
        """Sets a class's description.

        Parameters
        ----------
        name : str
            The class.
        text : str
            It is shown on the class's button and, in a table with text, tells the model what to look for.
        """
        label, text = self._existing(name), creation.clean_description(text)
        if text != self._state.descriptions.get(label, ""):
            self._journal.save(events.Describe(label=label, text=text))

    @_current
    def switch(
        self, *, strategy: str | None = None, model: Any = None, options: Mapping[str, Any] | None = None
    ) -> None:
        """Changes how rows are chosen, or the model. The labels are kept.

        Parameters
        ----------
        strategy : str, optional
            A strategy's name. A new strategy starts with its default options.
        model : str or classifier, optional
            A model's name, or any scikit-learn classifier.
        options : dict, optional
            The strategy's options, which replace the present ones.
        """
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
        """Changes the project's goal. The labels are kept.

        A new goal brings its own strategy. One that the project has had before gets its strategy and target back.

        Parameters
        ----------
        goal : str
            "sort" to give every row a class, "find" to find one class's rows, or "check" to look for wrong labels.
        find : str, optional
            The class to find. Give it with the goal "find" only.
        target : float, optional
            See `set_target`.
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
        """Sets the figure at which `advice` says "reached".

        Parameters
        ----------
        accuracy : float or None
            From 0.01 to 0.999: the share of all rows that should have the right class or, when finding, the share of
            the class's rows to find (recall). None removes the target.
        """
        self._choose("target", _checked_target(accuracy))

    @_current
    def ask_only_checks(self, only: bool) -> None:
        """Asks only check rows, which narrow the accuracy's interval without teaching the model.

        Parameters
        ----------
        only : bool
            False returns to the usual mix.
        """
        self._choose("check_every", 1 if only else self._data.settings.check_every)

    @_current
    def set_overlap(self, share: float) -> None:
        """In a team, sends some of the rows that are answered from now on to a second person too.

        Parameters
        ----------
        share : float
            The share of those rows, from 0 to 1.
        """
        self._choose("overlap", number("The share", share, 0, 1))

    def accuracy(self, *, unflagged: bool = False) -> Accuracy | None:
        """Returns the model's accuracy on the unlabelled rows, or None while it is unknown.

        The result has `value`, a 95% interval from `low` to `high`, and the number of `rows` that it was measured on.
        Those are check rows, or rows set aside from the answer key. When checking labels without check rows, it is how
        often cross-validation agrees with the labels.

        Parameters
        ----------
        unflagged : bool
            Whether to count only the guesses that the export does not mark as `needs_review`.
        """
        return report_of(self).unsure.accuracy if unflagged else report_of(self).accuracy

    def learning_curve(self) -> pd.DataFrame:
        """Returns a DataFrame with a line for each model so far. It is empty while the accuracy is unknown.

        `answers` is how many rows had a label then. `value` is the share of all rows that had the right class, counting
        labels and guesses, with a 95% interval from `low` to `high`.
        """
        return report_of(self).curve.rename(columns={"labels": "answers"})[["answers", "value", "low", "high"]]

    def guess_accuracy(self) -> Accuracy | None:
        """Returns the share of all rows that the column of `guesses` has right, or None while it is unknown.

        The result has the same fields as that of `accuracy`.
        """
        return report_of(self).guess_accuracy

    def doubts(self) -> pd.DataFrame:
        """Returns a DataFrame of the labels, indexed by row, with the most doubtful first.

        Its columns are `label`, `belief` (the chance that the label is right, according to a model that was trained
        without that row) and `suggestion`.
        """
        return report_of(self).doubts.copy()

    def shares(self, by: str | None = None) -> pd.DataFrame:
        """Returns a DataFrame with each class's estimated share of the table: `value`, and a 95% `low` and `high`.

        Parameters
        ----------
        by : str, optional
            A column. The shares are then given for each of its values.
        """
        return shares(report_of(self), by)

    def export_sample(self, path: str | os.PathLike[str], rows: int = 50, *, only_random: bool = False) -> None:
        """Saves some labelled rows without their labels, for a colleague to give a second opinion.

        Parameters
        ----------
        path : str or path
            A name that ends in .xlsx, .csv or .alcore.
        rows : int
            How many rows to include.
        only_random : bool
            Whether to include only rows that were drawn at random.
        """
        sample.save_sample(report_of(self).moment, self._journal.store.identity, Path(path), rows, only_random)

    def import_opinion(self, path: Any, name: str, *, replace: bool = False) -> int:
        """Reads a colleague's answers to a sample, and returns how many were taken.

        `ask` then starts with the rows on which you disagree.

        Parameters
        ----------
        path : str, path or DataFrame
            The sample from `export_sample`, filled in.
        name : str
            The colleague's name.
        replace : bool
            Whether an answer may replace a different, earlier one of theirs. By default it is left out, with a warning.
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
        """Returns how well people's first answers agree, or None until two people have answered the same row.

        The result has `percent`, `kappa` (for two people) and `alpha`, each with `value`, `low` and `high`.
        """
        return report_of(self).agreement

    def recall(self) -> Recall | None:
        """When finding, returns how far the search has got. Otherwise, or before the first find, returns None.

        The result has `found` (a number of rows), `low` (a 95% lower bound on the share found) and `reached`.
        """
        return report_of(self).goal.recall

    def advice(self) -> str:
        """Returns "too early", "still improving", "levelled off" or "reached", to help you decide when to stop."""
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
        """Saves the table with the columns `label`, `label_source`, `prediction` and `confidence` added.

        Parameters
        ----------
        path : str or path
            A name that ends in .csv, .xlsx or .parquet.
        verbatim : bool
            By default, a CSV cell that a spreadsheet would run as a formula gets an apostrophe. True leaves that out.
        ranked : bool
            When finding, sorts the rows by their chance of being wanted, and adds it as `chance_wanted`.
        final : bool
            Adds `final_label` (the label, or else the model's guess) and `needs_review`.
        keep_types : bool
            Keeps the column types of a typed source, such as Parquet or a DataFrame.
        indicators : bool
            Adds a 0/1 column for each class.
        opinions : bool
            Adds a column for each person, with their answers to the rows that two people answered.
        people : bool
            Adds `labelled_by`, which says who gave each label.
        """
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
        """Returns what `export` would save, as a DataFrame that is indexed by row number.

        Parameters
        ----------
        ranked, final, keep_types, indicators, opinions, people : bool
            As in `export`, but types are kept by default.
        """
        columns = {"ranked": ranked, "final": final, "indicators": indicators, "opinions": opinions, "people": people}
        return export.of_project(report_of(self), self._journal.store, keep_types=keep_types, **columns).to_frame()

    def export_pictures(self, path: str | os.PathLike[str], *, originals: str | os.PathLike[str] | None = None) -> int:
        """Copies the pictures into a folder for each class, and returns how many files it wrote.

        Parameters
        ----------
        path : str or path
            A new folder, or a name that ends in .zip.
        originals : str or path, optional
            The folder that holds the original pictures. A reopened project that was made from a folder needs this, or
            it writes its own smaller copies, with a warning.
        """
        places = self._journal.tables.places(originals)
        saved = class_folders.save(report_of(self), places, Path(path).expanduser())
        if saved.warning:
            warnings.warn(saved.warning, stacklevel=2)
        return saved.files

    def export_report(self, path: str | os.PathLike[str], *, opinions: bool = False, by: str | None = None) -> None:
        """Saves one web page with the result, counts, charts, each class's figures and a methods paragraph.

        Parameters
        ----------
        path : str or path
            A name that ends in .html.
        opinions : bool
            Adds each person's answers to the rows that several people answered.
        by : str, optional
            A column. The classes' shares are then also given for each of its values.
        """
        html_report.save_page(report_of(self), self.path.stem, Path(path), opinions, by)

    def predict(self, table: Table | pd.DataFrame) -> pd.DataFrame:
        """Returns another table as a DataFrame, with the model's `prediction` and `confidence` for each row.

        Parameters
        ----------
        table : Table or DataFrame
            It needs the columns that the model uses. A DataFrame keeps its index and types.
        """
        predicted, matched = export.predicted_table(report_of(self), as_table(table))
        for warning in matched.warnings:
            warnings.warn(warning, stacklevel=2)
        return predicted if isinstance(table, Table) else export.beside(table, predicted)

    def classifier(self) -> "Classifier":
        """Returns the present model as a fitted scikit-learn classifier of DataFrames, which can be pickled."""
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
        raise InputError("You can look for the rows of one class only in a project in which each row has one class.")


def _checked_target(target: float | None) -> float | None:
    return None if target is None else number("The target", target, 0.01, 0.999)


def _checked_choices(strategy: str, options: Mapping[str, Any] | None, model: Any, finding: bool) -> dict[str, Any]:
    options = deepcopy(dict(options or {}))
    load_added_strategies()
    make_strategy(strategy, options, finding)
    make_estimator(model)
    return {"strategy": strategy, "options": options, "model": model if isinstance(model, str) else CUSTOM}
