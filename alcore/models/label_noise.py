"""Tells wrong labels from the model's own mistakes.

On the rows that the model is surest of, a label that disagrees with it is assumed to be a slip, that is, a wrong label.
Those rows show how common slips are, and which classes get confused (the anchor points of Patrini and others, 2017).
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, gammaln, logit

from alcore.arrays import Floats, Ints

ANCHORS = 0.3
# The prior: one label in this many is a slip.
USUAL = 20
# Candidate strengths of the prior that a class's slips are spread evenly over the other classes.
EVENNESS = (0.3, 1, 3, 10, 30, 100, 1e6)
# The model's own mistakes are uneven too, so an uneven spread is accepted only if it gains DOUBT in log likelihood,
# plus DOUBT_A_SLIP for each slip.
DOUBT, DOUBT_A_SLIP = 2, 0.2
# Training on wrong labels makes the model underconfident, so its log odds are multiplied by this.
SHARPNESS = 1.8
FLOOR = 1e-6


def label_quality(probabilities: Floats, labels: Ints) -> Floats:
    """The probability that each label is right. `labels` are column numbers in the held-out `probabilities`.

    >>> sure = np.repeat([[0.99, 0.01], [0.01, 0.99]], 50, axis=0)
    >>> label_quality(sure, np.r_[1, np.zeros(49, int), np.ones(50, int)])[:2].round().tolist()
    [0.0, 1.0]
    """
    rows, size = probabilities.shape
    if size < 2 or not probabilities.any():
        return np.ones(rows)
    guesses, top = probabilities.argmax(axis=1), np.partition(probabilities, -2, axis=1)[:, -2:]
    margin = top[:, 1] - top[:, 0]
    surest = margin >= np.quantile(margin, 1 - ANCHORS)
    rate = ((guesses != labels)[surest].sum() + 1) / (surest.sum() + USUAL)

    own, others = probabilities[np.arange(rows), labels].astype(float), np.maximum(probabilities, FLOOR) ** SHARPNESS
    others[np.arange(rows), labels] = 0
    slips = _slips(guesses, margin, labels, size).T.astype(np.float32)[labels]
    # How often a row of the classes that the model prefers gets this label by mistake.
    ease = (others * slips).sum(axis=1) / others.sum(axis=1)
    odds = SHARPNESS * logit(np.clip(own, FLOOR, 1 - FLOOR)) - np.log(ease)
    shift = brentq(lambda shift: expit(-odds - shift).mean() - rate, -99, 99)
    # A label whose class the model never saw, such as the only one of its class, gets a quality of 0.
    return expit(odds + shift) * (own > 0)


def _slips(guesses: Ints, margin: Floats, labels: Ints, size: int) -> Floats:
    """For each true class (down), the share of its slips that go to each label (across)."""
    order = np.lexsort((-margin, guesses))
    place = np.argsort(order) - guesses[order].searchsorted(guesses)
    anchors = (place < ANCHORS * np.bincount(guesses)[guesses]) & (margin >= np.quantile(margin, ANCHORS))
    slipped, counts = anchors & (guesses != labels), np.zeros((size, size))
    np.add.at(counts, (guesses[slipped], labels[slipped]), 1)

    def evidence(even: float) -> float:
        each = even / (size - 1)
        fit = (gammaln(counts + each) - gammaln(each)).sum() + (gammaln(even) - gammaln(even + counts.sum(1))).sum()
        return float(fit) + (DOUBT + DOUBT_A_SLIP * counts.sum()) * (even == EVENNESS[-1])

    even = max(EVENNESS, key=evidence)
    return (counts + even / (size - 1)) / (counts.sum(axis=1, keepdims=True) + even)
