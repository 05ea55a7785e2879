"""Logistic regression and the linear SVM, on one compiled L-BFGS solver.

A refit takes microseconds, where scikit-learn spends milliseconds checking its input. The intercept is
penalised, as in liblinear, which both papers used. Every fit starts from zero, so that it depends on the
labels alone and a reopened project asks the same rows.
"""

from functools import partial

import numpy as np
from scipy.special import expit

from alcore.arrays import Floats, Ints, softmax
from alcore.models.base import Model, Predictor
from alcore.models.compiled import compiled

HISTORY = 8
MAX_STEPS = 200
TOLERANCE = 1e-4


def logistic(features: Floats, targets: Ints, classes: int, seed: int, c: float = 1.0) -> Predictor:
    """Multinomial beyond two classes."""
    return linear_predictor(solve(features, targets, classes, c, False))


def linear_svm(features: Floats, targets: Ints, classes: int, seed: int) -> Predictor:
    """Squared hinge loss, one against the rest. That loss estimates 2p - 1, hence the slope of 2."""
    return linear_predictor(2 * solve(features, targets, classes, 1.0, True))


def to_probabilities(scores: Floats) -> Floats:
    """One column of scores speaks for the second of two classes; more columns speak for one class each."""
    if scores.shape[1] > 1:
        return softmax(scores)
    both = np.empty((len(scores), 2), dtype=scores.dtype)
    both[:, 1] = expit(scores[:, 0])
    both[:, 0] = 1 - both[:, 1]
    return both


def linear_predictor(weights: Floats) -> Predictor:
    """`weights` has a row for each score, with the intercept last."""
    slopes, intercepts = weights[:, :-1].T.astype(np.float32), weights[:, -1]
    return partial(_predict, slopes, intercepts)


def is_linear(model: Model) -> bool:
    """Whether it is `logistic` or `linear_svm`, with one class a row."""
    return getattr(model.probabilities, "func", None) is _predict


def _predict(slopes: Floats, intercepts: Floats, features: Floats) -> Floats:
    return to_probabilities(features @ slopes + intercepts)


@compiled(fastmath=True)
def _loss(flat: Floats, rows: Floats, targets: Ints, c: float, hinge: bool) -> tuple[float, Floats]:
    """The penalised loss and its gradient."""
    scores = rows @ flat.reshape(-1, rows.shape[1]).T
    outputs = scores.shape[1]
    loss = 0.0
    # Each score is overwritten by the loss's slope in it.
    for i in range(len(rows)):
        if hinge or outputs == 1:
            for j in range(outputs):
                side = 1.0 if targets[i] == (1 if outputs == 1 else j) else -1.0
                margin = side * scores[i, j]
                if hinge:
                    shortfall = max(0.0, 1 - margin)
                    loss += shortfall * shortfall
                    scores[i, j] = -2 * side * shortfall
                else:
                    small = np.exp(-abs(margin))
                    loss += np.log1p(small) + max(0.0, -margin)
                    scores[i, j] = -side * (small if margin > 0 else 1.0) / (1 + small)
        else:
            top, total = scores[i, 0], 0.0
            for j in range(outputs):
                top = max(top, scores[i, j])
            loss += top - scores[i, targets[i]]
            for j in range(outputs):
                scores[i, j] = np.exp(scores[i, j] - top)
                total += scores[i, j]
            loss += np.log(total)
            for j in range(outputs):
                scores[i, j] /= total
            scores[i, targets[i]] -= 1
    gradient = (scores.T @ rows).ravel()
    _add(gradient, 1 / c, flat)
    return loss + _dot(flat, flat) / (2 * c), gradient


@compiled(fastmath=True)
def solve(features: Floats, targets: Ints, classes: int, c: float, hinge: bool) -> Floats:
    """Minimise c * loss + |weights|^2 / 2 (Nocedal and Wright, Algorithms 7.4 and 7.5)."""
    count, width = features.shape
    rows = np.ones((count, width + 1))
    for i in range(count):
        for j in range(width):
            rows[i, j] = features[i, j]
    size = (1 if classes == 2 else classes) * (width + 1)
    weights = np.zeros(size)
    moves, turns = np.zeros((HISTORY, size)), np.zeros((HISTORY, size))
    curvature, alphas = np.zeros(HISTORY), np.zeros(HISTORY)
    loss, gradient = _loss(weights, rows, targets, c, hinge)
    enough = TOLERANCE**2 * count
    scale = 1 / (1 + np.sqrt(_dot(gradient, gradient)))
    for step in range(MAX_STEPS):
        if _dot(gradient, gradient) <= enough:
            break
        direction = np.zeros(size)
        _add(direction, -1.0, gradient)
        for past in range(step - 1, max(0, step - HISTORY) - 1, -1):
            slot = past % HISTORY
            alphas[slot] = _dot(moves[slot], direction) / curvature[slot]
            _add(direction, -alphas[slot], turns[slot])
        _add(direction, scale - 1, direction)
        for past in range(max(0, step - HISTORY), step):
            slot = past % HISTORY
            _add(direction, alphas[slot] - _dot(turns[slot], direction) / curvature[slot], moves[slot])
        for _ in range(40):
            trial = weights.copy()
            _add(trial, 1.0, direction)
            new_loss, new_gradient = _loss(trial, rows, targets, c, hinge)
            if new_loss <= loss + 1e-4 * _dot(gradient, direction):
                break
            _add(direction, -0.5, direction)
        slot = step % HISTORY
        for j in range(size):
            moves[slot, j], turns[slot, j] = direction[j], new_gradient[j] - gradient[j]
        curvature[slot] = _dot(moves[slot], turns[slot])
        if curvature[slot] <= 1e-20:
            break
        scale = curvature[slot] / _dot(turns[slot], turns[slot])
        weights, loss, gradient = trial, new_loss, new_gradient
    return weights.reshape(-1, width + 1)


# Plain loops compile faster than array expressions, and beat a BLAS call at these sizes.
@compiled(fastmath=True)
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@compiled(fastmath=True)
def _add(total: Floats, times: float, other: Floats) -> None:
    for i in range(len(total)):
        total[i] += times * other[i]
