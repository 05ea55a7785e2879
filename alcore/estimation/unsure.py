"""Flags the model's guesses that a person should review, and estimates the accuracy of the others.

The rule uses only the model's confidence and never a check row's answer, so the check rows measure it without bias.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats
from alcore.estimation.accuracy import Accuracy, interval, measure
from alcore.estimation.grades import Grades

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
    # The accuracy on those graded rows. None if there are too few.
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
    return Unsure(flagged, rest, len(truth), grades.widened(replace(found, low=float(low)), rest))


def _thousandths(confidence: Floats) -> Floats:
    """Rounds as the export does, so that rows which show the same confidence there get the same flag."""
    return np.round(1000 * confidence)
