"""How good a model is on rows whose classes are known."""

from collections.abc import Callable

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.base import Model

# A metric maps (true class ids, the model's class ids, its probabilities) to a score from 0 to 1. These are written
# here because scikit-learn's take longer than a whole simulated step.
Metric = Callable[[Ints, Ints, Floats], float]


def accuracy(truth: Ints, classes: Ints, probabilities: Floats) -> float:
    return int(np.count_nonzero(classes[probabilities.argmax(axis=1)] == truth)) / len(truth)


def _counts(truth: Ints, classes: Ints, probabilities: Floats) -> tuple[Ints, Ints, Ints]:
    """For each class: the rows predicted correctly, the rows that have it, and the rows predicted to have it."""
    guesses = classes[probabilities.argmax(axis=1)]
    size = int(max(truth.max(), classes.max())) + 1
    right, actual, called = (np.bincount(ids, minlength=size) for ids in (truth[guesses == truth], truth, guesses))
    return right, actual, called


def balanced_accuracy(truth: Ints, classes: Ints, probabilities: Floats) -> float:
    right, actual, _ = _counts(truth, classes, probabilities)
    return float((right[actual > 0] / actual[actual > 0]).mean())


def macro_f1(truth: Ints, classes: Ints, probabilities: Floats) -> float:
    right, actual, called = _counts(truth, classes, probabilities)
    present = actual + called > 0
    return float((2 * right[present] / (actual + called)[present]).mean())


def auc(truth: Ints, classes: Ints, probabilities: Floats) -> float:
    """One against the rest, averaged over the classes. A class that the model has not met scores a half."""
    areas = []
    for label in np.unique(truth):
        inside = truth == label
        if label not in classes or inside.all():
            areas.append(0.5)
            continue
        scores = probabilities[:, classes.searchsorted(label)]
        rest = np.sort(scores[~inside])
        beaten = rest.searchsorted(scores[inside], "left") + rest.searchsorted(scores[inside], "right")
        areas.append(beaten.mean() / (2 * len(rest)))
    return float(np.mean(areas))


METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "balanced-accuracy": balanced_accuracy,
    "macro-f1": macro_f1,
    "auc": auc,
}


def grade(model: Model, features: Floats, truth: Ints, metric: Metric = accuracy) -> float:
    return metric(truth, model.classes, model.probabilities(features))
