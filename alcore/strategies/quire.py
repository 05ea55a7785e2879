"""QUIRE (Huang, Jin and Zhou, 2010), in a form that inverts only the labelled rows' kernel matrix."""

import numpy as np

from alcore.arrays import Floats, squared_distances
from alcore.view import View

RIDGE = 1.0


def quire(view: View) -> Floats:
    known = view.labelled_features.astype(float)
    gamma = 1 / known.shape[1]
    targets = np.where(view.labels[:, None] == view.fitted.classes, 1.0, -1.0)
    inverse = np.linalg.inv(np.exp(-gamma * squared_distances(known, known)) + RIDGE * np.eye(len(known)))
    kernel = np.exp(-gamma * squared_distances(view.candidate_features.astype(float), known))
    weights = inverse @ targets
    variance = 1 + RIDGE - np.einsum("ij,ij->i", kernel @ inverse, kernel)
    cost = (targets * weights).sum(axis=0) + (1 - kernel @ weights) ** 2 / variance[:, None]
    return -cost.max(axis=1)
