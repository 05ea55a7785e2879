"""Points in the plane, with their classes."""

import numpy as np

from active_labeller.comparisons.dataset import Dataset
from active_labeller.features.guessing import parse_numbers
from alcore.arrays import Floats, Ints
from alcore.errors import InputError, choice
from alcore.evaluation.task import Task
from alcore.models.base import Estimator
from alcore.pool import STATE_SIZE, Pool

POOL, TEST = 240, 1000


def moons(labels: Ints, noise: float, rng: np.random.Generator) -> Floats:
    angles, side = rng.uniform(0, np.pi, len(labels)), 1 - 2 * labels
    arcs = np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25]) * side[:, None]
    return arcs + rng.normal(0, 0.04 + 0.4 * noise, arcs.shape)


def blobs(labels: Ints, noise: float, rng: np.random.Generator) -> Floats:
    """Long and slanted, so that the first two labels rarely give the right boundary."""
    across = labels - 0.5 + rng.normal(0, 0.15 + 0.5 * noise, len(labels))
    along = rng.normal(0, 1.2, len(labels))
    return np.column_stack([along + across, along - across])


def checkerboard(labels: Ints, noise: float, rng: np.random.Generator) -> Floats:
    column = rng.integers(4, size=len(labels))
    row = 2 * rng.integers(2, size=len(labels)) + (column + labels) % 2
    return np.column_stack([column, row]) + rng.random((len(labels), 2)) + rng.normal(0, 0.25 * noise, (len(labels), 2))


def rare_cluster(labels: Ints, noise: float, rng: np.random.Generator) -> Floats:
    """Two overlapping clouds, and an island of the second class far behind the first."""
    island = (labels == 1) & (rng.random(len(labels)) < 0.2)
    # The first points are where every strategy starts, and the island should be left to discover.
    island[:2] = False
    clouds = np.column_stack([2.0 * labels - 1, np.zeros(len(labels))])
    clouds += rng.normal(0, 1, clouds.shape) * [0.3 + 0.8 * noise, 1]
    return np.where(island[:, None], rng.normal([-4.5, 0], 0.3, clouds.shape), clouds)


TOYS = {"moons": moons, "blobs": blobs, "checkerboard": checkerboard, "rare-cluster": rare_cluster}


def toy_task(name: str, noise: float, share: float, estimator: Estimator, seed: int) -> Task:
    """`noise` is from 0 to 1, and `share` is that of the second class."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(POOL + TEST) < share).astype(np.int64)
    labels[:2] = 0, 1
    return _task(choice("example", name, TOYS)(labels, noise, rng), labels, POOL, estimator, seed)


def column_task(dataset: Dataset, x: str, y: str, estimator: Estimator, seed: int) -> Task:
    points = np.column_stack([parse_numbers(dataset.frame[name], dataset.columns[name]) for name in (x, y)])
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(np.isfinite(points).all(axis=1)))[: POOL + TEST]
    pool = min(POOL, len(rows) * 2 // 3)
    if pool < 6 or len(np.unique(dataset.labels[rows[:pool]])) < 2:
        raise InputError("Too few rows have numbers in both of those columns. Choose two others.")
    return _task(points[rows], dataset.labels[rows], pool, estimator, seed)


def _task(points: Floats, labels: Ints, pool: int, estimator: Estimator, seed: int) -> Task:
    spread = points[:pool].std(axis=0)
    scaled = ((points - points[:pool].mean(axis=0)) / np.where(spread > 0, spread, 1)).astype(np.float32)
    probes = scaled[-1 - np.arange(STATE_SIZE) % len(scaled)]
    return Task(Pool(scaled[:pool], seed, probes), labels[:pool], scaled[pool:], labels[pool:], estimator)
