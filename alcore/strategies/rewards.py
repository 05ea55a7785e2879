"""Rewards: how useful an answer was to an ensemble, from 0 to 1. The answer is the last label of the view `after`."""

import math
from collections.abc import Callable

import numpy as np

from alcore.arrays import entropy
from alcore.view import View

Reward = Callable[[View, View], float]


def weighted_accuracy(before: View, after: View) -> float:
    """Importance-weighted accuracy (Hsu and Lin, 2015). It is measured on training rows, so users never see it."""
    right = after.fitted.predict(after.pool.inputs[after.labelled]) == after.labels
    return float(right @ after.importance / after.importance.sum())


def entropy_gain(before: View, after: View) -> float:
    """The rise in how evenly the candidates' predictions split (after Baram, El-Yaniv and Luz, 2004)."""
    return (math.exp(_evenness(after)) - math.exp(_evenness(before)) + math.e - 1) / (2 * math.e - 2)


def _evenness(view: View) -> float:
    if not len(view.candidates):
        return 0.0
    counts = np.bincount(view.probabilities.argmax(axis=1))
    return float(entropy(counts / counts.sum())) / math.log(len(view.fitted.classes))


def surprise(before: View, after: View) -> float:
    """How unlikely the model thought the answer, before it learned from it."""
    row = after.labelled[-1:]
    # The row may no longer be a candidate if its answer came after others.
    places = np.flatnonzero(before.candidates == row)
    probabilities = before.probabilities[places[0]] if len(places) else before.probabilities_of(row)[0]
    return float(np.clip(1 - probabilities[before.fitted.classes == after.labels[-1]].sum(), 0, 1))


def found(before: View, after: View) -> float:
    """Whether the row was one of those that are being looked for."""
    return float(after.labels[-1] == after.wanted)


def nothing(before: View, after: View) -> float:
    """No reward at all: the control condition, which shows whether another reward helps."""
    return 0.0


REWARDS: dict[str, Reward] = {
    "surprise": surprise,
    "accuracy": weighted_accuracy,
    "entropy": entropy_gain,
    "found": found,
    "none": nothing,
}
