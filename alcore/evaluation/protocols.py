"""How labelled rows are split into a task. One seed gives every strategy the same split and starting rows."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.evaluation.task import Task
from alcore.models.base import Estimator
from alcore.pool import STATE_SIZE, Pool

MAX_POOL, MAX_TEST = 50_000, 3000


@dataclass(frozen=True, eq=False)
class LabelledData:
    matrix: Floats
    # Classes are numbered from 0.
    labels: Ints
    # For text: its columns in the matrix, each class name's vector in those columns, and whether it is the only input.
    text: Ints | None = None
    names: Floats | None = None
    only_text: bool = False


def standard_split(labels: Ints, seed: int) -> tuple[Ints, Ints]:
    """Splits the rows into a pool to choose from (70%) and test rows (30%), each up to its maximum size."""
    pool, test = _split(labels, 0.7, np.random.default_rng(seed))
    return pool[:MAX_POOL], test[:MAX_TEST]


def dqn_paper_task(data: LabelledData, estimator: Estimator, seed: int, pool_size: int = 100) -> Task:
    """The DQN paper's split: half is for testing. The other half gives the pool, and 30 rows for the state."""
    train, test = _split(data.labels, 0.5, np.random.default_rng(seed))
    scaled = _standardised(data.matrix, train)
    pool = train[: min(pool_size, max(len(train) - STATE_SIZE, len(train) // 2))]
    rows = Pool(scaled[pool], seed, first_probes(scaled[train[len(pool) :]]))
    return Task(rows, data.labels[pool], scaled[test], data.labels[test], estimator)


def deal_paper_task(data: LabelledData, estimator: Estimator, seed: int, pool_size: int = MAX_POOL) -> Task:
    """The DEAL paper: 60% pool and 40% test."""
    train, test = _split(data.labels, 0.6, np.random.default_rng(seed))
    scaled, pool, test = _standardised(data.matrix, train), train[:pool_size], test[:MAX_TEST]
    rows = Pool(scaled[pool], seed, first_probes(scaled[pool]))
    return Task(rows, data.labels[pool], scaled[test], data.labels[test], estimator)


def _split(labels: Ints, share: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Shuffled training and test rows. The first two training rows differ in class, so a model can be fitted."""
    order = rng.permutation(len(labels))
    other = int((labels[order] != labels[order[0]]).argmax())
    order[[1, other]] = order[[other, 1]]
    cut = round(share * len(labels))
    return order[:cut], order[cut:]


def _standardised(matrix: Floats, train: Ints) -> Floats:
    known = matrix[train]
    spread = known.std(axis=0, dtype=float)
    return ((matrix - known.mean(axis=0, dtype=float)) / np.where(spread > 1e-6, spread, 1)).astype(np.float32)


def first_probes(features: Floats) -> Floats:
    """The rows are shuffled already, so the first ones are a random sample."""
    return features[np.arange(STATE_SIZE) % len(features)]
