"""A nearest-centre classifier for text. A class's centre starts at its name's vector, and moves towards its rows."""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from alcore.arrays import Floats, Ints, softmax, unit
from alcore.models.base import Predictor

# The weight of a class's name, and of all its unlabelled rows together, where one labelled row weighs 1.
NAME_WEIGHT, UNLABELLED_WEIGHT = 2.0, 4.0
SHARPNESS = 12.0
ROUNDS = 3
# Before any label: the chance that a name fits its class, and that a row of such a class lies nearest to the name.
NAMES_FIT, NAME_HITS = 0.8, 0.7


def centres(rows: Floats, targets: Ints, names: Floats, unlabelled: Floats) -> Predictor:
    """`rows`, `names` and `unlabelled` hold unit vectors. A class may have a name of zeros, or no labelled row yet."""
    members = np.eye(len(names), dtype=np.float32)[targets]
    trust = name_trust(rows, targets, names)
    bases = (NAME_WEIGHT * trust[:, None] * names + members.T @ rows).astype(np.float32)
    # Penalise a class that has no labelled row and a name that seems to fit badly.
    handicap = np.where(members.any(axis=0), 0, 3 * np.log(trust + 1e-9)).astype(np.float32)
    # A blank text is equally far from every centre, so break the tie towards the commonest class.
    handicap += 1e-3 * members.sum(axis=0) / max(len(rows), 1)
    points = unit(bases)
    for _ in range(ROUNDS):
        claims = softmax(SHARPNESS * unlabelled @ points.T + handicap)
        points = unit(bases + UNLABELLED_WEIGHT * unit(claims.T @ unlabelled))
    # Soften the probabilities to roughly match the accuracy. With few classes they need it more.
    slopes = np.float32(min(0.85, np.log(len(names)) / 3.5)) * SHARPNESS * points.T
    return partial(_predict, slopes, handicap)


def _predict(slopes: Floats, handicap: Floats, rows: Floats) -> Floats:
    return softmax(rows @ slopes + handicap)


def name_trust(rows: Floats, targets: Ints, names: Floats) -> Floats:
    """The probability that each name describes its class, from its labelled rows and how well other names fit."""
    named = names.any(axis=1)
    probabilities = softmax(SHARPNESS * rows @ names.T)[np.arange(len(rows)), targets]
    evidence = np.bincount(targets, np.log(NAME_HITS * len(names) * probabilities + 1 - NAME_HITS), len(names))
    tried, usual = named & (np.bincount(targets, minlength=len(names)) > 0), NAMES_FIT
    for _ in range(10):
        trust = expit(evidence + logit(usual))
        usual = (trust[tried].sum() + 2 * NAMES_FIT) / (tried.sum() + 2)
    return trust * named
