"""Means and paired differences, with 95% t intervals."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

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
    """Along the first axis. One sample says nothing of the spread, so its interval is endless."""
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
