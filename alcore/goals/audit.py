"""How believable each given label is, by a model that was not shown it."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Inputs, Ints
from alcore.models.base import InformedTrainer, Trainer, fit

FOLDS, FEW_FOLDS, MANY_LABELS = 10, 4, 500
MAX_TAUGHT = 5000


@dataclass(frozen=True, eq=False)
class Audit:
    """One entry for each label, the most doubtful first."""

    rows: Ints
    labels: Ints
    # The probability that the model gives the label, and the class that it finds likeliest.
    belief: Floats
    suggestion: Ints
    # The chance that the label is wrong. It allows for the model's own mistakes.
    wrong: Floats


def audit(
    inputs: Inputs, trainer: Trainer | InformedTrainer, rows: Ints, labels: Ints, twins: Ints, seed: int
) -> Audit:
    """`twins` gives identical rows the same number. They are left out together, or one would vouch for the other."""
    belief, suggestion = np.full(len(rows), np.nan), labels.copy()
    rng = np.random.default_rng(seed)
    groups = np.unique(twins, return_inverse=True)[1]
    folds = rng.permutation(len(rows))[groups] % (FOLDS if len(rows) <= MANY_LABELS else FEW_FOLDS)
    for fold in np.unique(folds):
        hidden, taught = folds == fold, rng.permutation(np.flatnonzero(folds != fold))[:MAX_TAUGHT]
        if (model := fit(trainer, inputs[rows[taught]], labels[taught], seed)) is not None:
            probabilities = model.probabilities(inputs[rows[hidden]])
            belief[hidden] = (probabilities * (labels[hidden, None] == model.classes)).sum(axis=1)
            suggestion[hidden] = model.classes[probabilities.argmax(axis=1)]
    order = np.argsort(belief, kind="stable")[: np.count_nonzero(belief == belief)]
    wrong = (1 - belief) * (suggestion != labels)
    return Audit(rows[order], labels[order], belief[order], suggestion[order], wrong[order])
