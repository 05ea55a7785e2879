"""How well people agree: per cent, Cohen's kappa and Krippendorff's alpha.

`codes` has a line for each row and a column for each person, with NaN for no answer. A row has at least two answers.
Both coefficients are one minus the disagreement seen over that expected by chance. Their intervals come from a Bayesian
bootstrap of the rows, since both parts move together when a class is rare.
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


DRAWS, EXTRA_ROW = 2000, 0.8
UNDEFINED = Estimate(np.nan, np.nan, np.nan)


def percent(codes: Floats) -> Estimate:
    """The share of pairs of answers that agree. Each row has the same weight, however many people answered it."""
    return wilson(float(_agreeing(_counts(codes)).mean()), len(codes))


def cohens_kappa(codes: Floats) -> Estimate:
    """For two people."""
    rows, times = np.unique(codes, axis=0, return_counts=True)
    first, second = (1 * (side[:, None] == np.unique(codes)) for side in rows.T)
    return _coefficient(times, 1.0 * (rows[:, 0] != rows[:, 1]), first, second, 0)


def krippendorffs_alpha(codes: Floats) -> Estimate:
    """For nominal classes. Each row counts by its number of answers."""
    counts, times = np.unique(_counts(codes), axis=0, return_counts=True)
    return _coefficient(times, 1 - _agreeing(counts), counts, counts, 1)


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


def _coefficient(times: Ints, disagreement: Floats, first: Ints, second: Ints, itself: int) -> Estimate:
    """A chance-corrected coefficient of agreement, with its bootstrap interval.

    Each argument has an entry for each distinct row: how many `times` it occurs, its `disagreement`, and its counts of
    each class on the `first` and `second` side of a pair. `itself` is 1 if both sides are the same answers (as for
    alpha), so that an answer is not paired with itself.
    """

    def value(weights: Floats, disagreement: Floats, first: Floats, second: Floats) -> Floats:
        ones, others, answers = weights @ first, weights @ second, weights @ first.sum(axis=1)
        expected = (answers**2 - (ones * others).sum(axis=-1)) / (answers * (answers - itself))
        return 1 - weights @ (disagreement * first.sum(axis=1)) / answers / np.maximum(expected, 1e-12)

    if first.shape[1] < 2:
        return UNDEFINED
    found, rng, ends = float(value(1.0 * times, disagreement, 1.0 * first, 1.0 * second)), np.random.default_rng(0), []
    # Add a pseudo-row, which disagrees for the low end and agrees for the high end. Without it, perfect agreement would
    # give an interval of no width.
    extra = np.full(first.shape[1], (1 + itself) / first.shape[1])
    weights = rng.gamma(np.append(times, EXTRA_ROW), size=(DRAWS, len(times) + 1))
    for disagrees, quantile in ((1, 0.025), (0, 0.975)):
        drawn = value(
            weights, np.append(disagreement, disagrees), np.vstack([first, extra]), np.vstack([second, extra])
        )
        ends.append(float(np.quantile(drawn, quantile).clip(-1, 1)))
    return Estimate(found, min(found, ends[0]), max(found, ends[1]))
