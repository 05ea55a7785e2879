"""One centre a class, among texts: it starts at the class's name, and moves with labelled and unlabelled rows."""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from alcore.arrays import Floats, Ints, softmax, unit
from alcore.models.base import Predictor

# Counted in labelled rows: what a name is worth, and all the unlabelled rows that fall to a class.
NAME_WEIGHT, UNLABELLED_WEIGHT = 2.0, 4.0
SHARPNESS = 12.0
ROUNDS = 3
# Before any label: the chance that a name fits its class, and that a row of such a class lies nearest to the name.
NAMES_FIT, NAME_HITS = 0.8, 0.7


def centres(rows: Floats, targets: Ints, names: Floats, unlabelled: Floats) -> Predictor:
    """All three hold unit vectors. `names` has one for each class, or zeros, and a class may have no row yet."""
    members = np.eye(len(names), dtype=np.float32)[targets]
    trust = name_trust(rows, targets, names)
    bases = (NAME_WEIGHT * trust[:, None] * names + members.T @ rows).astype(np.float32)
    # A class that is known by a doubtful name alone claims few rows.
    handicap = np.where(members.any(axis=0), 0, 3 * np.log(trust + 1e-9)).astype(np.float32)
    # A blank text lies equally far from all, and so falls to the commonest.
    handicap += 1e-3 * members.sum(axis=0) / max(len(rows), 1)
    points = unit(bases)
    for _ in range(ROUNDS):
        claims = softmax(SHARPNESS * unlabelled @ points.T + handicap)
        points = unit(bases + UNLABELLED_WEIGHT * unit(claims.T @ unlabelled))
    # Softer, so that the probabilities are about as high as the accuracy. Few centres lie far apart, and need it more.
    slopes = np.float32(min(0.85, np.log(len(names)) / 3.5)) * SHARPNESS * points.T
    return partial(_predict, slopes, handicap)


def _predict(slopes: Floats, handicap: Floats, rows: Floats) -> Floats:
    return softmax(rows @ slopes + handicap)


def name_trust(rows: Floats, targets: Ints, names: Floats) -> Floats:
    """The chance that each name fits, by its class's labelled rows and by how well the other names have done."""
    named = names.any(axis=1)
    probabilities = softmax(SHARPNESS * rows @ names.T)[np.arange(len(rows)), targets]
    evidence = np.bincount(targets, np.log(NAME_HITS * len(names) * probabilities + 1 - NAME_HITS), len(names))
    tried, usual = named & (np.bincount(targets, minlength=len(names)) > 0), NAMES_FIT
    for _ in range(10):
        trust = expit(evidence + logit(usual))
        usual = (trust[tried].sum() + 2 * NAMES_FIT) / (tried.sum() + 2)
    return trust * named
