"""Sentences, and values that seldom repeat."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcore.features import embeddings
from alcore.features.cells import Progress, cells_of, normalised
from alcore.features.column import Column
from alcore.features.kinds.base import ColumnKind, Room
from alcore.features.kinds.evidence import ID_NAME, IDENTIFIER, Evidence, distinct, share

_TFIDF_WIDTH = 256
_EMBEDDING_WIDTH = 1024
_LENGTH = 5.0  # a text weighs as much as 25 standardised numbers


def _guess(evidence: Evidence) -> Column | None:
    values = evidence.values
    count, variety = distinct(evidence.series)
    # Some scripts put no spaces between words.
    sentences = share(values, r"(\S+\s+){3}\S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{5}") > 0.5
    if sentences and (count > 50 or variety > 0.5):
        return Column("text")
    if variety <= 0.5 or count < 2:
        return None
    if variety > 0.9 and (ID_NAME.search(evidence.name) or share(values, r"^[\w#-]*\d[\w-]*$") > 0.9):
        return IDENTIFIER
    return Column("text") if count > 20 or share(values, r"\s") > 0.5 else None


def _same_length(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors * (_LENGTH / np.maximum(lengths, 1e-6))


def _spread_over(series: pd.Series, rows: int) -> pa.Array:
    return normalised(cells_of(series.iloc[:: -(-len(series) // rows)]))


class TfIdf:
    def __init__(self, series: pd.Series, width: int) -> None:
        from alcore.features.text import TextVectors  # scikit-learn takes a second to import

        cells = _spread_over(series, 20_000)
        self.vectors = TextVectors(cells, width)
        self._mean = self._encode(cells).mean(axis=0)
        self.width = len(self._mean)

    def _encode(self, cells: pa.Array) -> np.ndarray:
        # Long texts go a few at a time, because their n-grams take far more memory than they do.
        step = max(1, len(cells) * 2_000_000 // (pc.sum(pc.binary_length(cells)).as_py() + 1))
        return np.vstack([_same_length(self.vectors(cells[i : i + step])) for i in range(0, len(cells), step)])

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        return self._encode(normalised(cells_of(series))) - self._mean


class _Embedded:
    def __init__(self, series: pd.Series, width: int, model: str, cache: Path | None) -> None:
        self._model, self._cache = model, cache
        # Few texts, because fitting shows no progress.
        vectors = embeddings.embed(_spread_over(series, 256).to_pylist(), model, cache)
        too_wide = vectors.shape[1] > width
        self._axes = np.linalg.svd(vectors)[2][:width].T if too_wide else np.eye(vectors.shape[1], dtype="f4")
        self._mean = _same_length(vectors @ self._axes).mean(axis=0)
        self.width = len(self._mean)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        vectors = embeddings.embed(normalised(cells_of(series)).to_pylist(), self._model, self._cache, progress)
        return _same_length(vectors @ self._axes) - self._mean


def _part(series: pd.Series, column: Column, room: Room) -> TfIdf | _Embedded:
    width = max(room.width, 16)
    return _Embedded(series, width, room.embeddings, room.cache) if room.embeddings else TfIdf(series, width)


TEXT = ColumnKind(
    turn=3,
    guess=_guess,
    part=_part,
    wanted_width=lambda series, embedded: _EMBEDDING_WIDTH if embedded else _TFIDF_WIDTH,
)
