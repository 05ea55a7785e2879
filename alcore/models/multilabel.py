"""Models of rows that have any number of classes. A label has one bit for each class id."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit, logit

from alcore.arrays import Floats, Ints
from alcore.models import auto
from alcore.models.base import Estimator, InformedEstimator, Model, Predictor
from alcore.models.joint import Space, joint_ridge

SAMPLE_ROWS = 1000
# A class that passes its threshold is still dropped if another passes its own by this much more.
RIVALRY = 0.75
# A weak model gets its best F1 by naming a class in every row. Limit it to this multiple of the expected rows.
MOST_NAMED = 2
# If at most this share of the labels have no class, every guess names at least one.
SELDOM_EMPTY = 0.05


@dataclass(frozen=True)
class MultiLabelModel(Model):
    """Each column is the probability that a row has one class, so a row's probabilities need not sum to 1."""

    # For each class, the threshold is the probability above which naming it raises the expected F1 (Lipton and others,
    # 2014). The border is the probability that is exceeded by as many rows as are expected to have the class.
    thresholds: Floats
    borders: Floats
    never_empty: bool

    def decide(self, probabilities: Floats) -> tuple[Ints, Floats]:
        lead = probabilities / self.thresholds
        named = ((lead > 1) & (lead > RIVALRY * lead.max(axis=1, keepdims=True))) | (probabilities > 0.5)
        if self.never_empty:
            empty = ~named.any(axis=1)
            named[empty, probabilities[empty].argmax(axis=1)] = True
        labels = named @ (1 << self.classes)
        return labels, self.probability_of(probabilities, labels)

    def probability_of(self, probabilities: Floats, labels: Ints) -> Floats:
        return np.where(labels[:, None] >> self.classes & 1, probabilities, 1 - probabilities).prod(axis=1)

    def about(self, label: int) -> Model:
        """A two-class model for one class, shifted to give 50% at that class's border, however rare the class is."""
        column = int(self.classes.searchsorted(label))
        return Model(np.arange(2), partial(_two_sides, self.probabilities, column, self.borders[column]))


@dataclass(frozen=True, eq=False)
class MultiLabelEstimator(InformedEstimator):
    """The automatic model learns the classes together. Any other is fitted once for each."""

    estimator: Estimator
    sample: Floats
    # The columns of text, and where each class's name lies in them, by class id.
    columns: Ints
    names: Floats

    def fit(self, features: Floats, labels: Ints, seed: int) -> Model | None:
        named = np.flatnonzero(self.names.any(axis=1))
        if len(np.unique(labels)) < 2 and not len(named):
            return None
        classes = np.union1d(classes_in(int(np.bitwise_or.reduce(labels))), named).astype(np.int64)
        present = labels[:, None] >> classes & 1
        predictor: Predictor
        if self.estimator is auto.blend:
            names = np.zeros((len(classes), len(self.columns)), np.float32)
            names[np.isin(classes, named)] = self.names[named]
            predictor = joint_ridge(features, present.astype(float), Space.of(self.sample, self.columns, names))
        else:
            fitted = [self.estimator(features, one, 2, seed) if not one.all() else None for one in present.T]
            predictor = partial(_side_by_side, fitted)
        ordered = -np.sort(-predictor(self.sample), axis=0).clip(-0.999, -0.001)
        expected = ordered.sum(axis=0)
        thresholds = (ordered.cumsum(axis=0) / (np.arange(1, len(ordered) + 1)[:, None] + expected)).max(axis=0)
        borders, floors = (
            ordered[np.minimum(times * expected, len(ordered) - 1).astype(int), np.arange(len(classes))]
            for times in (1, MOST_NAMED)
        )
        thresholds = np.maximum(thresholds, floors)
        return MultiLabelModel(
            classes, predictor, thresholds, borders, (labels == 0).sum() <= SELDOM_EMPTY * len(labels)
        )


def classes_in(label: int) -> list[int]:
    """
    >>> classes_in(0b1010)
    [1, 3]
    """
    return [place for place in range(label.bit_length()) if label >> place & 1]


def _side_by_side(fitted: list[Predictor | None], rows: Floats) -> Floats:
    """None stands for a class that every label has."""
    return np.column_stack([np.ones(len(rows)) if one is None else one(rows)[:, 1] for one in fitted])


def _two_sides(predictor: Predictor, column: int, border: float, rows: Floats) -> Floats:
    chance = expit(logit(predictor(rows)[:, column].astype(float).clip(1e-7, 1 - 1e-7)) - logit(border))
    return np.column_stack([1 - chance, chance])
