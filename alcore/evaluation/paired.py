"""Means and paired differences, with 95% t intervals."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# scipy.stats' t-test is about 25 times slower than using these directly, and gives NaN for equal results.
from scipy.special import stdtr, stdtrit

from alcore.arrays import Floats


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Interval":
        return Interval(self.value, max(self.low, least), min(self.high, most)) if np.isfinite(self.low) else self

    def text(self, style: str = ".1f", scale: float = 1) -> str:
        value, low, high = (format(scale * number, style) for number in self)
        return f"{value} ({low} to {high})" if np.isfinite(self.low) else value


def half_width(samples: Floats) -> Floats:
    """Half the width of the 95% interval of the mean along the first axis. It is infinite for a single sample."""
    count = len(samples)
    if count < 2:
        return np.full(samples.shape[1:], np.inf)
    return stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count)


def mean_interval(samples: ArrayLike) -> Interval:
    """
    >>> mean_interval([1, 2, 3]).text()
    '2.0 (-0.5 to 4.5)'
    """
    values = np.asarray(samples, dtype=float)
    mean, half = float(values.mean()), float(half_width(values))
    return Interval(mean, mean - half, mean + half)


def outcome(ours: Floats, theirs: Floats) -> Literal["win", "tie", "loss"]:
    """A two-sided paired t-test at 5%, where higher is better."""
    difference = mean_interval(ours - theirs)
    return "win" if difference.low > 1e-12 else "loss" if difference.high < -1e-12 else "tie"


def p_value(differences: Floats) -> float:
    """The two-sided p-value of a paired t-test on these differences."""
    if len(differences) < 2 or abs(differences.mean()) <= 1e-12:
        return 1.0
    error = max(float(differences.std(ddof=1)), 1e-300) / np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def holm(p_values: Floats) -> NDArray[np.bool_]:
    """Which p-values are significant at an overall level of 5%, by Holm's (1979) correction for multiple tests.

    >>> holm(np.array([0.04, 0.01, 0.03])).tolist()
    [False, True, False]
    """
    order = np.argsort(p_values, kind="stable")
    passed = np.logical_and.accumulate(p_values[order] <= 0.05 / np.arange(len(order), 0, -1))
    return passed[np.argsort(order)]
