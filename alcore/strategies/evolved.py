"""`evolved`: a small scorer tuned by evolution, on features that suit any table, model or number of classes.

A row's score is a weighted sum of its ROW_FEATURES. The weights are in turn a linear function of the SITUATION, which
describes the whole run.
"""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats
from alcore.strategies.base import Memory, Strategy
from alcore.strategies.dqn_paper import Weights
from alcore.strategies.reasons import DOUBT, LIKE_LABELLED, TELLING, TYPICAL, Traits, deciding
from alcore.view import View

ROW_FEATURES: dict[str, Traits] = {
    "gap between its two likeliest classes": DOUBT,
    "how much commoner the likeliest is than the runner-up among the labels": (
        "leans to few labels",
        "leans to many labels",
    ),
    "the same among the predictions": ("leans to rare guess", "leans to common guess"),
    "mean similarity to the labelled rows": LIKE_LABELLED,
    "similarity to the nearest labelled row": LIKE_LABELLED,
    "distance from the table's centre": TYPICAL[::-1],
    "how little the labels say about its direction": LIKE_LABELLED[::-1],
    "how much its label would say about the other uncertain rows": TELLING,
}
SITUATION = ("constant", "labels", "mean gap", "fit to the labels", "features", "candidates", "classes")
SHAPES = {"advantage": (len(ROW_FEATURES), len(SITUATION))}
# Similarities use the newest labels only, which bounds the cost of a step.
RECENT = 300


def describe(view: View) -> tuple[Floats, Floats]:
    """The situation, and a column of features for each candidate. All are scaled to about -1 to 1."""
    probabilities, model, pool = view.probabilities, view.fitted, view.pool
    count, classes = probabilities.shape
    places, order = np.arange(count), probabilities.argsort(axis=1)
    first, second = order[:, -1], order[:, -2]
    top, runner_up = probabilities[places, first], probabilities[places, second]
    gap = np.log((top + 0.01) / (runner_up + 0.01))
    labelled_frequencies = np.bincount(model.classes.searchsorted(view.labels), minlength=classes) / len(view.labels)
    predicted_frequencies = np.bincount(first, minlength=classes) / count

    recent, recent_labels = view.labelled[-RECENT:], model.classes.searchsorted(view.labels[-RECENT:])
    fitted = view.probabilities_of(recent)[np.arange(len(recent)), recent_labels]
    rows, known = pool.sketch[view.candidates], pool.sketch[recent]
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    similarity = (known / np.sqrt(np.einsum("ij,ij->i", known, known))[:, None]) @ rows.T / lengths

    # A linear model's posterior covariance, and the variance that a label would take from the other rows.
    doubt = (top * runner_up + 1e-4).astype(np.float32)
    precision = (known.T * (fitted * (1 - fitted))) @ known + np.eye(rows.shape[1])
    pulled = rows @ np.linalg.inv(precision).astype(np.float32)
    variance = np.einsum("ij,ij->i", pulled, rows)
    relief = np.einsum("ij,ij->i", pulled @ ((rows.T * doubt) @ rows), pulled) / (1 + doubt * variance)

    features = np.empty((len(ROW_FEATURES), count))
    features[0] = gap / (gap.sum() / count + 1e-9)
    features[1] = 3 * (labelled_frequencies[first] - labelled_frequencies[second])
    features[2] = 3 * (predicted_frequencies[first] - predicted_frequencies[second])
    features[3], features[4] = similarity.sum(axis=0), similarity.max(axis=0)
    features[5:] = np.log(np.maximum([lengths, variance / lengths**2, relief], 1e-12))
    relative = features[3:] - features[3:].sum(axis=1, keepdims=True) / count
    spread = np.sqrt(np.einsum("ij,ij->i", relative, relative) / count) + 1e-6
    # Squash extreme values, so that the outliers of a big pool stay within the range seen in training.
    features[3:] = 2 * np.tanh(relative / (2 * spread[:, None]))
    situation = [
        1.0,
        np.log(min(len(view.labels), 100) / 12),
        4 * (top - runner_up).sum() / count - 2,
        8 * fitted.sum() / len(fitted) - 6.5,
        np.log(min(pool.features.shape[1], 300) / 16),
        np.log(min(max(count, 50), 600) / 90) / 2,
        np.log(min(classes, 12) / 2),
    ]
    return np.clip(situation, -2, 2), features


@dataclass(frozen=True)
class Evolved(Strategy):
    weights: Weights

    def scores(self, view: View, memory: Memory) -> Floats:
        situation, features = describe(view)
        return self.weights["advantage"] @ situation @ features

    def reasons(self, view: View, row: int) -> list[str]:
        situation, features = describe(view)
        slopes, best = self.weights["advantage"] @ situation, int(view.candidates.searchsorted(row))
        return deciding(lambda rows: rows @ slopes, features.T, best, list(ROW_FEATURES.values()))
