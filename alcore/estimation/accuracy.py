"""Estimates the model's accuracy from check rows: random rows that it never learned from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, expit, log_expit, logit

from alcore.arrays import Floats, Ints

# Fewer check rows of a class than this say little about it.
RARE = 5
Z = 1.96
# The prior, tuned on the training corpus. The log odds of the accuracy are centred on those of the mean confidence,
# plus SHIFT. It has Student's t tails, so that a few check rows can overrule a badly calibrated model.
SHIFT, SCALE, FREEDOM = 0.2, 0.9, 4
SLOPE, SLOPE_SCALE = 1.1, 0.5
LEVELS, SLOPES = np.arange(-7, 8, 0.05), np.arange(-0.4, 3.1, 0.2)
# Confidences are clipped at SUREST. Their log odds are rounded to STEP, so the cost does not grow with the rows.
SUREST, STEP = 0.995, 0.25
# Widens the interval at each end, to allow for errors that the two-parameter model cannot describe.
MARGIN = 0.004
# In a small table, the model is surer of the remaining rows than of the check rows, so those may not represent them.
# The low end falls by up to this much for each unit of log odds between the two, at 20 check rows.
DRIFT = 0.15


@dataclass(frozen=True)
class Accuracy:
    value: float
    low: float
    high: float
    # How many rows it was measured on.
    rows: int


def interval(right: ArrayLike, rows: ArrayLike) -> tuple[Floats, Floats]:
    """Clopper and Pearson's exact 95% interval, which holds however few the rows."""
    right, rows = np.asarray(right, dtype=float), np.asarray(rows, dtype=float)
    wrong = rows - right
    low = np.where(right > 0, betaincinv(np.maximum(right, 1e-9), wrong + 1, 0.025), 0.0)
    return low, np.where(wrong > 0, betaincinv(right + 1, np.maximum(wrong, 1e-9), 0.975), 1.0)


def measure(truth: Ints, predictions: Ints) -> Accuracy | None:
    """
    >>> found = measure(np.zeros(20), np.arange(20) < 2)
    >>> found.value, round(found.low, 3), round(found.high, 3)
    (0.9, 0.683, 0.988)
    """
    if not len(truth):
        return None
    right = int((truth == predictions).sum())
    low, high = interval(right, len(truth))
    return Accuracy(right / len(truth), float(low), float(high), len(truth))


def calibrated(right: NDArray[np.bool_], confidence: Floats, sample: Floats, rows: int) -> Accuracy:
    """Estimates the accuracy on a group of `rows` rows, from the model's confidence in a `sample` of them.

    The check rows, with whether each was `right` and its `confidence`, calibrate the confidences. The result is the
    posterior of P(right) = sigmoid(level + slope * logit(confidence)), computed on a grid and averaged over the sample.
    """
    odds = np.round(logit(np.clip(np.r_[confidence, sample], 1 - SUREST, SUREST)) / STEP) * STEP
    steps, step = np.unique(odds, return_inverse=True)
    checked, shares = step[: len(right)], np.bincount(step[len(right) :], minlength=len(steps)) / len(sample)
    level, slope = (grid.ravel() for grid in np.meshgrid(LEVELS, SLOPES))
    score = level[:, None] + slope[:, None] * (steps - shares @ steps)
    chance = expit(score)
    mean = chance @ shares

    surprise = (logit(mean) - logit(np.clip(sample.mean(), 0.01, 0.99)) - SHIFT) / SCALE
    log_posterior = -(FREEDOM + 1) / 2 * np.log1p(surprise**2 / FREEDOM) - ((slope - SLOPE) / SLOPE_SCALE) ** 2 / 2
    log_posterior += log_expit(score) @ np.bincount(checked, minlength=len(steps))
    log_posterior -= score @ np.bincount(checked[~right], minlength=len(steps))
    weights = np.exp(log_posterior - log_posterior.max())
    weights /= weights.sum()

    value, order = float(weights @ mean), np.argsort(mean)
    ends = mean[order][weights[order].cumsum().searchsorted([0.025, 0.975])]
    # Add the sampling variance of a finite number of rows, and of seeing only a sample of them.
    squares = chance**2 @ shares
    luck = weights @ ((mean - squares) / rows + (squares - mean**2) * max(0, 1 / len(sample) - 1 / rows))
    drift = DRIFT * max(0, shares @ steps - steps[checked].mean()) * (20 / len(right)) ** 0.5
    down, up = np.sqrt((ends - value) ** 2 + Z**2 * luck + [drift**2, 0]) + MARGIN
    # An underconfident model must not pull the high end below that of the check rows alone (Jeffreys' bound).
    high = max(value + up, betaincinv(right.sum() + 0.5, (~right).sum() + 0.5, 0.975))
    return Accuracy(value, max(0.0, float(value - down)), min(1.0, float(high)), len(right))
