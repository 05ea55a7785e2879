"""The classes' shares of a table, from the model's predictions and the check rows.

The predictions split the unknown rows into parts whose sizes are exact, and the check rows say how much of each part
truly is each class: the stratified form of prediction-powered inference (Fisch and others, 2024).
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import Z

Flags = NDArray[np.bool_]
# What the model's own probabilities are worth in each part, counted in check rows.
PRIOR_ROWS = 20
# The powers that may sharpen or soften the probabilities, and the spread of their logarithm before any check row.
POWERS, POWER_SPREAD = np.geomspace(0.25, 8, 31), 0.7
# With this many check rows of a class, its probabilities move halfway to the frequency that they show.
SHIFT_ROWS = 5
# The interval's prior counts: of hits at the low end, and of misses at the high end. Jeffreys' prior has a half for
# both, but then one lucky row of a rare class lifts the low end too far.
LOW, HIGH = 0.2, 0.5


def tempered(probabilities: Floats, power: float) -> Floats:
    raised = np.maximum(probabilities.astype(float), 1e-9) ** power
    return raised / raised.sum(axis=1, keepdims=True)


def fitted_power(probabilities: Floats, truth: Ints) -> float:
    """Temperature scaling: the power of the probabilities that best fits the check rows' true classes."""
    rows, floor = np.arange(len(truth)), 0.01 / probabilities.shape[1]
    # A class that the model gives no chance says nothing about its temperature.
    fits = [np.log(tempered(probabilities, power)[rows, truth] + floor).sum() for power in POWERS]
    return float(POWERS[np.argmax(fits - (np.log(POWERS) / POWER_SPREAD) ** 2 / 2)])


def fitted_factors(probabilities: Floats, truth: Ints) -> Floats:
    """A factor for each class's probability, so that the check rows' expected class counts match the real ones."""
    seen, factors = np.bincount(truth, minlength=probabilities.shape[1]), np.ones(probabilities.shape[1])
    for _ in range(30):
        factors *= (seen + SHIFT_ROWS) / (shifted(probabilities, factors).sum(axis=0) + SHIFT_ROWS * factors)
    return factors


def shifted(probabilities: Floats, factors: Floats) -> Floats:
    return probabilities * factors / (probabilities @ factors)[:, None]


def expected_counts(probabilities: Floats, parts: Ints, weights: Floats, check_parts: Ints, truth: Ints) -> Floats:
    """How many of some rows have each column's class. Each row is in one part, and counts by its weight.

    In each part, the mean of its rows' probabilities is a Dirichlet prior, to which its check rows are added.

    >>> ones, zeros = np.ones(100, int), np.zeros(100, int)
    >>> expected_counts(np.tile([0.9, 0.1], (100, 1)), zeros, ones, zeros[:20], ones[:20]).round()
    array([45., 55.])
    """
    shape = (max(parts.max(initial=0), check_parts.max(initial=0)) + 1, probabilities.shape[1])
    sums, seen = np.zeros(shape), np.zeros(shape)
    np.add.at(sums, parts, weights[:, None] * probabilities)
    np.add.at(seen, (check_parts, truth), 1)
    sizes = sums.sum(axis=1, keepdims=True)
    return ((PRIOR_ROWS * sums + sizes * seen) / (PRIOR_ROWS + seen.sum(axis=1, keepdims=True))).sum(axis=0)


def count_interval(called: Flags, weights: Floats, checks_called: Flags, checks_true: Flags) -> tuple[float, float]:
    """A 95% interval for how many rows have a class. It uses which rows are `called` that, not the probabilities."""
    sizes = np.bincount(called, weights, minlength=2)
    checks, hits = np.bincount(checks_called, minlength=2), np.bincount(checks_called[checks_true], minlength=2)
    # In a part with no check row, assume that the predictions are right.
    rates = np.where(checks > 0, hits / np.maximum(checks, 1), [0, 1])
    low = np.where(hits > 0, betaincinv(hits + LOW, checks - hits + 1 - LOW, 0.025), 0)
    high = np.where(hits < checks, betaincinv(hits + 1 - HIGH, checks - hits + HIGH, 0.975), 1)
    # Add the sampling variance of a finite number of rows, and combine the parts as Zou and Donner (2008) do.
    down, up = (np.sqrt(((sizes * (end - rates)) ** 2 + Z**2 * sizes * end * (1 - end)).sum()) for end in (low, high))
    return float(sizes @ rates - down), float(sizes @ rates + up)
