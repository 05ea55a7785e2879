"""The practice tasks that policies are trained and validated on."""

from collections.abc import Sequence

import numpy as np

from alcore.arrays import Ints
from alcore.evaluation.protocols import LabelledData, dqn_paper_task
from alcore.evaluation.task import Task
from alcore.models.base import Estimator

# More rows than this only slow the grading of each step.
MAX_ROWS = 1200


def two_classes(labels: Ints, rng: np.random.Generator) -> Ints:
    """Groups the classes into two sides at random, afresh for each task."""
    order = rng.permutation(np.unique(labels))
    fractions = np.bincount(labels)[order].cumsum()[:-1] / len(labels)
    return np.isin(labels, order[: 1 + np.abs(fractions - rng.uniform(0.25, 0.75)).argmin()]).astype(np.int64)


def draw_task(
    datasets: Sequence[LabelledData],
    estimator: Estimator,
    rng: np.random.Generator,
    pool_size: int = 100,
    binary: bool = True,
) -> Task:
    """A task by the DQN paper's protocol, from a random table."""
    while True:
        dataset = datasets[int(rng.integers(len(datasets)))]
        rows = rng.permutation(len(dataset.labels))[: max(MAX_ROWS, 2 * pool_size)]
        labels = dataset.labels[rows]
        if labels.min() < labels.max():
            labels = two_classes(labels, rng) if binary else labels
            seed = int(rng.integers(2**31))
            return dqn_paper_task(LabelledData(dataset.matrix[rows], labels), estimator, seed, pool_size)
