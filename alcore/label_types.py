"""How labels are stored, fitted and checked, for rows with one class and for rows with several.

A label is a single integer in both cases, so most of the code need not know which it has.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.label_noise import label_quality
from alcore.models.multilabel import SAMPLE_ROWS, MultiLabelEstimator, classes_in
from alcore.models.text import informed

# After this many labels, a class that is in none of them, or in all of them, gets no more turns.
PATIENCE = 100


class LabelType:
    """One class a row. A label is the class's id."""

    several = False

    def label(self, classes: Sequence[int]) -> int:
        return classes[0]

    def classes(self, label: int) -> list[int]:
        return [label]

    def has(self, labels: Ints, one: int) -> NDArray[np.bool_]:
        return np.equal(labels, one)

    def seen(self, labels: Ints) -> Ints:
        """The classes in any of these labels."""
        return np.unique(labels)

    def variety(self, labels: Ints) -> int:
        """How many classes have been seen. It is below 2 if all labels are the same, when no model can be fitted."""
        return int(np.count_nonzero(np.bincount(labels)))

    def keeping(self, labels: Ints, guesses: Ints, classes: Sequence[int]) -> Ints:
        """The guesses, changed so that no label loses one of these classes."""
        return np.where(np.isin(labels, classes), labels, guesses)

    def merged(self, label: int, merged_into: Mapping[int, int]) -> int:
        return self.label([merged_into.get(one, one) for one in self.classes(label)])

    def estimator(
        self,
        estimator: Estimator,
        features: Floats,
        columns: Ints | None,
        names: Floats | None,
        only_text: bool,
        seed: int,
    ) -> Estimator | InformedEstimator:
        return informed(estimator, features, columns, names, only_text, seed)

    def turn(self, labels: Ints, known: Ints, step: int) -> int | None:
        """With several classes a row, the classes take turns: the one that this step focuses on. Otherwise None."""
        return None

    def quality(self, probabilities: Floats, classes: Ints, labels: Ints) -> Floats:
        """The chance that each label is right, from held-out probabilities of these classes."""
        return label_quality(probabilities, classes.searchsorted(labels))


class MultiLabel(LabelType):
    """Any number of classes a row. A label has one bit for each class id, so 0 is "none of these"."""

    several = True

    def label(self, classes: Sequence[int]) -> int:
        return sum(1 << one for one in set(classes))

    def classes(self, label: int) -> list[int]:
        return classes_in(int(label))

    def has(self, labels: Ints, one: int) -> NDArray[np.bool_]:
        return (labels >> one & 1).astype(bool)

    def seen(self, labels: Ints) -> Ints:
        return np.array(self.classes(np.bitwise_or.reduce(labels)), np.int64)

    def variety(self, labels: Ints) -> int:
        return max(2, len(self.seen(labels))) if len(np.unique(labels)) > 1 else 0

    def keeping(self, labels: Ints, guesses: Ints, classes: Sequence[int]) -> Ints:
        return guesses | (labels & self.label(classes))

    def estimator(
        self,
        estimator: Estimator,
        features: Floats,
        columns: Ints | None,
        names: Floats | None,
        only_text: bool,
        seed: int,
    ) -> Estimator | InformedEstimator:
        sample = features[np.random.default_rng(seed).permutation(len(features))[:SAMPLE_ROWS]]
        if columns is None or names is None:
            return MultiLabelEstimator(estimator, sample, np.zeros(0, np.int64), np.zeros((0, 0), np.float32))
        return MultiLabelEstimator(estimator, sample, columns, names)

    def turn(self, labels: Ints, known: Ints, step: int) -> int | None:
        split = [one for one in known.tolist() if 0 < self.has(labels, one).sum() < len(labels)]
        turns = split if split and len(labels) >= PATIENCE else known.tolist()
        return int(turns[step % len(turns)])

    def quality(self, probabilities: Floats, classes: Ints, labels: Ints) -> Floats:
        sides = np.stack([1 - probabilities, probabilities], axis=2)
        each = [label_quality(sides[:, place], self.has(labels, one) * 1) for place, one in enumerate(classes.tolist())]
        return np.prod([np.ones(len(labels)), *each], axis=0)


SINGLE_LABEL = LabelType()
