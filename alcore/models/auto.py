"""The default model: linear, kernel and tree models, blended by how well each predicts labels it was not shown."""

from collections.abc import Collection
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
# The discriminant kernel is left out beyond this many features, since few labels cannot estimate their covariance.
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
    stop = last_review(len(targets))
    judged = slice(max(0, stop - MAX_JUDGED), stop)
    rows = features[judged].astype(np.float32)
    # Renumber the classes, so that the cached scores stay valid when a later label brings a new class.
    renumbered = np.unique(targets[judged], return_inverse=True)[1]
    evidence = dict(_evidence(rows.tobytes(), tuple(renumbered.tolist()), seed))
    weights = weigh(priors(features.shape[1]), evidence)
    return Blend(members(features, targets, classes, seed, TREES, set(weights)), weights)


def priors(width: int) -> dict[str, float]:
    return {name: prior for name, prior in PRIOR.items() if name != "discriminant kernel" or width <= MAX_WHITENED}


def weigh(priors: dict[str, float], evidence: dict[str, float]) -> dict[str, float]:
    """The members' weights. Those under LEAST_WEIGHT are dropped, so that they need not be fitted."""
    weights = softmax(np.array([np.log(prior) + evidence.get(name, 0.0) for name, prior in priors.items()]))
    weights[weights < LEAST_WEIGHT] = 0
    return {name: float(weight / weights.sum()) for name, weight in zip(priors, weights, strict=True) if weight}


def members(
    features: Floats, targets: Ints, classes: int, seed: int, trees: int, wanted: Collection[str]
) -> dict[str, Predictor]:
    fitted: dict[str, Predictor] = {}
    if "linear" in wanted:
        fitted["linear"] = logistic(features, targets, classes, seed)
    if "trees" in wanted or "kernel" in wanted:
        fitted["trees"] = grown = forest(features, targets, classes, seed, trees)
    if "kernel" in wanted:
        fitted["kernel"] = kernel_ridge(features, targets, classes, by_importance(grown.importances))
    if "discriminant kernel" in wanted:
        stretch = by_class_spread(features, targets, classes)
        fitted["discriminant kernel"] = kernel_ridge(features, targets, classes, stretch)
    return fitted


def last_review(labels: int) -> int:
    """How many labels there were at the last cross-validation. It is slow, so it waits until they grow by a fifth.

    >>> [last_review(labels) for labels in (9, 10, 14, 100)]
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
        fitted = members(features[folds != fold], taught, len(classes), seed, TREES // 2, priors(features.shape[1]))
        for name, member in fitted.items():
            losses[name] = losses.get(name, 0.0) + float(((member(features[hidden]) - wanted) ** 2).sum())
    return tuple((name, -EVIDENCE * loss / len(labels) ** 0.5) for name, loss in losses.items())
