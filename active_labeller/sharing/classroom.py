"""A classroom: one table with an answer key, and for each student a run of their own from the same first labels.

A run is a project's log of events without the table, which all runs share, on disk and in memory.
"""

import json
import shutil
import threading
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.atomic_files import save
from active_labeller.features.cells import Progress
from active_labeller.learning.question import Question
from active_labeller.palette import class_colour
from active_labeller.project.journal import Journal
from active_labeller.project.open_project import OpenProject
from active_labeller.project.project import journal_of
from active_labeller.reports.explain import table_map
from active_labeller.storage import home
from active_labeller.storage.events import SetLabel
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.store import Store
from active_labeller.tables.table import Table
from active_labeller.titles import About, about
from alcore.errors import InputError

BY_HAND = "by hand"
# A student who picks by hand chooses among this many rows, which a phone can still tell apart.
MAP_ROWS = 400
MAX_BUDGET = 300
FOLDER, PLAN, START = ".classes", "class.json", "start.alcore"
_open: dict[Path, "Classroom"] = {}
_lock = threading.Lock()


def about_way(strategy: str) -> About:
    by_hand = About("By hand", "You pick each row yourself, from a chart with a dot for each, and are told its class.")
    return by_hand if strategy == BY_HAND else about(strategy)


@dataclass(frozen=True)
class Plan:
    title: str
    strategies: Sequence[str]
    # Whether each student chooses one of them. If not, they are dealt out in turn.
    students_choose: bool
    # Whether the answer key labels the rows that a strategy asks. If not, the students do.
    keyed: bool
    # How many labels each student may add.
    budget: int


def classes() -> dict[str, str]:
    """Each classroom's title by its folder's name, the latest first."""
    plans = sorted((home.folder() / FOLDER).glob(f"*/{PLAN}"), key=lambda path: -path.stat().st_mtime)
    return {path.parent.name: json.loads(path.read_bytes())["title"] for path in plans}


class Classroom:
    def __init__(self, folder: Path, plan: Plan, start: OpenProject) -> None:
        self.folder, self.plan, self.start = folder, plan, start.report()
        self._events, self._lock = journal_of(start).store.events, threading.Lock()
        self._runs = {run.number: run for run in (Run(self, Store(path)) for path in folder.glob("*.run"))}

    @classmethod
    def create(cls, table: Table, key: str, plan: Plan, embeddings: str | None, progress: Progress) -> "Classroom":
        if not plan.strategies:
            raise InputError("Choose at least one way to pick the rows.")
        folder = home.folder() / FOLDER / uuid.uuid4().hex
        try:
            start = OpenProject.create(folder / START, table, answer_key=key, embeddings=embeddings, progress=progress)
            start.set_labels(_first_labels(start))
            if not start.report().has_model or len(start.report().data.holdout) < 10:
                raise InputError("Choose a table that has at least two classes, and 40 rows whose class is known.")
            plan = replace(plan, budget=min(plan.budget, int(start.report().learner.view.open.sum())))
            save(json.dumps(asdict(plan)).encode(), folder / PLAN)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return _open.setdefault(folder, cls(folder, plan, start))

    @classmethod
    def open(cls, name: str) -> "Classroom":
        folder = home.folder() / FOLDER / name
        with _lock:
            if folder not in _open:
                if name not in classes():
                    raise InputError("That classroom is not here. It may have been deleted.")
                plan = Plan(**json.loads((folder / PLAN).read_bytes()))
                _open[folder] = cls(folder, plan, OpenProject.open(folder / START))
            return _open[folder]

    def delete(self) -> None:
        with _lock:
            _open.pop(self.folder, None)
            shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def runs(self) -> list["Run"]:
        return [run for _, run in sorted(self._runs.copy().items())]

    def run_of(self, number: int, name: str, strategy: str) -> "Run":
        with self._lock:
            if number not in self._runs:
                first, *others = self._events
                chosen = {} if strategy == BY_HAND else {"strategy": strategy}
                events = [replace(first, choices=first.choices | chosen), *others]  # type: ignore[attr-defined, call-arg]
                student = json.dumps([number, name, strategy]).encode()
                self._runs[number] = Run(
                    self, Store.create(self.folder / f"{number}.run", {"student": student}, events)
                )
            return self._runs[number]

    @property
    def test_rows(self) -> int:
        return len(self.start.data.holdout)

    @cached_property
    def places(self) -> pd.DataFrame:
        """The map for picking by hand: the first labels and a sample of the rows, but never a test row."""
        places, data = table_map(self.start, None), self.start.data
        others = places[~places["labelled"] & ~places.index.isin(data.holdout) & data.has_key_label[places.index]]
        points = pd.concat([places[places["labelled"]], others.sample(frac=1, random_state=0)[:MAP_ROWS]])[["x", "y"]]
        return ((points - points.min()) / (points.max() - points.min()).clip(lower=1e-9)).astype(float).round(3)

    def results(self, hide_names: bool = False) -> pd.DataFrame:
        """A line for each student and number of labels."""
        lines = [
            (run.title(hide_names), about_way(run.strategy).title, *step) for run in self.runs for step in run.steps()
        ]
        return pd.DataFrame(lines, columns=["student", "strategy", "labels", "accuracy", "row", "label", "answer_key"])


class Run:
    def __init__(self, classroom: Classroom, store: Store) -> None:
        self.classroom = classroom
        self.number, self.name, self.strategy = json.loads(store.part("student"))
        # With one seed for all, every student of a random strategy would be asked the same rows.
        self.project = OpenProject(Journal(store, classroom.start.data.reseeded(self.number), None))
        self._accuracies: dict[bytes, float] = {}

    def title(self, hide_name: bool) -> str:
        return f"Student {self.number}" if hide_name else self.name

    @property
    def labels(self) -> int:
        """Those that the student has added."""
        return self.project.report().labelled - self.classroom.start.labelled

    def curve(self) -> dict[int, float]:
        """By the number of labels: the share of the test rows on which the model agrees with the answer key."""
        report, first = self.project.report(), self.classroom.start.labelled
        snapshots = {one.labels - first: one.event.snapshot for one in report.state.refits if one.labels >= first}
        for snapshot in set(snapshots.values()).difference(self._accuracies):
            predictions = Snapshot.unpack(snapshot, report.label_type).predictions
            self._accuracies[snapshot] = round(float((predictions == report.data.holdout_key).mean()), 4)
        return {labels: self._accuracies[snapshot] for labels, snapshot in snapshots.items()}

    def steps(self) -> list[tuple[Any, ...]]:
        """For each point of the curve: the labels, the accuracy, and the last row with its label and its true class."""
        with self.project.held():
            report, curve = self.project.report(), self.curve()
        rows, name = list(report.state.labels)[self.classroom.start.labelled :], report.state.naming.of
        keys = [report.data.key_label(row) for row in rows]
        given = [
            (row + 1, report.label(row), "" if key is None else name(key)) for row, key in zip(rows, keys, strict=True)
        ]
        return [(labels, value, *(given[labels - 1] if labels else ("", "", ""))) for labels, value in curve.items()]

    def points(self) -> list[tuple[int, float, float, str, bool]]:
        """The map's rows, each with the colour of its label or the model's guess, and whether it has a label."""
        report, places = self.project.report(), self.classroom.places
        view, labels = report.learner.view, report.state.labels
        guesses = view.fitted.predict(view.pool.inputs[places.index.to_numpy()]).tolist()
        return [
            (row, x, y, class_colour(labels.get(row, guess)), row in labels)
            for (row, x, y), guess in zip(places.itertuples(), guesses, strict=True)
        ]

    def look_at(self, row: object) -> Question | None:
        """A row of the map that has no label: the one that was asked for, or else any."""
        report = self.project.report()
        rows = [one for one in self.classroom.places.index.tolist() if one not in report.state.labels]
        if not rows:
            return None
        chosen, view = (
            rows[rows.index(row) if row in rows else (self.number + report.labelled) % len(rows)],
            report.learner.view,
        )
        chances = zip(view.fitted.classes, view.probabilities_of(np.array([chosen]))[0].tolist(), strict=True)
        return Question(chosen, 0, False, "", {report.classes[one]: chance for one, chance in chances})

    def reveal(self, row: int) -> None:
        journal = journal_of(self.project)
        journal.save(SetLabel(row=row, label=journal.data.key_label(row), person=self.name))


def _first_labels(project: OpenProject) -> dict[int, str]:
    """One row of each class, drawn at random from those that are no test rows."""
    report, first = project.report(), dict[int, int]()
    for row in np.random.default_rng(0).permutation(np.flatnonzero(report.learner.view.open)).tolist():
        if (label := report.data.key_label(row)) is not None:
            first.setdefault(label, row)
    return {row: report.classes[label] for label, row in first.items()}
