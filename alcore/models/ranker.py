"""Ranks rows by how likely they are to be of one rare class: a linear SVM on a sparse matrix.

The wanted rows together weigh ten times as much as the others, and the penalty is strong. That keeps the model near the
mean of what has been found, and so it reaches the last and least typical rows sooner than a closer fit does.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from alcore.arrays import Floats, Ints, softmax
from alcore.models.base import InformedEstimator, Model
from alcore.models.compiled import compiled

COST, GROWTH = 2.0, 0.6  # n wanted rows together cost COST * n ** GROWTH
RATIO = 10
LEAST_COST = 0.005  # for an unwanted row, so that many of them still have an effect
SHUN = 0.15  # the weight of an unwanted row against the hint, before the first find
MAX_PASSES = 30
TOLERANCE = 0.02
SAMPLE_ROWS = 256
# The prior on the log odds at an average score, and on their slope.
PRIOR_MEAN, PRIOR_SPREAD = np.array([-4.5, 2.0]), np.array([1.5, 0.7])
LEAST_SLOPE = 0.3
MEMORY = 20  # calibration weights fade over at least this many labels, since finds get rarer


@dataclass(frozen=True)
class Scale:
    """Standardises scores, and compresses the extremes so that no probability is rounded to 0 or 1."""

    middle: float
    spread: float

    def __call__(self, scores: Floats) -> Floats:
        return np.arcsinh((scores - self.middle) / self.spread)


@dataclass(frozen=True, eq=False)
class RankerPredictor:
    """The ranker's predictor. `weights` has one for each column of the matrix, and a higher one means more wanted."""

    weights: Floats
    scale: Scale
    intercept: float
    slope: float
    wanted_column: int
    # The mean direction of each of the other classes, if there are several.
    centres: sparse.csr_matrix | None

    def wanted(self, rows: sparse.csr_matrix) -> Floats:
        return expit(self.intercept + self.slope * self.scale(_scores(rows, self.weights)))

    def __call__(self, rows: sparse.csr_matrix) -> Floats:
        probability = self.wanted(rows)
        shares = 1.0 if self.centres is None else softmax(10 * (rows @ self.centres.T).toarray().astype(np.float64))
        rest, column = (1 - probability)[:, None] * shares, self.wanted_column
        return np.column_stack([rest[:, :column], probability, rest[:, column:]])


@dataclass(frozen=True)
class _Ranking(Model):
    probabilities: RankerPredictor

    def class_probabilities(self, features: sparse.csr_matrix, label: int) -> Floats:
        """Ranking the whole table needs no shares of the other classes."""
        if label == self.classes[self.probabilities.wanted_column]:
            return self.probabilities.wanted(features)
        return super().class_probabilities(features, label)


class RelevanceRanker(InformedEstimator):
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
        weights, left_out = self._learn(features, found, seed) if count else self._start(features)
        usual = _scores(self._sample, weights)
        scale = Scale(usual.mean(), max(usual.std(), 0.01 * np.abs(weights).max(), 1e-9))
        says = np.exp(-np.arange(len(found))[::-1] / (MEMORY + len(found) / 5))
        intercept, slope = _calibrate(scale(left_out), found, says, PRIOR_MEAN, PRIOR_SPREAD)
        others = np.unique(labels[~found]) if count < len(labels) else np.array([self.other])
        classes = np.sort(np.append(others, self.wanted))
        centres = _centres(features, labels, others) if len(others) > 1 else None
        column = int(classes.searchsorted(self.wanted))
        return _Ranking(classes, RankerPredictor(weights, scale, intercept, slope, column, centres))

    def _learn(self, features: sparse.csr_matrix, found: np.ndarray, seed: int) -> tuple[Floats, Floats]:
        """Returns the weights, and each labelled row's score with its own contribution to them removed."""
        count = found.sum()
        total = COST * count**GROWTH
        costs = np.where(found, total / count, max(total / RATIO / max(len(found) - count, 1), LEAST_COST))
        sides = np.where(found, 1.0, -1.0)
        weights, pulls, lengths = _solve(*_parts(features), features.shape[1], sides, costs, seed % 2**31)
        if self.hint is not None:
            weights[self.hint.indices] += pulls[found].mean() / (1 + count) * self.hint.data
        return weights, _scores(features, weights) - sides * pulls * lengths

    def _start(self, unwanted: sparse.csr_matrix) -> tuple[Floats, Floats]:
        """The weights before the first find: towards the hint, and away from the unwanted rows read so far.

        If the hint finds nothing, the second part soon dominates, and spreads the reading over the table.
        """
        assert self.hint is not None
        weights, count = self.hint.toarray()[0], unwanted.shape[0]
        if not count:
            return weights, np.zeros(0)
        weights += SHUN * (count * self._mean - np.asarray(unwanted.sum(axis=0))[0])
        return weights, _scores(unwanted, weights) + SHUN * np.asarray(unwanted.power(2).sum(axis=1))[:, 0]

    @cached_property
    def _sample(self) -> sparse.csr_matrix:
        return self.matrix[np.sort(np.random.default_rng(0).permutation(self.matrix.shape[0])[:SAMPLE_ROWS])]

    @cached_property
    def _mean(self) -> Floats:
        return np.asarray(self.matrix.sum(axis=0))[0] / self.matrix.shape[0]


def _centres(features: sparse.csr_matrix, labels: Ints, classes: Ints) -> sparse.csr_matrix:
    sums = sparse.csr_matrix(labels == classes[:, None], dtype=np.float32) @ features
    return sparse.diags(1 / np.maximum(sparse.linalg.norm(sums, axis=1), 1e-6)) @ sums


def _parts(rows: sparse.csr_matrix) -> tuple[Ints, Ints, Floats]:
    """The CSR arrays, with unsigned indices so that the compiled loops need not test for negative ones."""
    return rows.indptr.view(f"u{rows.indptr.itemsize}"), rows.indices.view(f"u{rows.indices.itemsize}"), rows.data


def _scores(rows: sparse.csr_matrix, weights: Floats) -> Floats:
    if rows.shape[1] != len(weights):
        raise ValueError(f"Rows of {rows.shape[1]} columns were given to a model of {len(weights)}.")
    return _products(*_parts(rows), weights)


@compiled(fastmath=True)
def _products(starts: Ints, columns: Ints, values: Floats, weights: Floats) -> Floats:
    scores = np.zeros(len(starts) - 1)
    for row in range(len(scores)):
        total = 0.0
        for k in range(starts[row], starts[row + 1]):
            total += weights[columns[k]] * values[k]
        scores[row] = total
    return scores


@compiled(fastmath=True)
def _solve(
    starts: Ints, columns: Ints, values: Floats, width: int, sides: Floats, costs: Floats, seed: int
) -> tuple[Floats, Floats, Floats]:
    """Squared hinge loss by dual coordinate descent (Hsieh et al., 2008).

    Returns the weights, how much of each row is in them, and the rows' squared lengths.
    """
    weights, intercept = np.zeros(width, np.float32), 0.0
    pulls, lengths, order = np.zeros(len(sides)), np.zeros(len(sides)), np.arange(len(sides))
    for row in range(len(sides)):
        length = 0.0
        for k in range(starts[row], starts[row + 1]):
            length += values[k] * values[k]
        lengths[row] = length
    state = seed % 2147483646 + 1
    for _ in range(MAX_PASSES):
        worst = 0.0
        for i in range(len(order)):
            state = state * 48271 % 2147483647
            j = i + state % (len(order) - i)
            row = order[j]
            order[i], order[j] = row, order[i]
            score = np.float32(intercept)
            for k in range(starts[row], starts[row + 1]):
                score += weights[columns[k]] * values[k]
            give = 0.5 / costs[row]
            curvature = lengths[row] + 1 + give
            move = max(-pulls[row], (1 - sides[row] * score - give * pulls[row]) / curvature)
            worst = max(worst, abs(move) * curvature)
            if abs(move) * curvature > TOLERANCE / 2:
                pulls[row] += move
                intercept += sides[row] * move
                step = np.float32(sides[row] * move)
                for k in range(starts[row], starts[row + 1]):
                    weights[columns[k]] += step * values[k]
        if worst < TOLERANCE:
            break
    return weights, pulls, lengths


@compiled()
def _calibrate(scores: Floats, found: np.ndarray, says: Floats, mean: Floats, spread: Floats) -> tuple[float, float]:
    """Platt scaling with a normal prior: the intercept and slope of the log odds, by Newton's method in short steps."""
    a, b = mean[0], mean[1]
    for _ in range(50):
        aa, ab, bb = spread[0] ** -2, 0.0, spread[1] ** -2
        by_a, by_b = (mean[0] - a) * aa, (mean[1] - b) * bb
        for i in range(len(scores)):
            probability = 1 / (1 + np.exp(-a - b * scores[i]))
            miss, weight = says[i] * (found[i] - probability), says[i] * probability * (1 - probability)
            by_a, by_b = by_a + miss, by_b + miss * scores[i]
            aa, ab, bb = aa + weight, ab + weight * scores[i], bb + weight * scores[i] ** 2
        step_b = max((aa * by_b - ab * by_a) / (aa * bb - ab * ab), LEAST_SLOPE - b)
        step_a = (by_a - ab * step_b) / aa
        size = max(abs(step_a), abs(step_b))
        a, b = a + step_a / max(size, 1.0), b + step_b / max(size, 1.0)
        if size < 1e-3:
            break
    return a, b
