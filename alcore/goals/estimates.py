"""How right the model is, and whether to carry on. Accuracy comes only from rows that it never learned from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from alcore.arrays import Floats, Ints
from alcore.models.base import fit
from alcore.view import View

STABLE_KAPPA, STABLE_GAP = 0.99, 10
# A flat curve is believed only with this many models and check rows behind it.
FLAT_MODELS, FLAT_CHECKS = 60, 20
# Fewer check rows of a class than this say little about it.
RARE = 5
# Many labels lose little by leaving a larger part of them out, and each fit costs more.
FOLDS, FEW_FOLDS, MANY_LABELS = 10, 4, 500


@dataclass(frozen=True)
class Accuracy:
    value: float
    low: float
    high: float
    # How many rows it was measured on.
    rows: int


class Verdict(NamedTuple):
    state: Literal["reached", "still improving", "levelled off"]
    # More check rows that would put the target outside the interval, if they go as those so far have.
    # 0 when it is outside already; None when there is no target, or too few rows are left.
    checks_needed: int | None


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


def kappa(one: Ints, other: Ints) -> float:
    """Cohen's agreement beyond chance. It is 0 while either predicts a single class."""
    if not len(one) or one.min() == one.max() or other.min() == other.max():
        return 0.0
    size = int(max(one.max(), other.max())) + 1
    chance = np.bincount(one, minlength=size) @ np.bincount(other, minlength=size) / len(one) ** 2
    return float(((one == other).mean() - chance) / (1 - chance))


def has_levelled_off(predictions: Ints, curve: Floats, checks: int) -> bool:
    """`predictions` has a row for each model. Either they have stopped changing, or the curve has stopped rising."""
    if len(predictions) <= 3 * STABLE_GAP or predictions[-1].min() == predictions[-1].max():
        return False
    recent = predictions[::-STABLE_GAP][:4]
    if np.mean([kappa(recent[i], recent[i + 1]) for i in range(3)]) >= STABLE_KAPPA:
        return True
    third = len(curve) // 3
    enough = len(curve) >= FLAT_MODELS and checks >= FLAT_CHECKS
    return enough and curve[-third:].mean() <= curve[-2 * third : -third].mean()


def advise(accuracy: Accuracy, target: float | None, levelled: bool, checks_left: int) -> Verdict:
    if target is not None and accuracy.low >= target:
        return Verdict("reached", 0)
    needed = None
    if target is not None:
        rows = accuracy.rows + np.arange(checks_left + 1)
        low, high = interval(accuracy.value * rows, rows)
        settled = (low >= target) | (high < target)
        needed = int(settled.argmax()) if settled.any() else None
    return Verdict("levelled off" if levelled else "still improving", needed)


def held_out_belief(view: View) -> tuple[Floats, Ints]:
    """For each labelled row, from a model that was not shown it: its label's probability, and the likeliest class."""
    belief, likeliest = np.full(len(view.labels), np.nan), view.labels.copy()
    folds = np.argsort(np.argsort(view.labels, kind="stable")) % (
        FOLDS if len(view.labels) <= MANY_LABELS else FEW_FOLDS
    )
    for fold in np.unique(folds):
        hidden = folds == fold
        model = fit(view.trainer, view.pool.inputs[view.labelled[~hidden]], view.labels[~hidden], view.pool.seed)
        if model is not None:
            probabilities = model.probabilities(view.pool.inputs[view.labelled[hidden]])
            given = view.labels[hidden, None] == model.classes
            # The only row of its class gives the model nothing to doubt it with.
            belief[hidden] = np.where(given.any(axis=1), (probabilities * given).sum(axis=1), np.nan)
            likeliest[hidden] = model.classes[probabilities.argmax(axis=1)]
    return belief, likeliest
