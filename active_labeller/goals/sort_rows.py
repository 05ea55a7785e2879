"""The goal of giving every row its class."""

from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Goal, Headline
from active_labeller.goals.drift import drift
from active_labeller.goals.sort_advice import LAPSED, Situation, advise
from active_labeller.learning.class_scores import class_scores, f1_scores
from active_labeller.learning.data import ProjectData
from active_labeller.learning.files import File
from active_labeller.learning.question import Question
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted, listed, percent, range_in_words
from alcore.estimation import stopping

NO_MODEL = "Appears once you have given two rows different labels."


class SortRows(Goal):
    """Random rows that the model never learns from measure it, and the work is done when they say so."""

    title, asks_check_rows, asks_random_rows = "Sort every row", True, True
    measure, measure_help = "accuracy", "The share of the exported table that should be right."

    @classmethod
    def candidates(cls, data: ProjectData, state: ProjectState) -> NDArray[np.bool_]:
        still_open = super().candidates(data, state)
        still_open[data.holdout] = False
        return still_open

    @cached_property
    def question(self) -> Question | None:
        if (row := self._check_row()) is None:
            return super().question
        reason = "A check row, drawn at random to measure the model. Its guess is hidden, so as not to sway you."
        if len(self.data.holdout) == self.moment.rows:
            reason = "Answer as you see it. No guess is shown, so as not to sway you."
        return Question(row, self.state.resolved, True, reason)

    def _check_row(self) -> int | None:
        """One is asked when it is due or nothing else is left. Either way, a row that repeats another comes last."""
        learner, every, copies = self.learner, self.state.choices.check_every, self.data.duplicates.copies
        due, repeats = bool(every) and (self.state.answers + len(self.held_rows) + 1) % every == 0, learner.view.repeats
        only_repeats = repeats is not None and not (learner.view.open & ~repeats).any()
        if not (due or only_repeats or learner.query is None):
            return None
        if not (waiting := list(islice((row for row in self.waiting_check_rows if row not in self.held_rows), 1))):
            return None
        if repeats is None or learner.query is None:
            return waiting[0]
        fresh = not repeats[waiting[0]] or not copies
        return waiting[0] if (fresh and (due or copies)) or (due and only_repeats) else None

    @cached_property
    def waiting_check_rows(self) -> list[int]:
        state, duplicates = self.state, self.data.duplicates
        files = sorted(self.data.files, key=self._measured) if state.added else self.data.files
        waiting = [row for file in files for row in self.moment.waiting_check_rows(file)]
        if not (duplicates.exist and duplicates.copies):
            return waiting
        return sorted(waiting, key=duplicates.like([*self.moment.evidence.own, *state.skipped]).__getitem__)

    def _measured(self, file: File) -> tuple[bool, bool, float]:
        """Each file first gets enough check rows for a figure of its own, and then its share by its size."""
        checks, unknown = self.moment.standing_answers(file), int(self.moment.evidence.unknown[file.slice].sum())
        return not unknown, checks >= stopping.FIRST_LOOK, checks / max(unknown, 1)

    @property
    def check_rows_left(self) -> int:
        return 0 if self.moment.has_answer_key else len(self.waiting_check_rows)

    @property
    def asks_only_checks(self) -> bool:
        return self.state.choices.check_every == 1 and self.check_rows_left > 0

    @property
    def can_teach(self) -> bool:
        """Whether a strategy has any row left to ask."""
        return bool(self.learner.view.open.any())

    @property
    def all_labelled(self) -> bool:
        return len(self.moment.evidence.own) == self.moment.rows

    @property
    def why_no_accuracy(self) -> str:
        if not len(self.data.holdout):
            return "This project has no check rows, so there is nothing honest to measure on."
        if self.learner.view.model is None:
            return NO_MODEL
        if self.lapsed:
            return f"{self.lapsed} {self.advice.step}"
        return "Appears after your first check row: a random row that the model never learns from."

    @property
    def lapsed(self) -> str:
        """Why the check rows that were answered give no figure, or nothing."""
        if not self.moment.evidence.has_checks:
            return ""
        if not self.moment.check_sample.checks:
            return LAPSED
        names = [f"“{file.name}”" for file in self.moment.unmeasured_files]
        return f"No check row so far stands for the rows of {listed(names, 3)}." if names else ""

    @property
    def headline(self) -> Headline:
        grades, label_type = self.moment.grades, self.state.label_type
        if self.all_labelled:
            return Headline("100%", "of the export has a label")
        if grades is None and self.lapsed and self.learner.view.model:
            return Headline("–", f"accuracy is not known. {self.why_no_accuracy}")
        if grades is None:
            return Headline("–", "accuracy is not known yet" if len(self.data.holdout) else "accuracy is not measured")
        found, rare = grades.export, len(grades.rare_classes)
        likely = f" (likely {range_in_words(found)})" if grades.unknown else ""
        detail = f"of the export is {label_type.right}{likely}."
        if grades.weakened:
            detail += " Labels that were set by hand or in bulk widen the range."
        else:
            detail += f" With the commonest {label_type.noun} for every guess, it would be {percent(grades.baseline)}."
        if label_type.several:
            micro, macro = f1_scores(class_scores(grades.truth, grades.guesses, grades.classes, label_type))
            detail += f" On {counted(found.rows, self.measured_on)}, micro F1 is {micro:.2f} and macro F1 {macro:.2f}."
        if rare and found.rows >= stopping.FIRST_LOOK:
            detail += f" There are too few {self.measured_on}s to judge {counted(rare, 'class')}."
        if self.state.added and (change := drift(self.moment)):
            detail += f" {change}"
        if grades.accepted:
            detail += f" The {grades.accepted:,} accepted in bulk still count as the model's guesses."
        return Headline(percent(found.value), detail)

    @cached_property
    def advice(self) -> Advice:
        return advise(
            Situation(
                moment=self.moment,
                measured_on=self.measured_on,
                check_rows_left=self.check_rows_left,
                only_checks=self.asks_only_checks,
                can_teach=self.can_teach,
                lapsed=self.lapsed,
            )
        )
