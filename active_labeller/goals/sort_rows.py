"""The goal of giving every row its class."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Goal, Headline
from active_labeller.goals.trend import trend
from active_labeller.learning.class_scores import class_scores, f1_scores
from active_labeller.learning.data import ProjectData
from active_labeller.learning.question import Question
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted
from alcore.estimation import stopping
from alcore.estimation.grades import Grades

NO_MODEL = "Appears once you have given two rows different labels."


class SortRows(Goal):
    """Random rows that the model never learns from measure it, and the work is done when they say so."""

    title, asks_check_rows = "Sort every row", True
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
        due, repeats = bool(every) and (self.state.answers + 1) % every == 0, learner.view.repeats
        only_repeats = repeats is not None and not (learner.view.open & ~repeats).any()
        if not (due or only_repeats or learner.query is None) or not (waiting := self.waiting_check_rows):
            return None
        if repeats is None or learner.query is None:
            return waiting[0]
        fresh = not repeats[waiting[0]] or not copies
        return waiting[0] if (fresh and (due or copies)) or (due and only_repeats) else None

    @cached_property
    def waiting_check_rows(self) -> list[int]:
        state, duplicates = self.state, self.data.duplicates
        waiting = [row for row in self.data.settings.holdout if row not in state.labels and row not in state.skipped]
        if not (duplicates.exist and duplicates.copies):
            return waiting
        return sorted(waiting, key=duplicates.like([*state.labels, *state.skipped]).__getitem__)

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
        return len(self.state.labels) == self.moment.rows and not self.state.accepted

    @property
    def why_no_accuracy(self) -> str:
        if not len(self.data.holdout):
            return "This project has no check rows, so there is nothing honest to measure on."
        if self.learner.view.model is None:
            return NO_MODEL
        return "Appears after your first check row: a random row that the model never learns from."

    @property
    def headline(self) -> Headline:
        grades = self.moment.grades
        if self.all_labelled:
            return Headline("100%", "of the export has a label")
        if grades is None:
            return Headline("–", "accuracy is not known yet" if len(self.data.holdout) else "accuracy is not measured")
        found, rare = grades.export, len(grades.rare_classes)
        low, high = math.floor(round(100 * found.low, 6)), math.ceil(round(100 * found.high, 6))
        likely = f" (likely {low} to {high}%)" if grades.unknown else ""
        right, noun = self.state.label_type.right, self.state.label_type.noun
        detail = (
            f"of the export is {right}{likely}. Always guessing the commonest {noun} gives {_percent(grades.baseline)}."
        )
        if grades.label_type.several:
            micro, macro = f1_scores(class_scores(grades.truth, grades.guesses, grades.classes, grades.label_type))
            detail += f" On {counted(found.rows, self.measured_on)}, micro F1 is {micro:.2f} and macro F1 {macro:.2f}."
        if rare and found.rows >= stopping.FIRST_LOOK:
            detail += f" Too rare to judge: {counted(rare, 'class')}."
        if grades.accepted:
            detail += f" The {grades.accepted:,} accepted in bulk still count as the model's guesses."
        return Headline(_percent(found.value), detail)

    @cached_property
    def advice(self) -> Advice | None:
        if self.all_labelled:
            return Advice("reached", "all labelled", "Every row has a label, so none is left to the model. Export it.")
        if (grades := self.moment.grades) is None:
            return None
        if grades.sure == grades.rows and grades.copied:
            return Advice("reached", "all labelled", "Every other row is a copy of one that you labelled. Export it.")
        target, name = self.state.choices.target, self.measured_on
        if target is not None and stopping.reached(grades, target):
            reason = (
                f"The {name}s show that at least {100 * target:g}% of the export is right. You can stop and export."
            )
            if rare := len(grades.rare_classes):
                reason += f" But the model may be missing {counted(rare, 'class')} with too few {name}s to judge."
            return Advice("reached", "target reached", reason)
        state, reason = _progress(self, grades)
        said = [reason, *(_outlook(self, grades) if len(grades.truth) >= stopping.FIRST_LOOK else ())]
        if target is None:
            said.append("Set a target to be told when you can stop.")
        return Advice(state, "only checking" if self.asks_only_checks else state, " ".join(said))


def _progress(goal: SortRows, grades: Grades) -> tuple[str, str]:
    """The state short of "reached", and what it rests on."""
    if not goal.can_teach:
        return "levelled off", "No row is left to ask that would teach the model."
    # Without a target, any model might be better.
    target = goal.state.choices.target or 1
    if goal.asks_only_checks:
        state = "levelled off" if goal.state.choices.target and grades.export.high < target else "too early"
        return state, "Only check rows are being asked, so the model is not learning."
    if (checks := len(grades.truth)) < stopping.FIRST_LOOK:
        return "too early", f"The figure rests on only {counted(checks, goal.measured_on)}."
    state, reason = trend(grades, goal.moment.holdout_predictions)
    stuck = state == "levelled off" and grades.export.value < target
    return state, reason + " Try another model, or review doubtful labels." * stuck


def _outlook(goal: SortRows, grades: Grades) -> list[str]:
    """What stands between the project and its target, and when to turn off asking only check rows."""
    target, left = goal.state.choices.target, goal.check_rows_left
    beats = stopping.beats_baseline(grades)
    said = [] if beats else [f"The model has not clearly beaten guessing the commonest {goal.state.label_type.noun}."]
    if target is None:
        when = "when the range is narrow enough for you"
    elif not beats and (min(grades.baseline, grades.export.high) >= target or stopping.meets(grades, target)):
        said.append("Until it does, the target does not count as reached.")
        when = "to let the model learn"
    elif grades.export.high < target:
        said.append("The export is clearly below the target.")
        when = "now, to let the model learn"
    else:
        if grades.export.low >= target:
            said.append("The range is above the target, but stopping takes a stricter test.")
        if skipped := int(grades.skipped.sum()):
            said.append(f"To be safe, {counted(skipped, 'skipped check row')} must count as wrong.")
        few, many = stopping.checks_to_settle(grades, target, left)
        said.append(_settling(few, many, left, goal.measured_on))
        when = "to let the model learn" if few is None else "once that is settled"
    if goal.asks_only_checks and goal.can_teach:
        said.append(f"Turn off “Ask only check rows” {when}.")
    return said


def _settling(few: int | None, many: int | None, left: int, name: str) -> str:
    question = "settle whether the target is met"
    if not left:
        return f"There are no more {name}s to {question}."
    if few is None:
        return f"With this model, the {counted(left, name)} left will probably not {question}."
    if many is None:
        least = counted(few, f"more {name}")
        return f"It will probably take at least {least} to {question}, and the {left:,} left may not do."
    return f"Probably {f'{few:,} to ' * (few < many)}{counted(many, f'more {name}')} would {question}."


def _percent(share: float) -> str:
    """Never rounded up to 100%."""
    return f"{math.floor(1000 * share) / 10:g}%" if 0.99 < share < 1 else f"{share:.0%}"
