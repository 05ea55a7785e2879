"""Array types, and the few formulas that models and strategies share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
# What a model reads: dense features, or a SciPy CSR matrix of terms.
Inputs = Any


def softmax(scores: Floats) -> Floats:
    """Along the last axis, without overflow."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def entropy(probabilities: Floats) -> Floats:
    return -(probabilities * np.log(np.maximum(probabilities, 1e-30))).sum(axis=-1)


def unit(rows: Floats) -> Floats:
    """Scales each row to length 1. A row of zeros is left as it is."""
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), np.float32(1e-6))[:, None]


def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances = rows @ (-2 * others.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def ranks(scores: Floats, rng: np.random.Generator) -> Ints:
    """Rank 1 is the highest score. Ties are broken at random.

    >>> ranks(np.array([0.2, 0.9, 0.5]), np.random.default_rng(0)).tolist()
    [3, 1, 2]
    """
    shuffled = rng.permutation(len(scores))
    places = np.empty(len(scores), dtype=np.int64)
    places[shuffled[np.argsort(-scores[shuffled], kind="stable")]] = np.arange(1, len(scores) + 1)
    return places


def k_means(rows: Floats, count: int, rng: np.random.Generator, rounds: int = 5) -> tuple[Floats, Ints]:
    """Returns the cluster centres and sizes. scikit-learn's k-means has too much overhead to run at every query."""
    centres = rows[rng.choice(len(rows), min(count, len(rows)), replace=False)]
    for _ in range(rounds):
        members = squared_distances(rows, centres).argmin(axis=1) == np.arange(len(centres))[:, None]
        sizes = members.sum(axis=1)
        used = sizes > 0
        centres[used] = (members[used].astype(rows.dtype) @ rows) / sizes[used, None]
    return centres, sizes
