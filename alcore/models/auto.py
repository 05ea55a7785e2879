"""The default model: linear, kernel and tree models, blended by how well each predicts labels it was not shown."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from alcore.arrays import Floats, Ints, softmax
from alcore.models.base import Predictor
from alcore.models.kernel import by_class_spread, by_importance, kernel_ridge
from alcore.models.linear import logistic
from alcore.models.trees import forest

# The weights before there is any evidence. A straight boundary is the safest guess on a few labels.
PRIOR = {"linear": 0.4, "trees": 0.2, "kernel": 0.2, "discriminant kernel": 0.2}
TREES, FOLDS = 60, 5
# How strongly the held-out Brier score moves the weights.
EVIDENCE = 2.0
# A few labels cannot estimate the class spread of more features than this.
MAX_WHITENED = 100
LEAST_WEIGHT = 0.03
MAX_JUDGED = 400


@dataclass(frozen=True)
class Blend:
    members: dict[str, Predictor]
    weights: dict[str, float]

    def __call__(self, features: Floats) -> Floats:
        return np.sum([weight * self.members[name](features) for name, weight in self.weights.items()], axis=0)


def blend(features: Floats, targets: Ints, classes: int, seed: int) -> Blend:
    stop = _last_review(len(targets))
    judged = slice(max(0, stop - MAX_JUDGED), stop)
    rows = features[judged].astype(np.float32)
    # Renumbering keeps the cached verdict valid when a later label brings a new class.
    renumbered = np.unique(targets[judged], return_inverse=True)[1]
    evidence = dict(_evidence(rows.tobytes(), tuple(renumbered.tolist()), seed))
    members = _members(features, targets, classes, seed, TREES)
    weights = softmax(np.array([np.log(PRIOR[name]) + evidence.get(name, 0.0) for name in members]))
    weights[weights < LEAST_WEIGHT] = 0
    kept = {name: float(weight / weights.sum()) for name, weight in zip(members, weights, strict=True) if weight}
    return Blend(members, kept)


def _members(features: Floats, targets: Ints, classes: int, seed: int, trees: int) -> dict[str, Predictor]:
    grown = forest(features, targets, classes, seed, trees)
    members: dict[str, Predictor] = {
        "linear": logistic(features, targets, classes, seed),
        "trees": grown,
        "kernel": kernel_ridge(features, targets, classes, by_importance(grown.importances)),
    }
    if features.shape[1] <= MAX_WHITENED:
        stretch = by_class_spread(features, targets, classes)
        members["discriminant kernel"] = kernel_ridge(features, targets, classes, stretch)
    return members


def _last_review(labels: int) -> int:
    """Cross-validation costs five fits, so it is redone only when the labels have grown by a fifth.

    >>> [_last_review(labels) for labels in (9, 10, 14, 100)]
    [0, 10, 10, 87]
    """
    review, following = 0, 10
    while following <= labels:
        review, following = following, following + max(5, following // 5)
    return review


@lru_cache(maxsize=16)
def _evidence(rows: bytes, labels: tuple[int, ...], seed: int) -> tuple[tuple[str, float], ...]:
    """Each member's held-out Brier score, as a change to the logarithm of its weight."""
    if not labels:
        return ()
    features, targets = np.frombuffer(rows, np.float32).reshape(len(labels), -1), np.array(labels)
    folds = np.argsort(np.argsort(targets, kind="stable")) % FOLDS
    losses: dict[str, float] = {}
    for fold in range(FOLDS):
        classes, taught = np.unique(targets[folds != fold], return_inverse=True)
        hidden = (folds == fold) & np.isin(targets, classes)
        if len(classes) < 2 or not hidden.any():
            continue
        wanted = targets[hidden, None] == classes
        for name, member in _members(features[folds != fold], taught, len(classes), seed, TREES // 2).items():
            losses[name] = losses.get(name, 0.0) + float(((member(features[hidden]) - wanted) ** 2).sum())
    return tuple((name, -EVIDENCE * loss / len(labels) ** 0.5) for name, loss in losses.items())
