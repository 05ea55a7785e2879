"""The simple criteria. Each is a strategy on its own, and an expert in the ensembles (DEAL paper, IV)."""

import numpy as np

from alcore.arrays import Floats, entropy, k_means, squared_distances
from alcore.view import View

# The gap between two class probabilities at the edge of an SVM's margin.
MARGIN_EDGE = np.tanh(1)


def random(view: View) -> Floats:
    """No preference: every row ties."""
    return np.zeros(len(view.candidates))


def likeliest(view: View) -> Floats:
    """The probability of the wanted class: continuous active learning (Cormack and Grossman, 2014)."""
    return random(view) if view.wanted_probabilities is None else view.wanted_probabilities[view.candidates]


def margin(view: View) -> Floats:
    """Minus the gap between the two likeliest classes (Joshi, Porikli and Papanikolopoulos, 2009)."""
    probabilities = view.probabilities
    if probabilities.shape[1] == 2:
        return -np.abs(probabilities[:, 0] - probabilities[:, 1])
    ordered = np.sort(probabilities, axis=1)
    return ordered[:, -2] - ordered[:, -1]


def most_entropy(view: View) -> Floats:
    return entropy(view.probabilities)


def least_confidence(view: View) -> Floats:
    return 1 - view.probabilities.max(axis=1)


UNCERTAINTY_MEASURES = {"margin": margin, "entropy": most_entropy, "least-confidence": least_confidence}


def density(view: View) -> Floats:
    """How typical a row is of the table (Donmez, Carbonell and Bennett, 2007)."""
    return view.pool.density[view.candidates]


def furthest_first(view: View) -> Floats:
    """The distance to the nearest labelled row (Hochbaum and Shmoys, 1985)."""
    return np.sqrt(squared_distances(view.labelled_features, view.candidate_features).min(axis=0))


def representative(view: View) -> Floats:
    """Closeness to the centre of the biggest cluster inside the margin (Xu and others, 2003).

    It is defined for two classes. With more, furthest-first stands in, as in the DEAL paper.
    """
    if len(view.fitted.classes) > 2:
        return furthest_first(view)
    gaps = -margin(view)
    inside = int((gaps < MARGIN_EDGE).sum()) or len(gaps) // 5
    nearest = np.argsort(gaps, kind="stable")[: min(max(inside, 20), 1000)]
    centres, sizes = k_means(view.candidate_features[nearest], 5, view.rng(2))
    return -np.sqrt(squared_distances(view.candidate_features, centres[[sizes.argmax()]])[:, 0])
