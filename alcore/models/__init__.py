"""The classifiers, by name."""

from typing import Any

import numpy as np

from alcore.errors import InputError, choice
from alcore.models.auto import blend
from alcore.models.base import Estimator
from alcore.models.linear import linear_svm, logistic
from alcore.models.scikit_learn import ScikitEstimator, rbf_svm
from alcore.models.trees import forest

MODELS: dict[str, Estimator] = {
    "auto": blend,
    "logistic": logistic,
    "linear-svm": linear_svm,
    "svm": rbf_svm,
    "forest": forest,
}


def make_estimator(model: Any) -> Estimator:
    """From a model's name, or from a scikit-learn classifier."""
    if hasattr(model, "fit") and hasattr(model, "get_params"):
        from sklearn.base import RegressorMixin

        if isinstance(model, type | RegressorMixin):
            raise InputError(f"The model must be an instance of a classifier, such as SVC(), not {model!r}.")
        return ScikitEstimator(model)
    return choice("model", model, MODELS)


def compile_models() -> None:
    """Runs a tiny fit, so that Numba compiles the solvers now. The first time on a machine takes some seconds."""
    features = np.eye(4, dtype=np.float32)
    blend(features, np.arange(4) % 2, 2, 0)(features)
