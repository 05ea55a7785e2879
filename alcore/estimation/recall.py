"""How many wanted rows may still be unread. docs/results.md says how often the bound holds."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

# The odds that the test grants an unread wanted row: after a ranking no better than random, and at most.
LEAST_ODDS, MOST_ODDS = 0.7, 1.5
LEVEL = 0.05


def most_missed(hits: NDArray[np.bool_], unread: int) -> int:
    """A 95% upper bound on the wanted rows among the `unread`. `hits` says which rows were wanted, in reading order.

    A count is ruled out if, with so many left, some last stretch of the reading would hardly have held so few.
    """
    if not len(hits) or not unread:
        return unread
    # The longest last stretch with 0, 1, 2... wanted rows in it. Those with 0, 1, 2, 4, 8... are tested.
    lengths = np.append(np.flatnonzero(hits[::-1]), len(hits))
    found, rows = len(lengths) - 1, len(hits) + unread
    held = np.append(0, 2 ** np.arange(found.bit_length()))
    # Time runs as minus the log of the share unread. In it, random order finds each wanted row at a rate of 1.
    stretches = np.log1p(lengths[held] / unread)
    last_find = np.log(rows / (unread + lengths[0])) + 1 / rows

    def ruled_out(missed: int) -> bool:
        # The rows that are left are the hard ones, so they get only a fourth root of the odds seen so far.
        seen = max(1, np.log1p(found / missed) / last_find)
        odds = min(LEAST_ODDS * seen**0.25, MOST_ODDS)
        # A look after every answer gives a bigger count more chances to be ruled out by luck.
        return bool(bdtr(held, held + missed, -np.expm1(-odds * stretches)).min() < LEVEL / np.sqrt(missed))

    return bisect_left(range(1, unread + 1), True, key=ruled_out)
