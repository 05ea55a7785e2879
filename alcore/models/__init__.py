"""The classifiers, by name."""

from typing import Any, NamedTuple

import numpy as np

from alcore.errors import choice
from alcore.models.auto import blend
from alcore.models.base import Trainer
from alcore.models.linear import linear_svm, logistic
from alcore.models.scikit import ScikitTrainer, rbf_svm
from alcore.models.trees import forest


class ModelEntry(NamedTuple):
    title: str
    summary: str
    trainer: Trainer


MODELS = {
    "auto": ModelEntry("Automatic", "Blends several models, trusting those that fit your labels best.", blend),
    "logistic": ModelEntry("Logistic regression", "Draws a straight boundary. Steady on few labels.", logistic),
    "linear-svm": ModelEntry("Linear SVM", "Draws a straight boundary with the widest gap.", linear_svm),
    "svm": ModelEntry("RBF SVM", "Draws a smooth, curved boundary.", rbf_svm),
    "forest": ModelEntry("Forest", "Lets 100 randomised decision trees vote.", forest),
}


def make_trainer(model: Any) -> Trainer:
    """From a model's name, or from a scikit-learn classifier."""
    if hasattr(model, "fit") and hasattr(model, "get_params"):
        return ScikitTrainer(model)
    return choice("model", model, MODELS).trainer


def compile_models() -> None:
    """The first fit on a machine compiles the solvers, which takes some seconds. This gets that over with."""
    features = np.eye(4, dtype=np.float32)
    blend(features, np.arange(4) % 2, 2, 0)(features)
