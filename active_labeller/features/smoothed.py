"""The features of a column whose cells stand for vectors. As with texts, each is drawn towards those nearest it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from active_labeller.features.cache import cached, key_of
from active_labeller.features.cells import Progress
from active_labeller.features.meaning import LENGTH, Meaning

# A vector for each cell, or zeros if it has none. It may keep them in the folder.
Reader = Callable[[pd.Series, Path | None, Progress], np.ndarray]
_WORTH_CACHING = 500  # rows


class Smoothed:
    def __init__(self, series: pd.Series, reader: Reader, cache: Path | None, progress: Progress | None = None) -> None:
        self.reader, self._cache = reader, cache
        rows = reader(series, cache, progress or (lambda *_: None))
        self._key = key_of("smoothed", rows)
        arrays = cached(self._cache_for(rows), self._key, lambda: Meaning.fit(rows, rows[:, :0]).arrays())
        self._meaning = Meaning(**arrays)
        self.width = self._meaning.axes.shape[1]

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        if not (rows := self.reader(series, self._cache, progress)).any():
            return np.zeros((len(rows), self.width), np.float32)
        return cached(
            self._cache_for(rows),
            key_of(self._key, rows),
            lambda: {"rows": LENGTH * self._meaning.smoothed(rows, rows[:, :0])},
        )["rows"]

    def refitted(self, series: pd.Series) -> "Smoothed":
        return Smoothed(series, self.reader, self._cache)

    def __getstate__(self) -> dict[str, object]:
        """A copy may go to a computer that has no such folder."""
        return vars(self) | {"_cache": None}

    def _cache_for(self, rows: np.ndarray) -> Path | None:
        return self._cache if len(rows) >= _WORTH_CACHING else None
