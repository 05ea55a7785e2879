"""A table's feature matrix. It can gain embeddings, and encode other rows and class names in the same space."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features import embeddings
from active_labeller.features.cache import Arrays, key_of
from active_labeller.features.cells import Progress, cells_of, normalised
from active_labeller.features.column import Column
from active_labeller.features.editions import LATEST
from active_labeller.features.encoder import Encoder
from active_labeller.features.kinds import text_columns
from active_labeller.features.kinds.text import TEXT
from active_labeller.features.meaning import LENGTH, WIDTH, Meaning
from active_labeller.features.picture_names import PictureNames
from active_labeller.features.picture_vectors import PictureEmbedder
from active_labeller.features.smoothed import Smoothed
from alcore.arrays import Floats, Ints, unit

Embedder = Callable[[pa.Array, Progress | None], Floats]
# Names that are no clue to what their rows say.
_NO_CLUE = re.compile(r"(?i)((class|label|group|category|type|cluster|code|topic) ?)?([a-z]? ?\d*|yes|no|true|false)")


@dataclass(frozen=True)
class ModelEmbedder:
    model: str
    cache: Path | None

    def __call__(self, texts: pa.Array, progress: Progress | None) -> Floats:
        return embeddings.embed(texts.to_pylist(), self.model, self.cache, progress)


@dataclass(frozen=True, eq=False)
class Features:
    encoder: Encoder
    matrix: Floats
    # The columns that hold text.
    texts: list[str]
    meaning: Meaning | None = None
    embedder: Embedder | None = None
    picture_names: PictureNames | None = None

    @classmethod
    def fit(
        cls,
        frame: pd.DataFrame,
        columns: Mapping[str, Column],
        cache: Path | None,
        progress: Progress | None = None,
        edition: int = LATEST,
    ) -> "Features":
        encoder = Encoder(frame, columns, cache=cache, edition=edition)
        return cls(encoder, encoder.transform(frame, progress), text_columns(columns))

    def grown(self, old: pd.DataFrame, new: pd.DataFrame, columns: Mapping[str, Column]) -> "Features":
        """With the `new` rows after the `old` ones, which it was fitted on. It must have no embeddings yet."""
        return Features(*self.encoder.grown(self.matrix, old, new, columns), self.texts)

    def with_embeddings(
        self,
        frame: pd.DataFrame,
        embedder: Embedder,
        cache: Path | None = None,
        progress: Progress | None = None,
        files: Sequence[slice] = (slice(None),),
    ) -> "Features":
        """`frame` is the one that it was fitted on. The matrix gains the columns of `Meaning` at its end.

        The rows of each of the `files` are embedded apart, so that the earlier ones' are found in the cache.
        """
        texts, words = self._to_embed(frame), self.matrix[:, self._words]

        def compute() -> Arrays:
            embedded = np.vstack([_embedded(texts[rows], embedder, progress) for rows in files])
            meaning = Meaning.fit(embedded, words)
            return meaning.arrays() | {"rows": LENGTH * meaning.smoothed(embedded, words)}

        def key(model: object) -> str:
            recipe = "meaning with pairs" if self.encoder.paired else "meaning"
            return key_of(recipe, WIDTH, model, self.texts, words.shape, texts)

        name = embedder.model if isinstance(embedder, ModelEmbedder) else None
        arrays = embeddings.cached_for(name, cache, key, compute)
        matrix = np.hstack([self.matrix, arrays.pop("rows")])
        return replace(self, matrix=matrix, meaning=Meaning(**arrays), embedder=embedder)

    def with_picture_embeddings(
        self, pictures: pd.DataFrame, model: str, cache: Path | None, progress: Progress | None
    ) -> "Features":
        """The pictures' embeddings replace their pixel features."""
        encoder, matrix = self.encoder, self.matrix
        for _, cells in pictures.items():
            encoder, matrix = encoder.with_part(matrix, cells, Smoothed(cells, PictureEmbedder(model), cache, progress))
        return replace(self, encoder=encoder, matrix=matrix)

    @property
    def picture_model(self) -> str | None:
        readers = (part.reader for part in self.encoder.smoothed.values())
        return next((reader.model for reader in readers if isinstance(reader, PictureEmbedder)), None)

    def _to_embed(self, frame: pd.DataFrame) -> pa.Array:
        assert TEXT.to_embed is not None
        return TEXT.to_embed(frame, self.texts)

    @cached_property
    def sources(self) -> list[str]:
        """For each column of the matrix, the table's column that it comes from."""
        extra = self.matrix.shape[1] - len(self.encoder.sources)
        return self.encoder.sources + [" + ".join(self.texts)] * extra

    @cached_property
    def text_columns(self) -> Ints | None:
        """The matrix's columns in which texts, pictures and long vectors are best compared, if it has any."""
        columns = np.concatenate([self._said, self._smoothed])
        return columns if len(columns) else None

    @property
    def _said(self) -> Ints:
        return np.arange(len(self.encoder.sources), self.matrix.shape[1]) if self.meaning else self._words

    @property
    def _smoothed(self) -> Ints:
        return np.flatnonzero(np.isin(self.encoder.sources, list(self.encoder.smoothed)))

    @cached_property
    def _words(self) -> Ints:
        return np.flatnonzero([name in self.texts for name in self.encoder.sources])

    @property
    def only_text(self) -> bool:
        return len(self._words) + len(self._smoothed) == len(self.encoder.sources)

    def transform(self, frame: pd.DataFrame, progress: Progress | None = None) -> Floats:
        matrix = self.encoder.transform(frame, progress)
        if not (self.meaning and self.embedder):
            return matrix
        embedded = _embedded(self._to_embed(frame), self.embedder, progress)
        return np.hstack([matrix, LENGTH * self.meaning.smoothed(embedded, matrix[:, self._words])])

    def portable(self) -> "Features":
        """A copy that can encode other rows, but holds neither this table's rows nor a cache folder."""
        embedder = replace(self.embedder, cache=None) if isinstance(self.embedder, ModelEmbedder) else self.embedder
        encoder, matrix = deepcopy(self.encoder), self.matrix[:0].copy()
        return replace(self, encoder=encoder, matrix=matrix, embedder=embedder, picture_names=None)

    def place(self, phrases: Sequence[str], by_words: bool = False) -> Floats:
        """Where a row with just this text would lie in `text_columns`, at length 1. Zeros if nothing is known."""
        assert self.text_columns is not None
        placed = np.zeros((len(phrases), len(self.text_columns)), np.float32)
        said = [place for place, phrase in enumerate(phrases) if phrase]
        if said and self.texts:
            series = pd.Series([phrases[place] for place in said], dtype="str")
            words = np.hstack([self.encoder.place(name, series) for name in self.texts])
            if self.meaning and self.embedder:
                nothing = np.zeros((len(said), len(self.meaning.mean)))
                embedded = nothing if by_words else self.embedder(normalised(cells_of(series)), None)
                placed[said, : len(self._said)] = self.meaning.place(embedded, words)
            else:
                placed[said, : len(self._said)] = unit(words)
        if self.picture_names and not by_words:
            sample = self.matrix[np.ix_(self.picture_names.rows, self._smoothed)]
            placed[said, len(self._said) :] = self.picture_names.place([phrases[place] for place in said], sample)
            placed = unit(placed)
        return placed


def _embedded(texts: pa.Array, embedder: Embedder, progress: Progress | None) -> Floats:
    rows = embedder(texts, progress)
    rows[np.asarray(pc.equal(texts, ""))] = 0
    return rows


def class_phrase(name: str, description: str = "") -> str:
    """What a class's name and description say about its rows, as words.

    >>> class_phrase("card_arrival"), class_phrase("BookTable"), class_phrase("A"), class_phrase("class 2", "refunds")
    ('card arrival', 'book table', '', 'refunds')
    """
    words = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_/]", " ", name).lower().split())
    return ": ".join(filter(None, ["" if _NO_CLUE.fullmatch(words) else words, description.strip()]))
