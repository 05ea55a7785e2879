"""What a fitted classifier looks like to the rest of the program."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Ints

# Rows of features -> one column of probabilities for each class. Never a closure, which users could not pickle.
Predictor = Callable[[Floats], Floats]
# (features, targets 0..k-1, k, seed) -> predictor. The same arguments always give the same predictor.
Estimator = Callable[[Floats, Ints, int, int], Predictor]
CHUNK_ROWS = 10_000


@dataclass(frozen=True)
class Model:
    """A classifier fitted on two classes or more. Column j of its probabilities is `classes[j]`."""

    classes: Ints
    probabilities: Predictor

    def decide(self, probabilities: Floats) -> tuple[Ints, Floats]:
        """Each row's label, and the probability that it is right."""
        return self.classes[probabilities.argmax(axis=1)], probabilities.max(axis=1)

    def probability_of(self, probabilities: Floats, labels: Ints) -> Floats:
        """The probability that each row's given label is right."""
        return (probabilities * (labels[:, None] == self.classes)).sum(axis=1)

    def predict(self, features: Floats) -> Ints:
        return self.decide(self.probabilities(features))[0]

    def guess(self, features: Floats) -> tuple[Ints, Floats]:
        """Like `decide`, but from features, and in chunks so that a large table fits in memory."""
        labels, confidence = zip(*map(self.decide, self._in_chunks(features)), strict=True)
        return np.concatenate(labels), np.concatenate(confidence)

    def class_probabilities(self, features: Floats, label: int) -> Floats:
        """Each row's probability of one of `classes`."""
        return np.concatenate([chunk[:, self.classes.searchsorted(label)] for chunk in self._in_chunks(features)])

    def all_probabilities(self, features: Floats) -> Floats:
        return np.concatenate(list(self._in_chunks(features)))

    def _in_chunks(self, features: Floats) -> Iterator[Floats]:
        if not isinstance(features, np.ndarray):
            yield self.probabilities(features)  # Slicing a sparse matrix costs more than predicting it.
            return
        for top in range(0, len(features), CHUNK_ROWS):
            yield self.probabilities(features[top : top + CHUNK_ROWS])


class InformedEstimator:
    """Knows more than the labels, such as the classes' names, and so may predict classes that have no label yet."""

    def fit(self, features: Floats, labels: Ints, seed: int) -> Model | None:
        raise NotImplementedError


def fit(estimator: Estimator | InformedEstimator, features: Floats, labels: Ints, seed: int) -> Model | None:
    """None until two classes are known."""
    if isinstance(estimator, InformedEstimator):
        return estimator.fit(features, labels, seed)
    classes = np.bincount(labels).nonzero()[0]
    if len(classes) < 2:
        return None
    return Model(classes, estimator(features, classes.searchsorted(labels), len(classes), seed))
