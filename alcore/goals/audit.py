"""How believable each given label is, by a model that was not shown it."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Inputs, Ints
from alcore.goals.label_noise import chance_right
from alcore.models.base import InformedTrainer, Trainer, fit

# Many labels lose little by leaving a larger part of them out, and each fit costs more.
FOLDS, FEW_FOLDS, MANY_LABELS = 10, 5, 500
MAX_TAUGHT, LEAST_OF_A_CLASS = 5000, 20


@dataclass(frozen=True, eq=False)
class Audit:
    """One entry for each label, the most doubtful first."""

    rows: Ints
    labels: Ints
    # The chance that the label is right, which allows for the model's own mistakes, and the model's likeliest class.
    belief: Floats
    suggestion: Ints


def audit(
    inputs: Inputs, trainer: Trainer | InformedTrainer, rows: Ints, labels: Ints, twins: Ints, seed: int
) -> Audit:
    classes, probabilities = cross_validated(inputs, trainer, rows, labels, twins, seed)
    judged = probabilities.any(axis=1)
    rows, labels, probabilities = rows[judged], labels[judged], probabilities[judged]
    if not len(rows):
        return Audit(rows, labels, np.zeros(0), labels)
    belief = chance_right(probabilities, classes.searchsorted(labels))
    order = np.argsort(belief, kind="stable")
    return Audit(rows[order], labels[order], belief[order], classes[probabilities.argmax(axis=1)][order])


def cross_validated(
    inputs: Inputs, trainer: Trainer | InformedTrainer, rows: Ints, labels: Ints, twins: Ints, seed: int
) -> tuple[Ints, Floats]:
    """The classes that have labels, and each row's probabilities of them. Zeros where there was no model.

    `twins` gives copies the same number. They are left out together, or one would vouch for the other.
    """
    rng, classes = np.random.default_rng(seed), np.unique(labels)
    probabilities = np.zeros((len(rows), len(classes)), np.float32)
    _, first, groups = np.unique(twins, return_index=True, return_inverse=True)
    dealt = np.argsort(np.lexsort((rng.random(len(first)), labels[first])))
    folds = dealt[groups] % (FOLDS if len(rows) <= MANY_LABELS else FEW_FOLDS)
    for fold in np.unique(folds):
        hidden, taught = np.flatnonzero(folds == fold), _some(rng.permutation(np.flatnonzero(folds != fold)), labels)
        if (model := fit(trainer, inputs[rows[taught]], labels[taught], seed)) is not None:
            given = np.isin(model.classes, classes)
            found = model.all_chances(inputs[rows[hidden]])[:, given]
            probabilities[np.ix_(hidden, classes.searchsorted(model.classes[given]))] = found
    return classes, probabilities


def _some(places: Ints, labels: Ints) -> Ints:
    """As many as keep a fit quick. A rare class keeps its rows, or all of its labels would look wrong."""
    order = np.argsort(labels[places], kind="stable")
    ordered, kept = labels[places][order], np.arange(len(places)) < MAX_TAUGHT
    kept[order[np.arange(len(places)) - ordered.searchsorted(ordered) < LEAST_OF_A_CLASS]] = True
    return places[kept]
