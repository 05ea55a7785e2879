"""Wraps a caller's scikit-learn classifier, so that it sees the classes in the usual order and with their weights."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.base import InformedEstimator, Model, Predictor
from alcore.models.scikit_learn import ScikitEstimator

FEW_LABELS = 10


def in_order(classes: Iterable[Any]) -> list[Any]:
    """Sorts the classes as scikit-learn does, or keeps their order if they cannot be compared."""
    try:
        return sorted(classes := list(classes))
    except TypeError:
        return list(classes)


@dataclass(frozen=True)
class OwnClassifier(InformedEstimator):
    classifier: Any
    # The caller's classes, each with its number in the loop. It grows as new ones are taught.
    numbers: dict[Any, int]

    def fit(self, features: Floats, labels: Ints, seed: int) -> Model | None:
        if len(classes := np.unique(labels)) < 2:
            return None
        names = in_order(name for name, number in self.numbers.items() if number in classes)
        columns = np.argsort([self.numbers[name] for name in names])
        targets = columns[classes.searchsorted(labels)]
        try:
            predictor = ScikitEstimator(self._weighing(names))(features, targets, len(names), seed)
        except ValueError as error:
            # scikit-learn's error for a bad parameter is also a TypeError. More labels would not cure it.
            if isinstance(error, TypeError) or not self._lacks_labels(targets, features.shape[1]):
                raise
            name = type(self.classifier).__name__
            warnings.warn(
                f"{name} cannot be fitted yet, so every row gets the classes' frequencies: {error}", stacklevel=2
            )
            predictor = partial(_frequencies, np.bincount(targets) / len(targets))
        return Model(classes, partial(_reordered, predictor, columns))

    def _lacks_labels(self, targets: Ints, columns: int) -> bool:
        """Whether a class has too few labels, or there are fewer in all than a nearest-neighbours model needs."""
        settings = self.classifier.get_params().items()
        neighbours = [value for name, value in settings if name.endswith("n_neighbors") and value]
        return bool(np.bincount(targets).min() <= max(FEW_LABELS, columns) or len(targets) < max(neighbours, default=0))

    def _weighing(self, names: Collection[Any]) -> Any:
        """The classifier with `class_weight` keyed by class number, since it is fitted on numbers and not names."""
        from sklearn.base import clone

        weights = {
            setting: {place: given.get(name, 1) for place, name in enumerate(names)}
            for setting, given in self.classifier.get_params().items()
            if setting.endswith("class_weight") and isinstance(given, dict)
        }
        return clone(self.classifier).set_params(**weights) if weights else self.classifier


def _reordered(predictor: Predictor, columns: Ints, rows: Floats) -> Floats:
    return predictor(rows)[:, columns]


def _frequencies(shares: Floats, rows: Floats) -> Floats:
    return np.tile(shares, (rows.shape[0], 1))
