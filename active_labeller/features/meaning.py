"""Combines embeddings with word features, so that rows with similar meanings lie close together."""

from dataclasses import dataclass

import numpy as np

from active_labeller.features.cache import Arrays
from alcore.arrays import Floats, unit

WIDTH = 96
LENGTH = 5.0  # a text, picture or vector weighs as much as 25 standardised numbers
# Beside the embedding's weight of 1. Words tell apart what an embedding blurs, such as "on" and "off".
WORDS_WEIGHT = 0.7
REFERENCE_ROWS = 5000
# A row moves towards its nearest rows, which draws each group together. A small table has too few to trust.
NEIGHBOURS, ROWS_A_NEIGHBOUR, PULL = 7, 100, 1.0
_CHUNK_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Meaning:
    mean: Floats
    axes: Floats
    # Some of the table's rows, before smoothing.
    reference: Floats

    @classmethod
    def fit(cls, embedded: Floats, words: Floats) -> "Meaning":
        """Here and below, a blank text's embedding is all zeros, and it stays at the origin."""
        said = np.flatnonzero(embedded.any(axis=1)) if embedded.any() else np.zeros(1, int)
        rows = np.unique(said[np.linspace(0, len(said) - 1, REFERENCE_ROWS).astype(int)])
        mean = embedded[rows].astype(np.float32).mean(axis=0)
        joint = _joint(embedded[rows], mean, words[rows])
        # On 5,000 rows this takes 92 ms. SciPy's SVD takes 334 ms, and scikit-learn's approximate one 193 ms.
        strengths, axes = np.linalg.eigh(joint.T @ joint)
        # Beyond the rank of the texts, an axis is rounding noise.
        axes = np.ascontiguousarray(axes[:, strengths >= 1e-5 * strengths[-1]][:, ::-1][:, :WIDTH])
        return cls(mean, axes, unit(joint @ axes))

    def arrays(self) -> Arrays:
        return dict(vars(self))

    def place(self, embedded: Floats, words: Floats) -> Floats:
        """The rows' vectors in this space, normalised but not smoothed."""
        return unit(_joint(embedded, self.mean, words) @ self.axes)

    def smoothed(self, embedded: Floats, words: Floats) -> Floats:
        count = min(NEIGHBOURS, len(self.reference) // ROWS_A_NEIGHBOUR)
        placed = np.empty((len(embedded), self.axes.shape[1]), np.float32)
        for top in range(0, len(placed), _CHUNK_ROWS):
            chunk = slice(top, top + _CHUNK_ROWS)
            rows = self.place(embedded[chunk], words[chunk])
            if count > 1:
                nearest = np.argpartition(rows @ self.reference.T, -count, axis=1)[:, -count:]
                rows = unit(rows + PULL * rows.any(axis=1, keepdims=True) * self.reference[nearest].mean(axis=1))
            placed[chunk] = rows
        return placed


def _joint(embedded: Floats, mean: Floats, words: Floats) -> Floats:
    centred = (embedded.astype(np.float32) - mean) * embedded.any(axis=1, keepdims=True)
    return unit(np.hstack([unit(centred), WORDS_WEIGHT * unit(words)]))
