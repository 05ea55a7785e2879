"""Kernel ridge classification, on features that are first rescaled to suit the labels."""

from collections.abc import Callable
from functools import partial

import numpy as np

from alcore.arrays import Floats, Ints, softmax, squared_distances
from alcore.models.base import Predictor

RIDGE = 0.03
# With more labels than this, only an evenly spaced subset serves as the kernel's basis, to keep refits quick.
MAX_ANCHORS = 500
SHRINKAGE = 0.1

Stretch = Callable[[Floats], Floats]


def by_importance(importances: Floats) -> Stretch:
    """Columns that a forest found useful count for more."""
    scales = np.sqrt((importances + 1e-9) / (importances + 1e-9).mean()).astype(np.float32)
    return partial(np.multiply, scales)


def by_class_spread(features: Floats, targets: Ints, classes: int) -> Stretch:
    """Directions in which a class varies count for less, as in discriminant analysis."""
    members = np.eye(classes)[targets]
    residuals = features - (members.T @ features / members.sum(axis=0)[:, None])[targets]
    spread = residuals.T @ residuals / len(features)
    spread += SHRINKAGE * (spread.diagonal().mean() + 0.1 * features.var(axis=0).mean() + 1e-6) * np.eye(len(spread))
    whitening = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
    return partial(_whitened, whitening)


def _whitened(whitening: Floats, rows: Floats) -> Floats:
    return rows @ whitening


def kernel_ridge(features: Floats, targets: Ints, classes: int, stretch: Stretch) -> Predictor:
    """A Laplacian kernel whose width is the typical distance between labelled rows."""
    known = stretch(features).astype(float)
    picks = np.unique(np.linspace(0, len(known) - 1, MAX_ANCHORS).astype(int))
    width = np.sqrt(2 * known.var(axis=0).sum()) or 1.0
    anchors = known[picks] / width
    kernel = _laplacian(known / width, anchors)
    wanted = np.eye(classes)[targets]
    frequencies = wanted.mean(axis=0)
    if len(picks) == len(known):
        weights = np.linalg.solve(kernel + RIDGE * np.eye(len(picks)), wanted - frequencies)
    else:
        penalty = RIDGE * kernel[picks] + 1e-5 * np.eye(len(picks))
        weights = np.linalg.solve(kernel.T @ kernel + penalty, kernel.T @ (wanted - frequencies))
    anchors, weights, scale = anchors.astype(np.float32), weights.astype(np.float32), np.float32(1 / width)
    # Ridge outputs are roughly 0 to 1. This slope turns an output of 1 into about 98%, for any number of classes.
    slope = 4 + np.log(classes - 1)
    return partial(_predict, stretch, scale, anchors, weights, frequencies, slope)


def _predict(
    stretch: Stretch,
    scale: np.float32,
    anchors: Floats,
    weights: Floats,
    frequencies: Floats,
    slope: float,
    rows: Floats,
) -> Floats:
    return softmax(slope * (_laplacian(stretch(rows) * scale, anchors) @ weights + frequencies))


def _laplacian(rows: Floats, anchors: Floats) -> Floats:
    values = squared_distances(rows, anchors)
    np.sqrt(values, out=values)
    return np.exp(np.negative(values, out=values), out=values)
