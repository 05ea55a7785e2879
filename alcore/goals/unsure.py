"""Which of the model's rows need a person's eye, and how right the others are.

The rule reads only the model's confidence, never a check row's answer, so the check rows can measure it.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats
from alcore.goals.estimates import Accuracy, interval, measure
from alcore.goals.grades import Grades

# The least sure fifth is flagged, but no row at this confidence or above.
SHARE, SURE = 0.2, 0.95
FEWEST_CHECKS = 10


@dataclass(frozen=True, eq=False)
class Unsure:
    # For every row of the table.
    flagged: NDArray[np.bool_]
    # How many model-labelled rows are not flagged, and how many graded rows the rule would not flag either.
    rest: int
    checks: int
    # Measured on those. None if they are too few.
    accuracy: Accuracy | None


def unsure_rows(
    confidence: Floats | None, unlabelled: NDArray[np.bool_], skipped: NDArray[np.bool_], grades: Grades | None
) -> Unsure:
    """A skipped row is always flagged, and so is every unlabelled one while there is no model."""
    if confidence is None or not (unasked := unlabelled & ~skipped).any():
        return Unsure(unlabelled, 0, 0, None)
    sure = _thousandths(confidence)
    cut = min(float(np.quantile(sure[unasked], SHARE, method="lower")), 1000 * SURE - 1)
    flagged = unlabelled & (skipped | (sure <= cut))
    rest = int((unlabelled & ~flagged).sum())
    if grades is None or not rest:
        return Unsure(flagged, rest, 0, None)
    passed = _thousandths(grades.holdout_confidence) > cut
    truth, guesses = grades.holdout_truth[passed & grades.graded], grades.holdout_guesses[passed & grades.graded]
    if len(truth) < FEWEST_CHECKS or (found := measure(truth, guesses)) is None:
        return Unsure(flagged, rest, len(truth), None)
    # A check row may have been skipped for being hard, so the low end takes it as wrong.
    low = interval((truth == guesses).sum(), len(truth) + (passed & grades.skipped).sum())[0]
    return Unsure(flagged, rest, len(truth), replace(found, low=float(low)))


def in_words(unsure: Unsure, measured_on: str | None) -> str:
    """`measured_on` is None if the goal measures no accuracy."""
    flagged, rest, found = int(unsure.flagged.sum()), unsure.rest, unsure.accuracy
    said = f"{flagged:,} {'row needs' if flagged == 1 else 'rows need'} review." if flagged else "No row needs review."
    others = f"{'other ' * bool(flagged)}{rest:,} model-labelled row{'s' * (rest != 1)}"
    if not rest or not measured_on:
        return said
    if found:
        return (
            f"{said} Of the {others}, about {share_in_words(found)} are right: the model got "
            f"{round(found.value * found.rows):,} of the {found.rows:,} {measured_on}s that it is as sure of."
        )
    have = f"there {'is' if unsure.checks == 1 else 'are'} {unsure.checks or 'none'}"
    return (
        f"{said} The accuracy of the {others} is not measured: that takes {FEWEST_CHECKS} {measured_on}s that the "
        f"model is as sure of, and {have}."
    )


def share_in_words(found: Accuracy) -> str:
    """The interval is rounded outwards, and nothing is rounded up to 100%.

    >>> share_in_words(Accuracy(0.998, 0.906, 0.9991, 50))
    '99% (95% interval 90 to 100%)'
    """
    low, high = math.floor(round(100 * found.low, 6)), math.ceil(round(100 * found.high, 6))
    return f"{found.value if found.value == 1 else min(found.value, 0.99):.0%} (95% interval {low} to {high}%)"


def _thousandths(confidence: Floats) -> Floats:
    """As in the export, so that rows which show the same confidence are flagged alike."""
    return np.round(1000 * confidence)
