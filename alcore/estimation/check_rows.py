"""Which check rows to go by, when rows have been picked by hand since some of them were drawn."""

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import Z

# The variance of one check row's being right, for a model that is 85% right.
USUAL_VARIANCE = 0.13


def first_standing(picked: Ints, unvouched: Floats, unknown: int) -> int:
    """The place of the first check row to keep, or their number if none stands. They are in the order of drawing.

    Each stands for the `unknown` rows and the rows `picked` after it, and cannot vouch for some `unvouched` rows. The
    choice promises the narrowest interval. It never looks at the answers, so it cannot bias the estimate.

    >>> [first_standing(np.array([picked, picked, 0]), np.zeros(3), 1000) for picked in (5, 5000)]
    [0, 2]
    """
    kept = np.arange(len(picked), 0, -1)
    mean_picked, mean_unvouched = (np.cumsum(one[::-1])[::-1] / kept for one in (picked, unvouched))
    widths = 2 * Z * np.sqrt(USUAL_VARIANCE / (kept + 2)) * (unknown + mean_picked) + mean_picked + 2 * mean_unvouched
    # A check row that mostly stands for other rows than the unknown ones has lapsed.
    widths[(picked > unknown) | (unvouched > unknown / 2)] = np.inf
    return int(widths.argmin()) if np.isfinite(widths).any() else len(picked)


def in_proportion(checks: Ints, unknown: Ints) -> tuple[Ints, float]:
    """How many of each stratum's check rows to use, so that together they are like one random sample of all its rows.

    Also for how many of the `unknown` rows that sample cannot vouch, because it has too few of their stratum.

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
