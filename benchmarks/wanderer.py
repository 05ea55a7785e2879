"""A simulated person who does a seeded mixture of things to a project, and notes each figure beside the truth.

A new action is a method of `Wanderer` and an entry in `HISTORIES`. A new figure is a line of `Wanderer.look`.
"""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from active_labeller import InputError, Project, read_table
from active_labeller.errors import StaleError
from active_labeller.goals.label_audit import LabelAudit
from active_labeller.labels import DIFFERS
from active_labeller.learning.question import Question
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports import by_file
from active_labeller.wording import percent
from alcore.arrays import Ints

STEPS = 9
_WORK = ("answer", "answer", "answer_checks")
_PICKING = ("search", "label_most_of_a_class", "label_one", "take_labels_off")
_ACCEPTING = ("accept", "accept", "confirm_accepted", "untick_and_label")
_TIDYING = ("skip", "undo", "merge", "second_opinion", "switch")
_TEAM = ("members_skip_and_undo", "member_leaves")
_FILES = ("add_rows", "upload_again")
# Each kind of history: the goal that it starts with, and the actions that it draws from.
HISTORIES = {
    "only answering": ("sort", _WORK),
    "searching and labelling": ("sort", _WORK + _PICKING),
    "accepting guesses": ("sort", _WORK + _ACCEPTING),
    "skipping, undoing, merging, second opinions": ("sort", _WORK + _TIDYING),
    "changing the goal": ("sort", (*_WORK, "change_goal", "change_goal")),
    "uploading the export again": ("sort", (*_WORK, "upload_again", "upload_again", "search", "accept")),
    "everything": ("sort", (*_WORK * 2, *_PICKING, *_ACCEPTING, *_TIDYING, "change_goal", *_FILES)),
    "finding": ("find", ("read_on",) * 6 + ("search", "accept", "skip", "undo", "switch", "upload_again")),
    "finding, with noisy answers": ("find", ("read_on",) * 8 + ("search", "undo")),
    "checking labels": ("check", (*_WORK * 2, "search", "skip", "undo", "upload_again")),
    "adding rows": ("sort", (*_WORK * 2, *_FILES, "add_rows", "add_rows", "search", "accept", "skip", "undo")),
    "finding, with added rows": ("find", ("read_on",) * 7 + ("add_rows", "add_rows", "search", "undo")),
    "starting from guesses": (
        "sort",
        (*_WORK * 2, *_FILES, "search", "accept", "skip", "undo", "merge", "change_goal"),
    ),
    "finding, from guesses": ("find", ("read_on",) * 7 + ("search", "accept", "undo", "upload_again")),
    "a team": ("sort", (*_WORK * 2, *_TEAM * 2, "search", "accept", "undo", "switch", "change_goal", "add_rows")),
    "a team, finding": ("find", ("read_on",) * 7 + (*_TEAM, "search", "undo", "switch")),
    "a team, checking labels": ("check", (*_WORK * 2, *_TEAM, "search", "undo")),
}
# In a history with a team, these answer in a random order, each with a row in hand whatever else happens. None owns it.
MEMBERS = (None, "Ana", "Ben", "Chen", "Dara")


class Look(NamedTuple):
    """`held` is None where the figure was withheld. For "reached" it says whether that was true."""

    figure: str
    held: bool | None
    width: float = np.nan
    error: float = np.nan


class Wanderer:
    def __init__(self, frame: pd.DataFrame, truth: Any, history: str, seed: int, folder: Path, **settings: Any) -> None:
        # Of all the rows, those that the project has come first, and the rest wait to be added.
        self._frame, self._truth, self.folder = frame, np.array(truth, dtype=object), folder
        self.rng, self._first = np.random.default_rng(seed), len(frame)
        self.settings: dict[str, Any] = settings | {"seed": seed}
        (self.goal, self.actions), self.done = HISTORIES[history], list[str]()
        classes, start = sorted(set(self._truth)), dict[str, Any]()
        if self.goal == "find":
            self._truth = self._one_rare_class(noisy="noisy" in history)
            classes, start = ["wanted", "other"], {"find": "wanted"}
        if "add_rows" in self.actions:
            self._hold_rows_back()
        # The column that the project is given beside the features, and the classes that its names mean by now.
        self._extra = pd.DataFrame(index=self._frame.index)
        if self.goal == "check":
            self._extra["given"], start["label_column"] = self._faulty_labels(), "given"
        elif "guesses" in history:
            self._extra["guess"] = np.where(self.rng.random(len(frame)) < 0.03, "", self._faulty_labels())
            self._guessed, start["guesses"] = self._extra["guess"].to_numpy(object, copy=True), "guess"
        first = self._frame.join(self._extra)[: self._first]
        with warnings.catch_warnings(action="ignore"):
            self.project = Project.create(folder / "0.alcore", first, classes, **start, **self.settings)
        if self.goal == "check":
            self.project.set_goal("check")
        self._in_hand: dict[str | None, Question] | None = {} if "team" in history else None
        if self._in_hand is not None:
            self.project.set_overlap(0.1)

    @property
    def frame(self) -> pd.DataFrame:
        return self._frame[: report_of(self.project).rows]

    @property
    def truth(self) -> Any:
        return self._truth[: report_of(self.project).rows]

    def add_rows(self) -> None:
        """Now and then the file brings labels for the rows of one class."""
        rows = slice(start := len(self.truth), start + round(self.rng.uniform(0.03, 0.35) * len(self._truth)))
        known = (self._truth[rows] == self._a_class()) & (self.rng.random() < 0.25)
        more = self._frame.join(self._extra)[rows].assign(known=np.where(known, self._truth[rows], ""))
        if len(more):
            with warnings.catch_warnings(action="ignore"):
                self.project.add_rows(more, label_column="known", keep_repeats=True)

    def walk(self, steps: int = STEPS) -> Iterator[Look]:
        self.answer()
        for _ in range(steps):
            self.done.append(action := self.actions[self.rng.integers(len(self.actions))])
            getattr(self, action)()
            yield from self.look()

    def answer(self, count: int | None = None) -> None:
        for _ in range(count or self.rng.integers(20, 45)):
            if self._in_hand is not None:
                self._take_turn(self._in_hand, skip=False)
            elif question := self.project.ask():
                self.project.answer(question, self.truth[question.row])

    def _take_turn(self, in_hand: dict[str | None, Question], skip: bool) -> None:
        person = MEMBERS[self.rng.integers(len(MEMBERS))]
        if question := in_hand.pop(person, None) or self.project.ask(person):
            with suppress(StaleError):  # The owner has changed that row, or the goal, meanwhile.
                self.project.skip(question) if skip else self.project.answer(question, self._truth[question.row])
        if question := self.project.ask(person):
            in_hand[person] = question

    def members_skip_and_undo(self) -> None:
        assert self._in_hand is not None
        for person in MEMBERS[1:]:
            self._take_turn(self._in_hand, skip=True)
            with suppress(StaleError):  # Someone else has answered that row since.
                for _ in range(self.rng.integers(3)):
                    self.project.undo(person)

    def member_leaves(self) -> None:
        """Their row goes to someone else, and they answer it all the same when they are back."""
        journal_of(self.project).team.release(str(self.rng.choice(MEMBERS[1:])))
        self.answer()

    def answer_checks(self) -> None:
        self.project.ask_only_checks(True)
        self.answer(int(self.rng.integers(10, 30)))
        self.project.ask_only_checks(False)

    def read_on(self) -> None:
        self.answer(len(self.truth) // 7)

    def skip(self) -> None:
        for _ in range(6):
            if question := self.project.ask():
                self.project.skip(question)

    def undo(self) -> None:
        for _ in range(self.rng.integers(1, 4)):
            # The truth would have to change with a merge, and with the goal of checking, which alone doubts labels.
            kept = ("two classes merged", *["a change of goal"] * (self.goal == "check"))
            if report_of(self.project).last_change not in kept:
                with suppress(StaleError):  # In a team, others' answers may rest on the change.
                    self.project.undo()
        if self.rng.random() < 0.4:
            self.project.redo()

    def search(self) -> None:
        """For a word, or the top of a column, and labels the hits truthfully."""
        cells = self.frame[self.rng.choice(self.frame.columns)]
        numbers = pd.to_numeric(cells, errors="coerce")
        if numbers.notna().mean() > 0.9:
            hits = numbers.rank(method="first", pct=True) > self.rng.uniform(0.7, 0.97)
        else:
            words = self.rng.choice(cells[self.truth == self._a_class()].to_numpy()).split() or [""]
            hits = cells.str.contains(self.rng.choice(words), regex=False)
        self._label(np.flatnonzero(hits)[: len(cells) // 3])

    def label_most_of_a_class(self) -> None:
        """The rows of it that the model finds, as a keyword would, or those that it misses, or any."""
        name, guesses = self._a_class(), self._export()["prediction"].to_numpy()
        among = [guesses == name, guesses != name, self.rng.random(len(guesses)) < 0.8][self.rng.integers(3)]
        self._label(np.flatnonzero((self.truth == name) & among)[: len(guesses) // 2])

    def label_one(self) -> None:
        row = int(self.rng.integers(len(self.truth)))
        self.project.set_label(row, self.truth[row])

    def take_labels_off(self) -> None:
        self.project.set_labels({row: None for row in self.project.labels if self.rng.random() < 0.15})

    def accept(self) -> None:
        """The surest guesses, or all of them, with no care for which rows have a label."""
        export = self._export()
        rows = export[export["prediction"] != ""].sort_values("confidence", ascending=False, kind="stable")
        share = self.rng.choice([0.1, 0.3, 0.6, 1])
        self.project.set_labels(rows["prediction"][: round(share * len(rows))].to_dict(), accepted=True)

    def confirm_accepted(self) -> None:
        export = self._export()
        self._label(np.flatnonzero(export["label_source"] == "accepted")[: self.rng.integers(20, 300)])

    def untick_and_label(self) -> None:
        """Goes through the surest guesses, accepts the right ones and labels the others."""
        export = self._export()
        rows = export[export["label_source"] == "model"].nlargest(150, "confidence")
        right = rows["prediction"] == self.truth[rows.index]
        self.project.set_labels(rows["prediction"][right].to_dict(), accepted=True)
        self._label(rows.index[~right].to_numpy())

    def merge(self) -> None:
        if len(classes := self.project.classes) > 2:
            old, new = self.rng.choice(classes, 2, replace=False).tolist()
            self.project.rename_class(old, new)
            self._truth[self._truth == old] = new
            if "guess" in self._extra:
                self._guessed[self._guessed == old] = new

    def second_opinion(self) -> None:
        path = self.folder / f"sample {len(self.done)}.csv"
        try:
            self.project.export_sample(path, 20)
        except InputError:  # No row has a label.
            return
        sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
        rows = sheet["reference"].str.split("-").str[1].astype(int) - 1
        said = np.where(self.rng.random(len(rows)) < 0.2, self._a_class(), self.truth[rows])
        self.project.import_opinion(sheet.assign(label=said), f"Colleague {len(self.done)}")

    def switch(self) -> None:
        finding = ["likeliest"] * 2 * bool(report_of(self.project).wanted)
        self.project.switch(strategy=str(self.rng.choice(["uncertainty", "random", *finding])))

    def change_goal(self) -> None:
        """For a while."""
        self.project.set_goal(*[("find", self._a_class()), ("check",)][self.rng.random() < 0.3])
        self.answer(int(self.rng.integers(20, 120)))
        self.project.set_goal("sort")

    def upload_again(self) -> None:
        report, path = report_of(self.project), self.folder / f"{len(self.done)}.csv"
        self.project.export(path, final=True, ranked=report.can_rank)
        table = read_table(path)
        order = self.project.to_frame(ranked=report.can_rank).index
        order = np.r_[order, len(order) : len(self._truth)]
        self._frame, self._extra = (one.iloc[order].reset_index(drop=True) for one in (self._frame, self._extra))
        self._truth = self._truth[order]
        if "guess" in self._extra:
            self._guessed = self._extra["guess"].to_numpy(object, copy=True)
        settings: dict[str, Any] = self.settings | {"find": report.wanted, "columns": report.data.settings.columns}
        with warnings.catch_warnings(action="ignore"):
            self.project = Project.create(path.with_suffix(".alcore"), table, self.project.classes, **settings)
        if self.goal == "check":
            self.project.set_goal("check")

    def look(self) -> Iterator[Look]:
        project, report, export = self.project, report_of(self.project), self._export()
        assert report.advice.step, "The advice names no next step."
        own = (export["label"] != "") & (export["label_source"] != "accepted")
        right = (export["final_label"] == self.truth).to_numpy()
        if isinstance(report.goal, LabelAudit):
            wrong, left = report.goal.wrong_left, int((~right & own).sum())
            yield _look("wrong labels left", wrong, left, report.rows)
        elif report.wanted:
            # A guess accepted as wanted is neither found nor missed, and the app says that it leaves such rows out.
            wanted = (self.truth == report.wanted) & (own | (export["label"] != report.wanted))
            read = (own & wanted).sum() / wanted.sum() if wanted.any() else 1.0
            recall = project.recall()
            yield Look("recall", bool(recall.low <= read) if recall else None)
            yield from self._reached(read)
        else:
            if report.grades and not own.all():
                shown = report.curve.iloc[-1]
                assert (percent(shown["value"]), shown["labels"]) == (report.headline.figure, report.labelled)
            if not own.all():
                yield _look("the export", report.grades and report.grades.export, right.mean())
                yield _look("the model's rows", project.accuracy(), right[~own].mean())
            if (unflagged := ~own & ~export["needs_review"]).any():
                yield _look("the unflagged rows", project.accuracy(unflagged=True), right[unflagged].mean())
            yield from self._shares(export["final_label"])
            yield from self._files(right)
            if "guess" in self._extra:
                yield _look("the column", project.guess_accuracy(), (self._guessed[: report.rows] == self.truth).mean())
            yield from self._reached(right.mean())

    def _files(self, right: Any) -> Iterator[Look]:
        report = report_of(self.project)
        for one in by_file.file_figures(report) if report.state.added else ():
            if report.evidence.unknown[one.file.slice].any():
                yield _look("a file", one.right, right[one.file.slice].mean())
            real = pd.Series(self.truth[one.file.slice]).value_counts(normalize=True)
            for name, share in by_file.shares_of(report, one.file).iterrows():
                yield _look("a share of a file", None if np.isnan(share["value"]) else share, real.get(name, 0))

    def _shares(self, final: pd.Series) -> Iterator[Look]:
        found, real = self.project.shares(), pd.Series(self.truth).value_counts(normalize=True)
        real = real.reindex(found.index, fill_value=0)
        for name, share in found.iterrows():
            yield _look("a class's share", None if np.isnan(share["value"]) else share, real[name])
        if found["value"].notna().all():
            counted = final.value_counts(normalize=True).reindex(found.index, fill_value=0)
            for title, values in (("misplaced by the shares", found["value"]), ("misplaced by counting", counted)):
                yield Look(title, True, error=float((values - real).abs().sum() / 2))

    def _reached(self, truth: float) -> Iterator[Look]:
        """With a target just above the truth, so that "reached" is wrong whenever it is said."""
        if truth < 0.998:
            self.project.set_target(max(0.01, truth + 0.001))
            yield Look("reached", self.project.advice() != "reached")
            self.project.undo()

    def _export(self) -> pd.DataFrame:
        export = self.project.to_frame(final=True, keep_types=False)
        ours = export.drop(columns=DIFFERS + "guess", errors="ignore").iloc[:, -6:].set_axis(_OURS, axis=1).fillna("")
        flagged, confidence = ours["needs_review"] == "true", pd.to_numeric(ours["confidence"])
        return ours.assign(needs_review=flagged, confidence=confidence)

    def _label(self, rows: Ints) -> None:
        self.project.set_labels({int(row): self.truth[row] for row in rows})

    def _a_class(self) -> str:
        return str(self.rng.choice(sorted(set(self.truth))))

    def _hold_rows_back(self) -> None:
        """The later rows have other shares of the classes and, when sorting, up to a third have a class by chance."""
        lateness = {name: self.rng.uniform(0, 0.7) for name in sorted(set(self._truth))}
        order = np.argsort([lateness[name] for name in self._truth] + self.rng.random(len(self._truth)))
        self._frame, self._truth = self._frame.iloc[order].reset_index(drop=True), self._truth[order]
        self._first = len(order) // 2
        slips = self.rng.random(len(order)) < self.rng.uniform(0, 0.33) * (self.goal == "sort")
        slips[: self._first] = False
        self._truth = np.where(slips, self.rng.permutation(self._truth), self._truth)

    def _one_rare_class(self, noisy: bool) -> Any:
        """The person's own answers are the truth, slips and all."""
        counts = pd.Series(self._truth).value_counts()
        wanted = self._truth == self.rng.choice(counts.index[counts <= 1.5 * counts.min()])
        if noisy:
            noise, draws = self.rng.uniform(0.03, 0.2), self.rng.random(len(wanted))
            wanted = np.where(wanted, draws > noise / 2, draws < noise * wanted.sum() / (~wanted).sum())
        return np.where(wanted, "wanted", "other").astype(object)

    def _faulty_labels(self) -> Any:
        """Random slips, or the guesses of a weak model, whose mistakes another model tends to repeat."""
        if self.rng.random() < 0.5:
            slips = self.rng.random(len(self._truth)) < self.rng.uniform(0.02, 0.2)
            return np.where(slips, self.rng.permutation(self._truth), self._truth)
        weak = Project.create(self.folder / "weak.alcore", self._frame, model="logistic")
        weak.set_labels({int(row): self._truth[row] for row in self.rng.permutation(len(self._truth))[:150]})
        return weak.to_frame(final=True).iloc[:, -2].to_numpy(object)


_OURS = ["label", "label_source", "prediction", "confidence", "final_label", "needs_review"]


def _look(figure: str, found: Any, truth: float, scale: float = 1) -> Look:
    if found is None:
        return Look(figure, None)
    held = bool(found.low - 1e-9 <= truth <= found.high + 1e-9)
    return Look(figure, held, (found.high - found.low) / scale, abs(found.value - truth) / scale)
