"""Chooses which check rows still form a random sample, after rows have been picked by hand or added."""

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import Z

# The variance of whether one check row is right, for a model with 85% accuracy.
USUAL_VARIANCE = 0.13


def first_standing(picked: Ints, unvouched: Floats, unknown: int) -> int:
    """The index of the first check row to keep, in the order of drawing, or their count if none can be kept.

    Check row i was drawn from today's `unknown` rows plus the `picked[i]` rows that were picked by hand after it, and
    does not represent `unvouched[i]` of the unknown rows. Keeping older ones gives a larger but less representative
    sample. This picks the narrowest expected interval, and never looks at the answers, so it cannot bias the estimate.

    >>> [first_standing(np.array([picked, picked, 0]), np.zeros(3), 1000) for picked in (5, 5000)]
    [0, 2]
    """
    kept = np.arange(len(picked), 0, -1)
    mean_picked, mean_unvouched = (np.cumsum(one[::-1])[::-1] / kept for one in (picked, unvouched))
    widths = 2 * Z * np.sqrt(USUAL_VARIANCE / (kept + 2)) * (unknown + mean_picked) + mean_picked + 2 * mean_unvouched
    # Drop a check row that was drawn mostly from rows other than today's unknown ones.
    widths[(picked > unknown) | (unvouched > unknown / 2)] = np.inf
    return int(widths.argmin()) if np.isfinite(widths).any() else len(picked)


def in_proportion(checks: Ints, unknown: Ints) -> tuple[Ints, float]:
    """How many of each stratum's check rows to use, so that together they are like one random sample.

    Also returns how many of the `unknown` rows that sample does not represent, because their stratum has too few check
    rows.

    >>> kept, unvouched = in_proportion(np.array([100, 9, 0]), np.array([900, 300, 5]))
    >>> kept.tolist(), round(unvouched)
    ([28, 9, 0], 12)
    """
    measured = (checks > 0) & (unknown > 0)
    if not measured.any():
        return checks, float(unknown.sum())
    rate = ((checks[measured] + 0.499) / unknown[measured]).min()
    kept = np.minimum(checks, np.round(rate * unknown)).astype(np.int64)
    return kept, float(np.maximum(0, unknown - unknown.sum() * kept / kept.sum()).sum())
