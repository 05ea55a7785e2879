"""Bounds how many wanted rows are still unread. docs/results/finding.md says how often the bound holds."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, expit, log_expit

from alcore.arrays import Floats, Ints, softmax

# How much faster than random order the test assumes that the remaining wanted rows are found: for a ranking that has
# been no better than random, and at most.
LEAST_ODDS, MOST_ODDS = 0.6, 1.5
LEVEL = 0.05
# How steeply the odds of a find may fall with the rows read.
POWERS = np.geomspace(0.7, 8, 12)


def most_missed(hits: NDArray[np.bool_], unread: int, others: Ints | int = 0) -> int:
    """A 95% upper bound on the wanted rows among the `unread`. `hits` says which rows were wanted, in reading order.

    A count is ruled out if, with that many left, the most recent rows would very probably have held more finds than
    they did. `others` gives, for each row read, how many rows have since left the pool without being drawn.
    """
    if not len(hits) or not unread:
        return unread
    # The longest last stretch with 0, 1, 2... wanted rows in it. Those with 0, 1, 2, 4, 8... are tested.
    lengths = np.append(np.flatnonzero(hits[::-1]), len(hits))
    found, rows = len(lengths) - 1, len(hits) + unread
    held = np.append(0, 2 ** np.arange(found.bit_length()))
    # Measure time as minus the log of the share unread, so that random order finds each wanted row at a rate of 1.
    since = np.r_[0, np.log1p(1 / (unread + np.arange(len(hits))[::-1] + others))[::-1].cumsum()]
    stretches, last_find = since[lengths[held]], since[-1] - since[lengths[0]] + 1 / rows

    def ruled_out(missed: int) -> bool:
        # The remaining rows are the hardest to find, so use only the fourth root of the advantage seen so far.
        seen = max(1, np.log1p(found / missed) / last_find)
        odds = min(LEAST_ODDS * seen**0.25, MOST_ODDS)
        # The test is repeated after every answer, which gives a larger count more chances to be ruled out by luck.
        return bool(bdtr(held, held + missed, -np.expm1(-odds * stretches)).min() < LEVEL / np.sqrt(missed))

    return bisect_left(range(1, unread + 1), True, key=ruled_out)


def expected_hits(hits: NDArray[np.bool_], earlier: int, unread: int) -> Floats:
    """The probability that each of the next `unread` rows of a ranking is wanted, from how the finds have thinned out.

    `hits` came after `earlier` rows in an unknown order. The odds of a find are taken to fall as a power of the rows
    read. The power, and the point at which the odds are even, are averaged over their posterior.

    >>> round(expected_hits(np.arange(100) < 20, 0, 1000).sum())
    0
    """
    read = np.log(earlier + np.arange(1, len(hits) + 1))
    to_come = np.log(earlier + len(hits) + np.arange(1, unread + 1))
    even, power = (
        grid.reshape(-1, 1) for grid in np.meshgrid(np.linspace(-4, np.log(earlier + len(hits) + unread), 50), POWERS)
    )
    # While nearly every row is a find, it is unlikely that they will go on for many times as long.
    log_posterior = log_expit(power * (even - read) * (2 * hits - 1)).sum(axis=1) - 2 * (even[:, 0] - read[-1]).clip(0)
    steps = np.linspace(read[-1], to_come.max(initial=read[-1]), 200)
    return np.interp(to_come, steps, softmax(log_posterior) @ expit(power * (even - steps)))
