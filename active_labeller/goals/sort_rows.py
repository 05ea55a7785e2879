"""The goal of giving every row its class."""

from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import ONLY_CHECKS, Advice, Goal, Headline
from active_labeller.goals.drift import drift
from active_labeller.goals.sort_advice import Situation, advise
from active_labeller.learning.class_scores import class_scores, f1_scores
from active_labeller.learning.data import ProjectData
from active_labeller.learning.files import File
from active_labeller.learning.question import Question
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted, percent, range_in_words
from alcore.estimation import stopping

NO_MODEL = "This appears once you have given two rows different labels."


class SortRows(Goal):
    """The model is measured on random rows that it never learns from, until they show that the target is met."""

    title, asks_check_rows, only_random = "Sort every row", True, ONLY_CHECKS
    measure, measure_help = (
        "accuracy",
        "The share of all rows that should have the right class. You will be told when it is reached.",
    )
    method = (
        "Your own labels count as right. For the other rows, the model's guesses are graded on rows that were drawn at "
        "random and kept from the model. The estimate also uses how confident the model is of each guess (a Bayesian "
        "calibration). The likely range is a 95% interval. Looking at a figure again and again makes a lucky result "
        "more likely, so a target counts as reached only after a stricter test, and only if the model clearly beats "
        "always guessing the commonest class."
    )

    @classmethod
    def candidates(cls, data: ProjectData, state: ProjectState) -> NDArray[np.bool_]:
        still_open = super().candidates(data, state)
        still_open[data.holdout] = False
        return still_open

    @cached_property
    def question(self) -> Question | None:
        if (row := self._check_row()) is None:
            return super().question
        reason = "This check row was drawn at random to measure the model, so its guess is hidden."
        if len(self.data.holdout) == self.moment.rows:
            reason = "Answer as you see it. No guess is shown, so as not to sway you."
        return Question(row, self.state.resolved, True, reason)

    def _check_row(self) -> int | None:
        """The check row to ask, if one is due or no other row is left. Duplicates of answered rows come last."""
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
        """A sort key: each file first gets enough check rows for a figure, and then more in line with its size."""
        checks, unknown = self.moment.standing_answers(file), int(self.moment.evidence.unknown[file.slice].sum())
        return not unknown, checks >= stopping.FIRST_LOOK, checks / max(unknown, 1)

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
            return "Accuracy cannot be measured, because this project sets no random rows aside to check the model."
        if self.learner.view.model is None:
            return NO_MODEL
        if self.lapsed:
            return f"{self.lapsed} {self.advice.step}"
        return "This appears after your first check row, which is a random row that measures the model."

    @property
    def headline(self) -> Headline:
        grades, label_type = self.moment.grades, self.state.label_type
        if self.all_labelled:
            return Headline("100%", "of the rows have a label.")
        if grades is None and self.lapsed and self.learner.view.model:
            return Headline("–", f"Accuracy is not known. {self.why_no_accuracy}")
        if grades is None:
            return Headline("–", f"Accuracy is {'not known yet' if len(self.data.holdout) else 'not measured'}.")
        likely = f" (likely {range_in_words(grades.export)})" if grades.unknown else ""
        right = "exactly the right classes" if label_type.several else "the right class"
        detail = f"of all rows now have {right}{likely}, counting your labels and the model's guesses."
        if self._baseline and grades.baseline >= grades.export.low:
            detail += f" {self._baseline}"  # Without it, a high figure would flatter the model.
        if self.state.added and (change := drift(self.moment)):
            detail += f" {change}"
        if grades.accepted:
            detail += f" The {grades.accepted:,} that you accepted in bulk still count as guesses."
        return Headline(percent(grades.export.value), detail)

    @property
    def _baseline(self) -> str:
        if (grades := self.moment.grades) is None or grades.weakened:
            return ""
        noun = self.state.label_type.noun
        return f"Giving all unlabelled rows the commonest {noun} would score {percent(grades.baseline)}."

    @property
    def remarks(self) -> str:
        grades, label_type, name = self.moment.grades, self.state.label_type, self.measured_on
        if not len(self.data.holdout) or self.all_labelled:
            return ""
        which = "of the answer key" if self.moment.has_answer_key else "that you answer"
        meaning = f"random rows {which}, kept from the model to test it fairly."
        if grades is None:
            return f"Accuracy is measured on {name}s: {meaning}"
        said = [f"This is estimated from {counted(len(grades.truth), name)}: {meaning}"]
        if self._baseline and grades.baseline < grades.export.low:
            said.append(self._baseline)
        if grades.weakened:
            said.append("The range is wider because you have since labelled rows by hand or in bulk.")
        if label_type.several:
            micro = f1_scores(class_scores(grades.truth, grades.guesses, grades.classes, label_type))[0]
            said.append(
                f"Judged one class at a time, which gives credit for partly right guesses, it scores {micro:.2f} out "
                "of 1 (micro F1)."
            )
        if (rare := len(grades.rare_classes)) and len(grades.truth) >= stopping.FIRST_LOOK:
            said.append(f"There are too few {name}s to judge {rare:,} of the {len(grades.classes):,} classes.")
        return " ".join(said)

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
