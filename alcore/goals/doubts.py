"""How believable each given label is."""

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.base import fit
from alcore.view import View

# Many labels lose little by leaving a larger part of them out, and each fit costs more.
FOLDS, FEW_FOLDS, MANY_LABELS = 10, 4, 500


def held_out_belief(view: View) -> tuple[Floats, Ints]:
    """For each labelled row, from a model that was not shown it: its label's probability, and the likeliest class."""
    belief, likeliest = np.full(len(view.labels), np.nan), view.labels.copy()
    folds = np.argsort(np.argsort(view.labels, kind="stable")) % (
        FOLDS if len(view.labels) <= MANY_LABELS else FEW_FOLDS
    )
    for fold in np.unique(folds):
        hidden = folds == fold
        model = fit(view.trainer, view.pool.inputs[view.labelled[~hidden]], view.labels[~hidden], view.pool.seed)
        if model is not None:
            probabilities = model.probabilities(view.pool.inputs[view.labelled[hidden]])
            given = view.labels[hidden, None] == model.classes
            # The only row of its class gives the model nothing to doubt it with.
            belief[hidden] = np.where(given.any(axis=1), (probabilities * given).sum(axis=1), np.nan)
            likeliest[hidden] = model.classes[probabilities.argmax(axis=1)]
    return belief, likeliest
