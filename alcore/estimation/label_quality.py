"""The quality of each given label: how likely it is to be right, by a model that was not shown it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Inputs, Ints
from alcore.label_types import SINGLE_LABEL, LabelType
from alcore.models.base import Estimator, InformedEstimator, fit

# Beyond MANY_LABELS, fewer folds are used: each fit costs more, and holding out more rows does little harm.
FOLDS, FEW_FOLDS, MANY_LABELS = 10, 5, 500
MAX_TAUGHT, LEAST_OF_A_CLASS = 5000, 20
FEW_ROWS, LEAST_RECALL = 2, 0.5


@dataclass(frozen=True, eq=False)
class LabelQuality:
    """One entry for each label, the most doubtful first."""

    rows: Ints
    labels: Ints
    # The chance that the label is right, which allows for the model's own mistakes, and the model's likeliest class.
    quality: Floats
    guesses: Ints
    # The suggested label, and the classes that the model fails to recognise. The suggestion is the guess, except that
    # it never takes a row out of one of those classes.
    suggestion: Ints
    unrecognised: list[int]


def judge_labels(
    inputs: Inputs,
    estimator: Estimator | InformedEstimator,
    rows: Ints,
    labels: Ints,
    duplicates: Ints,
    seed: int,
    label_type: LabelType = SINGLE_LABEL,
) -> LabelQuality:
    probabilities, guesses = cross_validated(inputs, estimator, rows, labels, duplicates, seed, label_type)
    classes, judged = label_type.seen(labels), guesses >= 0
    rows, labels, probabilities, guesses = rows[judged], labels[judged], probabilities[judged], guesses[judged]
    quality = label_type.quality(probabilities, classes, labels) if len(rows) else np.zeros(0)
    unrecognised = [
        one for one in classes.tolist() if _unrecognised(label_type.has(labels, one), label_type.has(guesses, one))
    ]
    suggestion = label_type.keeping(labels, guesses, unrecognised)
    # The model's doubt about a class that it cannot recognise means nothing, so give those average quality.
    if (spared := suggestion != guesses).any():
        quality = np.where(spared & (suggestion == labels), np.maximum(quality, quality.mean()), quality)
    order = np.argsort(quality, kind="stable")
    return LabelQuality(rows[order], labels[order], quality[order], guesses[order], suggestion[order], unrecognised)


def _unrecognised(has: NDArray[np.bool_], called: NDArray[np.bool_]) -> bool:
    """Whether the model misses most rows of a class. A class of one or two rows may be a slip, so it never counts."""
    return bool(has.sum() > FEW_ROWS and called[has].mean() < LEAST_RECALL)


def cross_validated(
    inputs: Inputs,
    estimator: Estimator | InformedEstimator,
    rows: Ints,
    labels: Ints,
    duplicates: Ints,
    seed: int,
    label_type: LabelType,
) -> tuple[Floats, Ints]:
    """Each row's probabilities of the classes that have labels, and its predicted label: -1 where there was no model.

    `duplicates` gives copies the same number. They share a fold, so that no row is judged by its own copy.
    """
    rng, guesses, classes = np.random.default_rng(seed), np.full(len(rows), -1), label_type.seen(labels)
    probabilities = np.zeros((len(rows), len(classes)), np.float32)
    _, first, groups = np.unique(duplicates, return_index=True, return_inverse=True)
    dealt = np.argsort(np.lexsort((rng.random(len(first)), labels[first])))
    folds = dealt[groups] % (FOLDS if len(rows) <= MANY_LABELS else FEW_FOLDS)
    for fold in np.unique(folds):
        hidden, taught = np.flatnonzero(folds == fold), _some(rng.permutation(np.flatnonzero(folds != fold)), labels)
        if label_type.variety(labels[taught]) > 1 and (
            model := fit(estimator, inputs[rows[taught]], labels[taught], seed)
        ):
            # Ignore classes that the model knows only by name, since a misspelt name fits as well as the right one.
            given = np.isin(model.classes, label_type.seen(labels[taught]))
            found = model.all_probabilities(inputs[rows[hidden]]) * given
            probabilities[np.ix_(hidden, classes.searchsorted(model.classes[given]))] = found[:, given]
            guesses[hidden] = model.decide(found)[0]
    return probabilities, guesses


def _some(places: Ints, labels: Ints) -> Ints:
    """Caps the training rows to keep a fit quick, but keeps some of every class, or its labels would all look wrong."""
    order = np.argsort(labels[places], kind="stable")
    ordered, kept = labels[places][order], np.arange(len(places)) < MAX_TAUGHT
    kept[order[np.arange(len(places)) - ordered.searchsorted(ordered) < LEAST_OF_A_CLASS]] = True
    return places[kept]
