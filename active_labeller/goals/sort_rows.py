"""The goal of giving every row its class."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Evidence, Headline
from active_labeller.goals.trend import trend
from active_labeller.learning.class_scores import class_scores, f1_scores
from alcore.arrays import Ints
from alcore.estimation import stopping
from alcore.estimation.grades import Grades

MAX_HOLDOUT = 1000


class SortRows:
    """Random rows that the model never learns from measure it, and the work is done when they say so."""

    title, measure, strategy, checks, audits = "Sort every row", "accuracy", "uncertainty", True, False

    def holdout(self, rows: Ints, every: int, rng: np.random.Generator) -> Ints:
        return rng.permutation(rows)[: min(len(rows) // every, MAX_HOLDOUT) if every else 0]

    def candidates(self, rows: int, holdout: Collection[int], done: Collection[int]) -> NDArray[np.bool_]:
        still_open = np.ones(rows, dtype=bool)
        still_open[[*holdout, *done]] = False
        return still_open

    def check_due(self, answers: int, every: int) -> bool:
        return bool(every) and (answers + 1) % every == 0

    def headline(self, evidence: Evidence) -> Headline:
        grades = evidence.grades
        if evidence.labelled == evidence.rows and not evidence.accepted:
            return Headline("100%", "of the export has a label")
        if grades is None:
            return Headline("–", "accuracy is not known yet" if evidence.can_measure else "accuracy is not measured")
        found, rare = grades.export, len(grades.rare_classes)
        low, high = math.floor(round(100 * found.low, 6)), math.ceil(round(100 * found.high, 6))
        likely = f" (likely {low} to {high}%)" if grades.unknown else ""
        right, noun = evidence.label_type.right, evidence.label_type.noun
        detail = (
            f"of the export is {right}{likely}. Always guessing the commonest {noun} gives {_percent(grades.baseline)}."
        )
        if grades.label_type.several:
            micro, macro = f1_scores(class_scores(grades.truth, grades.guesses, grades.classes, grades.label_type))
            detail += (
                f" On {_count(found.rows, evidence.measured_on)}, micro F1 is {micro:.2f} and macro F1 {macro:.2f}."
            )
        if rare and found.rows >= stopping.FIRST_LOOK:
            detail += f" Too rare to judge: {_count(rare, 'class', 'es')}."
        if grades.accepted:
            detail += f" The {grades.accepted:,} accepted in bulk still count as the model's guesses."
        return Headline(_percent(found.value), detail)

    def advice(self, evidence: Evidence) -> Advice | None:
        if evidence.labelled == evidence.rows and not evidence.accepted:
            return Advice("reached", "all labelled", "Every row has a label, so none is left to the model. Export it.")
        if (grades := evidence.grades) is None:
            return None
        if grades.sure == grades.rows and grades.copied:
            return Advice("reached", "all labelled", "Every other row is a copy of one that you labelled. Export it.")
        target, name = evidence.target, evidence.measured_on
        if target is not None and stopping.reached(grades, target):
            reason = (
                f"The {name}s show that at least {100 * target:g}% of the export is right. You can stop and export."
            )
            if rare := len(grades.rare_classes):
                reason += f" But the model may be missing {_count(rare, 'class', 'es')} with too few {name}s to judge."
            return Advice("reached", "target reached", reason)
        state, reason = _progress(evidence, grades)
        said = [reason, *(_outlook(evidence, grades) if len(grades.truth) >= stopping.FIRST_LOOK else ())]
        if target is None:
            said.append("Set a target to be told when you can stop.")
        return Advice(state, "only checking" if evidence.asks_only_checks else state, " ".join(said))


def _progress(evidence: Evidence, grades: Grades) -> tuple[str, str]:
    """The state short of "reached", and what it rests on."""
    if not evidence.can_teach:
        return "levelled off", "No row is left to ask that would teach the model."
    # Without a target, any model might be better.
    target = evidence.target or 1
    if evidence.asks_only_checks:
        state = "levelled off" if evidence.target and grades.export.high < target else "too early"
        return state, "Only check rows are being asked, so the model is not learning."
    if (checks := len(grades.truth)) < stopping.FIRST_LOOK:
        return "too early", f"The figure rests on only {_count(checks, evidence.measured_on)}."
    state, reason = trend(grades, evidence.holdout_predictions)
    stuck = state == "levelled off" and grades.export.value < target
    return state, reason + " Try another model, or review doubtful labels." * stuck


def _outlook(evidence: Evidence, grades: Grades) -> list[str]:
    """What stands between the project and its target, and when to turn off asking only check rows."""
    target, left = evidence.target, evidence.check_rows_left
    beats = stopping.beats_baseline(grades)
    said = [] if beats else [f"The model has not clearly beaten guessing the commonest {evidence.label_type.noun}."]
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
            said.append(f"To be safe, {_count(skipped, 'skipped check row')} must count as wrong.")
        few, many = stopping.checks_to_settle(grades, target, left)
        said.append(_settling(few, many, left, evidence.measured_on))
        when = "to let the model learn" if few is None else "once that is settled"
    if evidence.asks_only_checks and evidence.can_teach:
        said.append(f"Turn off “Ask only check rows” {when}.")
    return said


def _settling(few: int | None, many: int | None, left: int, name: str) -> str:
    question = "settle whether the target is met"
    if not left:
        return f"There are no more {name}s to {question}."
    if few is None:
        return f"With this model, the {_count(left, name)} left will probably not {question}."
    if many is None:
        least = _count(few, f"more {name}")
        return f"It will probably take at least {least} to {question}, and the {left:,} left may not do."
    return f"Probably {f'{few:,} to ' * (few < many)}{_count(many, f'more {name}')} would {question}."


def _count(count: int, noun: str, plural: str = "s") -> str:
    return f"{count:,} {noun}{plural * (count != 1)}"


def _percent(share: float) -> str:
    """Never rounded up to 100%."""
    return f"{math.floor(1000 * share) / 10:g}%" if 0.99 < share < 1 else f"{share:.0%}"
