"""How believable each given label is, by a model that was not shown it."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Inputs, Ints
from alcore.models.base import InformedTrainer, Trainer, fit
from alcore.targets import ONE, Target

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
    inputs: Inputs,
    trainer: Trainer | InformedTrainer,
    rows: Ints,
    labels: Ints,
    twins: Ints,
    seed: int,
    target: Target = ONE,
) -> Audit:
    probabilities, guesses = cross_validated(inputs, trainer, rows, labels, twins, seed, target)
    classes, judged = target.seen(labels), guesses >= 0
    rows, labels, probabilities, guesses = rows[judged], labels[judged], probabilities[judged], guesses[judged]
    belief = target.belief(probabilities, classes, labels) if len(rows) else np.zeros(0)
    order = np.argsort(belief, kind="stable")
    return Audit(rows[order], labels[order], belief[order], guesses[order])


def cross_validated(
    inputs: Inputs, trainer: Trainer | InformedTrainer, rows: Ints, labels: Ints, twins: Ints, seed: int, target: Target
) -> tuple[Floats, Ints]:
    """Each row's probabilities of the classes that have labels, and its predicted label: -1 where there was no model.

    `twins` gives copies the same number. They are left out together, or one would vouch for the other.
    """
    rng, guesses, classes = np.random.default_rng(seed), np.full(len(rows), -1), target.seen(labels)
    probabilities = np.zeros((len(rows), len(classes)), np.float32)
    _, first, groups = np.unique(twins, return_index=True, return_inverse=True)
    dealt = np.argsort(np.lexsort((rng.random(len(first)), labels[first])))
    folds = dealt[groups] % (FOLDS if len(rows) <= MANY_LABELS else FEW_FOLDS)
    for fold in np.unique(folds):
        hidden, taught = np.flatnonzero(folds == fold), _some(rng.permutation(np.flatnonzero(folds != fold)), labels)
        if target.variety(labels[taught]) > 1 and (model := fit(trainer, inputs[rows[taught]], labels[taught], seed)):
            # A name alone must not vouch for a class: a misspelt one is as good a name as the right one.
            given = np.isin(model.classes, target.seen(labels[taught]))
            found = model.all_chances(inputs[rows[hidden]]) * given
            probabilities[np.ix_(hidden, classes.searchsorted(model.classes[given]))] = found[:, given]
            guesses[hidden] = model.decide(found)[0]
    return probabilities, guesses


def _some(places: Ints, labels: Ints) -> Ints:
    """As many as keep a fit quick. A rare class keeps its rows, or all of its labels would look wrong."""
    order = np.argsort(labels[places], kind="stable")
    ordered, kept = labels[places][order], np.arange(len(places)) < MAX_TAUGHT
    kept[order[np.arange(len(places)) - ordered.searchsorted(ordered) < LEAST_OF_A_CLASS]] = True
    return places[kept]
