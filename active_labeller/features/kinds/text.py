"""Sentences, and values that seldom repeat."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cache import Arrays, cached, key_of
from active_labeller.features.cells import Progress, cells_of, normalised
from active_labeller.features.column import Column
from active_labeller.features.editions import FIRST
from active_labeller.features.kinds.base import ColumnKind, Display, Part, Room
from active_labeller.features.kinds.sample import ID_NAME, IDENTIFIER, ColumnSample, distinct, share
from active_labeller.features.meaning import LENGTH
from active_labeller.features.unspaced import has_unspaced
from alcore.arrays import unit

_TFIDF_WIDTH, _NEW_WIDTH = 256, 32
_WORTH_CACHING = 20_000  # bytes of text


def _guess(sample: ColumnSample) -> Column | None:
    values = sample.values
    count, variety = distinct(sample.series)
    # Some scripts put no spaces between words.
    sentences = share(values, r"(\S+\s+){3}\S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{5}") > 0.5
    if sentences and (count > 50 or variety > 0.5):
        return Column("text")
    if variety <= 0.5 or count < 2:
        return None
    if (ID_NAME.search(sample.name) and (variety > 0.9 or count > 20)) or (
        variety > 0.9 and share(values, r"^[\w#-]*\d[\w-]*$") > 0.9
    ):
        return IDENTIFIER
    return Column("text") if count > 20 or share(values, r"\s") > 0.5 else None


def _spread_over(series: pd.Series, rows: int) -> pa.Array:
    return normalised(cells_of(series.iloc[:: -(-len(series) // rows)]))


class TfIdf:
    def __init__(self, series: pd.Series, column: Column, room: Room) -> None:
        from active_labeller.features.tf_idf import TextVectors, fit_text  # scikit-learn takes a second to import

        cells, width = _spread_over(series, 20_000), max(room.width, 16)
        paired = room.edition > FIRST and has_unspaced(cells)

        def fit() -> Arrays:
            arrays = fit_text(cells, width, paired)
            vectors = _encode(TextVectors(arrays, paired), cells)
            return arrays | {"mean": vectors.sum(axis=0) / np.float32(max(vectors.any(axis=1).sum(), 1))}

        self._cache, self._key = room.cache, key_of("tf-idf of pairs" if paired else "tf-idf", width, cells)
        arrays = cached(self._cache_for(cells), self._key, fit)
        self.vectors, self._mean = TextVectors(arrays, paired), arrays["mean"]
        self.width = len(self._mean)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        """Zeros for a text that is blank, or has no word or piece of one that the table has."""
        cells = cells_of(series)

        def encode() -> Arrays:
            vectors = _encode(self.vectors, normalised(cells))
            return {"rows": (vectors - self._mean) * vectors.any(axis=1, keepdims=True)}

        return cached(self._cache_for(cells), key_of(self._key, cells), encode)["rows"]

    def __getstate__(self) -> dict[str, object]:
        """A copy may go to a computer that has no such folder."""
        return vars(self) | {"_cache": None}

    def _cache_for(self, cells: pa.Array) -> Path | None:
        return self._cache if cells.nbytes >= _WORTH_CACHING else None


def _encode(vectors: Callable[[pa.Array], np.ndarray], cells: pa.Array) -> np.ndarray:
    return _in_chunks(lambda some: unit(vectors(some)), cells)


def _in_chunks(vectors: Callable[[pa.Array], np.ndarray], cells: pa.Array) -> np.ndarray:
    # Long texts go a few at a time, because their n-grams take far more memory than they do.
    step = max(1, len(cells) * 2_000_000 // (pc.sum(pc.binary_length(cells)).as_py() + 1))
    return np.vstack([LENGTH * vectors(cells[i : i + step]) for i in range(0, len(cells), step)])


class NewWords:
    """The words that an added file uses far more than the earlier rows. The original features barely cover them."""

    def __init__(self, arrays: Arrays, paired: bool) -> None:
        from active_labeller.features.tf_idf import WordVectors

        self.vectors, self.width = WordVectors(arrays, paired), arrays["axes"].shape[1]

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        """Not normalised, so that a text with none of those words stays at zero."""
        return _in_chunks(self.vectors, normalised(cells_of(series)))


def _new_words(new: pd.Series, old: pd.Series, parts: Sequence[Part], room: Room) -> Part | None:
    from active_labeller.features.tf_idf import fit_new_words

    cells = _spread_over(new, 20_000)
    paired = has_unspaced(cells)
    arrays = fit_new_words(cells, _spread_over(old, 20_000), min(room.width, _NEW_WIDTH), paired)
    return None if arrays is None else NewWords(arrays, paired)


def joined_texts(frame: pd.DataFrame, names: Sequence[str]) -> pa.Array:
    """A title and its abstract are embedded as one."""
    cells = [normalised(cells_of(frame[name])) for name in names]
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*cells, pa.scalar("\n", pa.large_string())))


TEXT = ColumnKind(
    turn=5,
    guess=_guess,
    part=TfIdf,
    novelty=_new_words,
    wanted_width=lambda series: _TFIDF_WIDTH,
    to_embed=joined_texts,
    has_words=True,
    display=Display.PROSE,
    method="TF-IDF of words and character n-grams, reduced by SVD",
)
