"""A table of cell text becomes the matrix that models learn from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcore.errors import InputError
from alcore.features.cells import Progress, cells_of, sample_of
from alcore.features.columns import Column, parse_dates, parse_numbers
from alcore.features.embeddings import embed

_FIT_ROWS = 50_000
_CHUNK_ROWS = 25_000
_MATRIX_CELLS = 80_000_000  # 320 MB, beyond which categories and text get fewer features
_MAX_WIDTH = 4096
_CATEGORY_WIDTH = 100
_TEXT_WIDTH = 256
_EMBEDDING_WIDTH = 1024
_TEXT_LENGTH = 5.0  # a text weighs as much as 25 standardised numbers
_MAX_Z = 1000.0


class _Part(Protocol):
    """The features of one column."""

    width: int

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray: ...


class Encoder:
    """Learns scales and vocabularies from `frame`, then encodes any table that has those columns.

    >>> frame = pd.DataFrame({"size": ["1", "3"], "colour": ["red", "blue"]})
    >>> encoder = Encoder(frame, {"size": Column("number"), "colour": Column("category")})
    >>> encoder.sources, encoder.transform(frame).tolist()
    (['size', 'colour', 'colour'], [[-1.0, -0.5, 0.5], [1.0, 0.5, -0.5]])
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        columns: Mapping[str, Column],
        *,
        embeddings: str | None = None,
        cache: Path | None = None,
    ) -> None:
        used = {name: column for name, column in columns.items() if column.kind != "ignored"}
        _require(frame, list(used))
        if not len(frame):
            raise InputError("The table has no rows to learn from.")
        rows = sample_of(pd.DataFrame(index=range(len(frame))), _FIT_ROWS).index

        def sample(name: str) -> pd.Series:
            """One column at a time, because a copy of a wide table may not fit in memory."""
            return frame[name] if len(rows) == len(frame) else frame[name].take(rows)

        parts: dict[str, _Part] = {}
        wanted = {}
        for name, column in used.items():
            if column.kind == "category":
                wanted[name] = min(sample(name).nunique(), _CATEGORY_WIDTH)
            elif column.kind == "text":
                wanted[name] = _EMBEDDING_WIDTH if embeddings else _TEXT_WIDTH
            else:
                parts[name] = (_Number if column.kind == "number" else _Date)(sample(name), column)
        room = min(_MATRIX_CELLS // len(frame), _MAX_WIDTH) - sum(part.width for part in parts.values())
        # Modest columns go first, so that what they leave is shared among the rest.
        for done, name in enumerate(sorted(wanted, key=wanted.__getitem__)):
            share = min(wanted[name], room // (len(wanted) - done))
            if used[name].kind == "category":
                parts[name] = _Category(sample(name), max(share, 2))
            elif embeddings:
                parts[name] = _Embedded(sample(name), max(share, 16), embeddings, cache)
            else:
                parts[name] = _Text(sample(name), max(share, 16))
            room -= parts[name].width
        self._parts = {name: parts[name] for name in used}
        # With nothing to learn from there is one nameless feature, always zero.
        self.sources: list[str] = [name for name in used for _ in range(parts[name].width)] or [""]

    def transform(self, frame: pd.DataFrame, progress: Progress | None = None) -> np.ndarray:
        """A finite, C-contiguous float32 matrix, with one column for each of `sources`."""
        _require(frame, list(self._parts))
        try:
            matrix = np.zeros((len(frame), len(self.sources)), np.float32)
        except MemoryError as error:
            raise InputError(
                f"There is not enough memory for {len(self.sources):,} features of {len(frame):,} rows. "
                "Close other programs, ignore some columns, or split the table."
            ) from error
        done = size = 0

        def report(share: float, doing: str) -> None:
            if progress:
                progress((done + share * size) / max(matrix.size, 1), doing)

        for top in range(0, len(frame), _CHUNK_ROWS):
            rows, left = frame.iloc[top : top + _CHUNK_ROWS], 0
            report(0, "Preparing the features")
            for name, part in self._parts.items():
                size = len(rows) * part.width
                matrix[top : top + len(rows), left : left + part.width] = part(rows[name], report)
                left += part.width
                done += size
        if progress:
            progress(1.0, "The features are ready")
        return matrix

    def words(self, column: str, weights: np.ndarray, count: int = 30) -> list[tuple[str, float]]:
        """The words that `weights`, one for each feature of `column`, favour or oppose most strongly."""
        part = self._parts.get(column)
        return part.vectors.words(np.asarray(weights), count) if isinstance(part, _Text) else []


def _require(frame: pd.DataFrame, names: list[str]) -> None:
    if missing := [f'"{name}"' for name in names if name not in frame]:
        raise InputError(f"The table lacks columns that the model uses: {', '.join(missing)}. Add or rename them.")


class _Scale:
    """Z-scores, with the mean for a missing value."""

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        # Dividing by the largest first keeps the squares of huge numbers from overflowing.
        self._unit = np.abs(known).max(initial=0) or 1.0
        known = known / self._unit if len(known) else np.zeros(1)
        self._mean, self._spread = known.mean(), known.std() or 1.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            scores = (values / self._unit - self._mean) / self._spread
        return np.where(np.isnan(scores), 0, scores).clip(-_MAX_Z, _MAX_Z)


class _Number:
    def __init__(self, series: pd.Series, column: Column) -> None:
        self._column = column
        values = parse_numbers(series, column)
        self._scale, self._missing = _Scale(values), np.isnan(values).mean()
        self.width = 2 if self._missing else 1

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        values = parse_numbers(series, self._column)
        return np.column_stack([self._scale(values), np.isnan(values) - self._missing][: self.width])


class _Date:
    """A trend, the places in the year, week and day, and whether the date is missing."""

    def __init__(self, series: pd.Series, column: Column) -> None:
        self._column = column
        seconds = self._seconds(series)
        self._scale = _Scale(seconds)
        raw = self._raw(seconds)
        self._means = np.nansum(raw, axis=0) / np.maximum(np.isfinite(raw).sum(axis=0), 1)
        self._varies = (np.abs(raw - self._means) > 1e-6).any(axis=0)
        self.width = int(self._varies.sum())

    def _seconds(self, series: pd.Series) -> np.ndarray:
        return (parse_dates(series, self._column) - np.datetime64(0, "s")) / np.timedelta64(1, "s")

    def _raw(self, seconds: np.ndarray) -> np.ndarray:
        days, time = np.divmod(seconds, 86_400)
        angles = 2 * np.pi * np.column_stack([days / 365.2425, days % 7 / 7, time / 86_400])
        return np.column_stack([self._scale(seconds), np.sin(angles), np.cos(angles), np.isnan(seconds)])

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        return np.nan_to_num(self._raw(self._seconds(series)) - self._means)[:, self._varies]


def _folded(series: pd.Series) -> pa.Array:
    """One spelling for `Male` and `male `. In a short code, case may carry meaning."""
    cells = pc.utf8_trim_whitespace(pc.utf8_normalize(cells_of(series), "NFKD"))
    return pc.if_else(pc.greater(pc.utf8_length(cells), 2), pc.utf8_lower(cells), cells)


class _Category:
    def __init__(self, series: pd.Series, width: int) -> None:
        counts = _folded(series).value_counts()
        order = [("counts", "descending"), ("values", "ascending")]
        commonest = counts.take(pc.sort_indices(counts, sort_keys=order)[:width])
        self._values = commonest.field("values")
        self._frequencies = np.asarray(commonest.field("counts"), np.float32) / len(series)
        self.width = len(commonest)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        codes = pc.index_in(_folded(series), self._values).fill_null(-1)
        return (np.asarray(codes)[:, None] == np.arange(self.width)) - self._frequencies


def _same_length(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors * (_TEXT_LENGTH / np.maximum(lengths, 1e-6))


def _spread_over(series: pd.Series, rows: int) -> pa.Array:
    return cells_of(series.iloc[:: -(-len(series) // rows)])


class _Text:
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
        return self._encode(cells_of(series)) - self._mean


class _Embedded:
    def __init__(self, series: pd.Series, width: int, model: str, cache: Path | None) -> None:
        self._model, self._cache = model, cache
        # Few texts, because fitting shows no progress.
        vectors = embed(_spread_over(series, 256).to_pylist(), model, cache)
        too_wide = vectors.shape[1] > width
        self._axes = np.linalg.svd(vectors)[2][:width].T if too_wide else np.eye(vectors.shape[1], dtype="f4")
        self._mean = _same_length(vectors @ self._axes).mean(axis=0)
        self.width = len(self._mean)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        vectors = embed(cells_of(series).to_pylist(), self._model, self._cache, progress)
        return _same_length(vectors @ self._axes) - self._mean
