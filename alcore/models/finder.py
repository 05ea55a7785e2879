"""Ranks rows by how likely they are to be of one rare class: a balanced linear SVM on a sparse matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from alcore.arrays import Floats, Ints, softmax
from alcore.models.base import InformedTrainer, Model
from alcore.models.compiled import compiled

COST = 0.1
MAX_PASSES = 30
TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class Chances:
    """The finder's predictor. `weights` has one for each column of the matrix, and a higher one means more wanted."""

    weights: Floats
    slope: float
    intercept: float
    wanted_column: int
    # Of the other classes, if there are several.
    centres: sparse.csr_matrix | None

    def __call__(self, rows: sparse.csr_matrix) -> Floats:
        chance = expit(self.slope * (rows @ self.weights).astype(np.float64) + self.intercept)
        shares = 1.0 if self.centres is None else softmax(10 * (rows @ self.centres.T).toarray().astype(np.float64))
        return np.insert((1 - chance)[:, None] * shares, self.wanted_column, chance, axis=1)


class Finder(InformedTrainer):
    """`hint` is a row that describes the wanted ones. `other` is the class to predict until another has a label."""

    def __init__(
        self, matrix: sparse.csr_matrix, wanted: int, hint: sparse.csr_matrix | None = None, other: int | None = None
    ) -> None:
        self.matrix, self.wanted = matrix, wanted
        self.hint = hint if hint is not None and hint.nnz else None
        self.other = int(wanted == 0) if other is None else other

    def fit(self, features: sparse.csr_matrix, labels: Ints, seed: int) -> Model | None:
        found = labels == self.wanted
        count = int(found.sum())
        if self.hint is None and not 0 < count < len(labels):
            return None
        costs = COST * np.where(found, max(len(labels) - count, 1) / max(count, 1), 1.0)
        weights = _solve(features.indptr, features.indices, features.data, features.shape[1], found, costs, seed)
        if self.hint is not None:
            weights[self.hint.indices] += self.hint.data / (1 + count) ** 2
        others = np.unique(labels[~found]) if count < len(labels) else np.array([self.other])
        classes = np.sort(np.append(others, self.wanted))
        centres = _centres(features, labels, others) if len(others) > 1 else None
        return Model(classes, Chances(weights, 4.0, -4.0, int(classes.searchsorted(self.wanted)), centres))


def _centres(features: sparse.csr_matrix, labels: Ints, classes: Ints) -> sparse.csr_matrix:
    sums = sparse.csr_matrix(labels == classes[:, None], dtype=np.float32) @ features
    return sparse.diags(1 / np.maximum(sparse.linalg.norm(sums, axis=1), 1e-6)) @ sums


@compiled(fastmath=True)
def _solve(starts: Ints, columns: Ints, values: Floats, width: int, found: Floats, costs: Floats, seed: int) -> Floats:
    """Squared hinge loss by dual coordinate descent (Hsieh et al., 2008)."""
    weights, intercept = np.zeros(width, np.float32), 0.0
    pulls, order = np.zeros(len(found)), np.arange(len(found))
    state = seed % 2147483646 + 1
    for _ in range(MAX_PASSES):
        worst = 0.0
        for i in range(len(order)):
            state = state * 48271 % 2147483647
            j = i + state % (len(order) - i)
            row = order[j]
            order[i], order[j] = row, order[i]
            side, score, length = (1.0 if found[row] else -1.0), intercept, 1.0
            for k in range(starts[row], starts[row + 1]):
                score += weights[columns[k]] * values[k]
                length += values[k] * values[k]
            give = 0.5 / costs[row]
            move = max(-pulls[row], (1 - side * score - give * pulls[row]) / (length + give))
            worst = max(worst, abs(move) * (length + give))
            if move:
                pulls[row] += move
                intercept += side * move
                for k in range(starts[row], starts[row + 1]):
                    weights[columns[k]] += side * move * values[k]
        if worst < TOLERANCE:
            break
    return weights
