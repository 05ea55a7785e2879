"""A caller's scikit-learn classifier, which must meet the classes as it would if the caller had fitted it."""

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
    """Sorted, as scikit-learn has them, if they can be."""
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
            # A bad parameter is a TypeError too.
            if isinstance(error, TypeError) or np.bincount(targets).min() > max(FEW_LABELS, features.shape[1]):
                raise
            name = type(self.classifier).__name__
            warnings.warn(
                f"{name} cannot be fitted yet, so every row gets the classes' frequencies: {error}", stacklevel=2
            )
            predictor = partial(_frequencies, np.bincount(targets) / len(targets))
        return Model(classes, partial(_reordered, predictor, columns))

    def _weighing(self, names: Collection[Any]) -> Any:
        """It is fitted on the classes' places, since some libraries take nothing else. So its weights go by those."""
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
