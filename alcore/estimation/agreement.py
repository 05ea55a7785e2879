"""How well people agree: per cent, Cohen's kappa and Krippendorff's alpha.

`codes` has a line for each row and a column for each person, with NaN for no answer. A row has at least two answers.
Both coefficients are one minus the disagreement seen over that expected by chance. Their intervals are Wilson's for the
first of those, so they keep a width even when all agree.
"""

from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import Z


class Estimate(NamedTuple):
    """NaN where it is undefined, as when everybody always gave the same class."""

    value: float
    low: float
    high: float


UNDEFINED = Estimate(np.nan, np.nan, np.nan)


def percent(codes: Floats) -> Estimate:
    """Each row counts alike, however many answered it."""
    return wilson(float(_agreeing(_counts(codes)).mean()), len(codes))


def cohens_kappa(codes: Floats) -> Estimate:
    """For two people."""
    first, second = codes.T
    return _coefficient(float((first != second).mean()), float((first[:, None] != second).mean()), len(codes))


def krippendorffs_alpha(codes: Floats) -> Estimate:
    """For nominal classes. Each row counts by its number of answers."""
    counts = _counts(codes)
    seen = 1 - np.average(_agreeing(counts), weights=counts.sum(axis=1))
    return _coefficient(float(seen), 1 - float(_agreeing(counts.sum(axis=0))), len(codes))


def wilson(share: float, rows: int) -> Estimate:
    middle = (share * rows + Z**2 / 2) / (rows + Z**2)
    spread = Z * (rows * share * (1 - share) + Z**2 / 4) ** 0.5 / (rows + Z**2)
    return Estimate(share, max(0.0, min(share, middle - spread)), min(1.0, max(share, middle + spread)))


def _counts(codes: Floats) -> Ints:
    """For each row, how many gave each answer."""
    return (codes[:, :, None] == np.unique(codes[~np.isnan(codes)])).sum(axis=1)


def _agreeing(counts: Ints) -> Floats:
    """The share of pairs of answers that are the same."""
    answers = counts.sum(axis=-1)
    return (counts * (counts - 1)).sum(axis=-1) / (answers * (answers - 1))


def _coefficient(seen: float, expected: float, rows: int) -> Estimate:
    if not expected:
        return UNDEFINED
    value, high, low = (1 - share / expected for share in wilson(seen, rows))
    return Estimate(value, min(value, max(-1.0, low)), high)
