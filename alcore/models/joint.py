"""The automatic model when a row can have several classes: one kernel ridge regression for all of them.

One solve gives every row's leave-one-out score too, and a logistic curve over those makes each class's probability.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from alcore.arrays import Floats, Ints, squared_distances, unit
from alcore.models.kernel import MAX_ANCHORS

# The penalty with the highest marginal likelihood is used: small for clear classes, and large for noisy ones.
RIDGES = (0.1, 0.3, 1, 3, 10)
# The prior slope on a row's similarity to a class's name (in standard deviations), and its strength in rows.
NAME_SLOPE, NAME_ROWS = 0.1, 20
# The priors of the logistic curves, each with its precision.
SLOPE, SLOPE_PRECISION, LEVEL, LEVEL_PRECISION = 2.5, 0.5, -2.0, 0.1


@dataclass(frozen=True, eq=False)
class Space:
    """The kernel between rows, and the rows' similarity to the classes' names. Fitting it needs no labels."""

    centre: Floats
    scale: float
    # The text's columns, and each class name's vector in them, scaled and offset so that similarities are z-scores.
    columns: Ints
    names: Floats
    offsets: Floats

    @classmethod
    def of(cls, sample: Floats, columns: Ints, names: Floats) -> "Space":
        likeness = unit(sample[:, columns]) @ names.T
        spread, scale = likeness.std(axis=0) + 1e-6, float(np.sqrt(sample.var(axis=0).sum())) or 1.0
        return cls(sample.mean(axis=0), scale, columns, names / spread[:, None], likeness.mean(axis=0) / spread)

    def kernel(self, rows: Floats, anchors: Floats) -> Floats:
        """Linear plus Laplacian."""
        rows, anchors = (rows - self.centre) / self.scale, (anchors - self.centre) / self.scale
        return 0.5 * rows @ anchors.T + 1.5 * np.exp(-np.sqrt(squared_distances(rows, anchors) / 2))

    def likeness(self, rows: Floats) -> Floats:
        return unit(rows[:, self.columns]) @ self.names.T - self.offsets


@dataclass(frozen=True, eq=False)
class Joint:
    space: Space
    anchors: Floats
    weights: Floats
    name_weights: Floats
    levels: Floats

    def __call__(self, rows: Floats) -> Floats:
        scores = self.space.kernel(rows, self.anchors) @ self.weights + self.name_weights * self.space.likeness(rows)
        return expit(scores + self.levels)


def joint_ridge(features: Floats, present: Floats, space: Space) -> Joint:
    """`present` has a 0 or 1 for each row and class. With no rows, it goes by the names alone."""
    count, size = present.shape
    if not count:
        return Joint(space, features, np.zeros((0, size)), np.ones(size), np.full(size, LEVEL))
    shares, likeness = present.mean(axis=0), space.likeness(features)
    wanted, usual = (present - shares) / np.sqrt(shares * (1 - shares) + 0.01), likeness.mean(axis=0)
    likeness = likeness - usual

    picks = np.unique(np.linspace(0, count - 1, MAX_ANCHORS).astype(int))
    kernel = space.kernel(features.astype(float), features[picks].astype(float))
    values, vectors = np.linalg.eigh(kernel[picks])
    whitening = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
    mapped = kernel @ whitening
    values, vectors = np.linalg.eigh(mapped.T @ mapped)
    basis = mapped @ vectors

    def solve(right: Floats, ridge: float) -> Floats:
        return (right - basis / (values + ridge) @ (basis.T @ right)) / ridge

    def evidence(ridge: float) -> float:
        volume = np.log1p(values / ridge).sum() + count * np.log(ridge)
        return float(-size * volume - count * np.log((wanted * solve(wanted, ridge)).sum(axis=0) + 1e-3).sum())

    ridge = max(RIDGES, key=evidence)
    unexplained = solve(likeness, ridge)
    pull = (unexplained * wanted).sum(axis=0) + NAME_ROWS * NAME_SLOPE
    by_name = np.maximum(pull / ((unexplained * likeness).sum(axis=0) + NAME_ROWS), 0)
    duals = solve(wanted - by_name * likeness, ridge)
    left_out = wanted - duals * ridge / (1 - basis**2 @ (1 / (values + ridge)))[:, None]
    slopes, levels = _curves(left_out, present)
    weights = (slopes * (whitening @ (mapped.T @ duals))).astype(np.float32)
    return Joint(space, features[picks], weights, slopes * by_name, levels - slopes * by_name * usual)


def _curves(scores: Floats, present: Floats) -> tuple[Floats, Floats]:
    """Fits a logistic curve for each class by Newton's method. Rare classes' slopes shrink towards the mean slope."""
    slopes, levels = np.full(present.shape[1], SLOPE), logit((present.sum(axis=0) + 0.5) / (len(present) + 1))
    for _ in range(15):
        probabilities = expit(slopes * scores + levels)
        errors, weights = present - probabilities, probabilities * (1 - probabilities)
        by_slope = (errors * scores).sum(axis=0) - SLOPE_PRECISION * (slopes - (slopes.mean() + SLOPE) / 2)
        by_level = errors.sum(axis=0) - LEVEL_PRECISION * (levels - LEVEL)
        both, level = (weights * scores).sum(axis=0), weights.sum(axis=0) + LEVEL_PRECISION
        slope = (weights * scores**2).sum(axis=0) + SLOPE_PRECISION
        determinant = slope * level - both**2
        slopes = np.maximum(slopes + np.clip((level * by_slope - both * by_level) / determinant, -1, 1), 0.1)
        levels = levels + np.clip((slope * by_level - both * by_slope) / determinant, -1, 1)
    return slopes, levels
