"""How a labelled table is split into a task. One seed gives every strategy the same split and starting rows."""

import numpy as np

from active_labeller.comparisons.dataset import Dataset
from alcore.arrays import Floats, Ints
from alcore.evaluation.task import Task
from alcore.models.base import Estimator
from alcore.models.text import informed
from alcore.pool import SHORTLIST, STATE_SIZE, Pool

MAX_POOL, MAX_TEST = 50_000, 3000


def standard_task(dataset: Dataset, estimator: Estimator, seed: int) -> Task:
    """70% pool and 30% test. The features are fitted on the pool alone."""
    pool, test = _split(dataset.labels, 0.7, np.random.default_rng(seed))
    pool, test = pool[:MAX_POOL], test[:MAX_TEST]
    features = dataset.features(pool)
    known, text = features.matrix, features.text_columns
    names = features.place(dataset.phrases) if dataset.named and text is not None else None
    rows, unseen = Pool(known, seed, _probes(known), SHORTLIST, text), features.transform(dataset.frame.iloc[test])
    return Task(
        rows,
        dataset.labels[pool],
        unseen,
        dataset.labels[test],
        informed(estimator, known, text, names, features.only_text, seed),
    )


def dqn_paper_task(dataset: Dataset, estimator: Estimator, seed: int, pool_size: int = 100) -> Task:
    return halves_task(dataset.matrix, dataset.labels, estimator, seed, pool_size)


def halves_task(matrix: Floats, labels: Ints, estimator: Estimator, seed: int, pool_size: int = 100) -> Task:
    """The DQN paper: half is for testing; of the other half, 30 rows give the state and the next are the pool."""
    train, test = _split(labels, 0.5, np.random.default_rng(seed))
    scaled = _standardised(matrix, train)
    pool = train[: min(pool_size, max(len(train) - STATE_SIZE, len(train) // 2))]
    rows = Pool(scaled[pool], seed, _probes(scaled[train[len(pool) :]]))
    return Task(rows, labels[pool], scaled[test], labels[test], estimator)


def deal_paper_task(dataset: Dataset, estimator: Estimator, seed: int, pool_size: int = MAX_POOL) -> Task:
    """The DEAL paper: 60% pool and 40% test."""
    train, test = _split(dataset.labels, 0.6, np.random.default_rng(seed))
    scaled, pool, test = _standardised(dataset.matrix, train), train[:pool_size], test[:MAX_TEST]
    rows = Pool(scaled[pool], seed, _probes(scaled[pool]))
    return Task(rows, dataset.labels[pool], scaled[test], dataset.labels[test], estimator)


PROTOCOLS = {"standard": standard_task, "dqn-paper": dqn_paper_task, "deal-paper": deal_paper_task}


def _split(labels: Ints, share: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Shuffled training and test rows. Two classes lead the training rows, so that every pool can start."""
    order = rng.permutation(len(labels))
    other = int((labels[order] != labels[order[0]]).argmax())
    order[[1, other]] = order[[other, 1]]
    cut = round(share * len(labels))
    return order[:cut], order[cut:]


def _standardised(matrix: Floats, train: Ints) -> Floats:
    known = matrix[train]
    spread = known.std(axis=0, dtype=float)
    return ((matrix - known.mean(axis=0, dtype=float)) / np.where(spread > 1e-6, spread, 1)).astype(np.float32)


def _probes(features: Floats) -> Floats:
    return features[np.arange(STATE_SIZE) % len(features)]
