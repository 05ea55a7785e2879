"""How many wanted rows may still be unread."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, gammaln

METHOD = (
    "the hypergeometric test of Callaghan and Müller-Hansen (2020), "
    "which assumes that the reading order finds wanted rows at least as fast as a random one"
)
LEVEL = 0.05
# The exact sum is slow, so a binomial picks the stretches that are worth it.
SHORTLIST = 3


def most_missed(hits: NDArray[np.bool_], unread: int) -> int:
    """A 95% upper bound on the wanted rows among the `unread`. `hits` says which rows were wanted, in reading order."""
    # The longest last stretch with 0, 1, 2... wanted rows in it.
    lengths = np.append(np.flatnonzero(hits[::-1]), len(hits))
    if not len(hits) or not unread:
        return unread
    found = np.unique(np.geomspace(1, len(lengths), 200).round().astype(int)) - 1
    shares = lengths[found] / (lengths[found] + unread)
    counts = range(1, unread + 1)
    rough = 1 + bisect_left(counts, True, key=lambda missed: bdtr(found, found + missed, shares).min() < LEVEL)
    for k in found[np.argsort(bdtr(found, found + rough, shares))[:SHORTLIST]]:
        counts = counts[: bisect_left(counts, True, key=lambda missed: _chance(k, lengths[k], missed, unread) < LEVEL)]
    return len(counts)


def _chance(found: int, read: int, missed: int, unread: int) -> float:
    """That `read` random rows hold at most `found` of the wanted ones."""
    wanted = found + missed
    drawn = np.arange(max(0, wanted - unread), found + 1)
    ways = _log_ways(read, drawn) + _log_ways(unread, wanted - drawn) - _log_ways(read + unread, wanted)
    return float(np.exp(ways).sum())


def _log_ways(rows: int, chosen: NDArray[np.int64] | int) -> NDArray[np.float64]:
    return gammaln(rows + 1) - gammaln(chosen + 1) - gammaln(rows - chosen + 1)
