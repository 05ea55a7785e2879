"""Models that scikit-learn fits. It is imported on first use, because that takes a second or two."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.base import Predictor
from alcore.models.linear import to_probabilities


@dataclass(frozen=True)
class ScikitEstimator:
    """Any scikit-learn classifier as a model."""

    estimator: Any

    def __call__(self, features: Floats, targets: Ints, classes: int, seed: int) -> Predictor:
        from sklearn.base import clone

        fitted = clone(self.estimator)
        settings = fitted.get_params()
        unseeded = [name for name in settings if name.endswith("random_state") and settings[name] is None]
        fitted.set_params(**dict.fromkeys(unseeded, seed % 2**32))
        try:
            fitted.fit(features, targets)
            _probabilities(fitted, features[:1], classes)
        except ValueError:
            if np.bincount(targets).min() >= 10:
                raise
            # Neighbours, LDA and anything cross-validated need several rows a class: repeat them until then.
            repeated = np.tile(np.arange(len(targets)), 10)
            fitted.fit(features[repeated], targets[repeated])
            _probabilities(fitted, features[:1], classes)
        return partial(_probabilities, fitted, classes=classes)


def _probabilities(fitted: Any, rows: Floats, classes: int) -> Floats:
    if hasattr(fitted, "predict_proba"):
        return np.nan_to_num(fitted.predict_proba(rows), nan=1 / classes)
    if hasattr(fitted, "decision_function"):
        return to_probabilities(2 * fitted.decision_function(rows).reshape(rows.shape[0], -1))
    return np.eye(classes)[fitted.predict(rows)]


def rbf_svm(features: Floats, targets: Ints, classes: int, seed: int) -> Predictor:
    """Probabilities are a sigmoid of the margin: Platt scaling is unreliable on a few labels."""
    from sklearn.svm import SVC

    fitted = SVC().fit(features, targets)
    return partial(_probabilities, fitted, classes=classes)
