"""What changes in a project only when rows are added: its table, how the columns are read, and the rows set aside."""

import io
import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.features.cells import Progress
from active_labeller.features.encoder import Encoder
from active_labeller.features.kinds import kind_of, text_columns
from active_labeller.features.matrix import Features, ModelEmbedder
from active_labeller.features.term_features import TermFeatures
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.learning.duplicates import Duplicates
from active_labeller.learning.files import File
from active_labeller.learning.guess_column import GuessColumn
from active_labeller.storage.events import AddRows
from active_labeller.storage.settings import Settings, key_texts
from active_labeller.storage.store import Store
from active_labeller.tables.write import write_table
from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.estimation.label_quality import LabelQuality, judge_labels
from alcore.models import make_estimator
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.text import reads_names
from alcore.pool import SHORTLIST, STATE_SIZE, Pool, TermPool
from alcore.view import View

CACHE_FOLDER = ".embeddings"
Growing = TypeVar("Growing", Features, TermFeatures)


@dataclass(eq=False)
class ProjectData:
    frame: pd.DataFrame
    settings: Settings
    # Where the features of text are cached.
    cache: Path
    progress: Progress | None = None
    saved: bool = False
    lacks_embeddings: bool = False
    # Why the names could not be embedded, if the rows' embeddings were cached but their model is gone.
    names_problem: str = ""
    # With added rows: the files that the table is made of, and how many of its columns the first one had.
    _files: tuple[File, ...] = ()
    _first_width: int = 0
    _embedded: Features | None = field(default=None, init=False)
    _pools: dict[Features, Pool] = field(default_factory=dict, init=False)
    _term_pools: dict[bool, TermPool] = field(default_factory=dict, init=False)
    _estimator: tuple[object, Estimator | InformedEstimator] | None = field(default=None, init=False)
    _quality: tuple[Pool, object, dict[int, int], LabelQuality] | None = field(default=None, init=False)

    @classmethod
    def load(cls, store: Store, progress: Progress | None) -> "ProjectData":
        frame = read_cells(store.part("cells"))
        return cls(frame, Settings.from_json(store.part("settings")), cache_beside(store.path), progress, saved=True)

    def parts(self, source: bytes) -> dict[str, bytes]:
        """The cells are kept as they were read, so that a better reader can never shift a label's row."""
        return {"settings": self.settings.to_json(), "cells": write_table(self.frame, "parquet"), "source": source}

    def without_features(self) -> "ProjectData":
        return replace(self)

    def reseeded(self, seed: int) -> "ProjectData":
        """For another run on the same table. It shares the features, and draws its own random numbers."""
        other = copy(self)
        other.settings = replace(self.settings, seed=seed)
        other._pools = {features: pool.reseeded(seed) for features, pool in self._pools.items()}
        return other

    def with_file(self, event: AddRows, cells: pd.DataFrame) -> "ProjectData":
        """A column that only one of the two has is blank in the other. What has been worked out is carried over."""
        old, frame = self.settings, pd.concat([self.frame, cells], ignore_index=True)
        frame = frame.assign(**{name: frame[name].fillna("").astype("str") for name in {*self.frame} ^ {*cells}})
        holdout, key_labels = old.holdout + event.holdout, old.key_labels | (event.key_labels or {})
        settings = replace(old, rows=len(frame), holdout=holdout, key_labels=key_labels)
        file = File(event.file_name, range(event.start, event.stop), range(len(old.holdout), len(holdout)))
        grown = replace(self, frame=frame, settings=settings, _files=(*self.files, file), _first_width=self.first_width)
        for name in ("_words", "terms"):
            if name in vars(self):
                vars(grown)[name] = grown._grown(getattr(self, name), [file])
        return grown

    def _grown(self, features: Growing, files: Sequence[File]) -> Growing:
        for file in files:
            new = self.frame[file.slice].reset_index(drop=True)
            features = features.grown(self.frame[: file.rows.start], new, self.settings.columns)
        return features

    @cached_property
    def files(self) -> tuple[File, ...]:
        settings = self.settings
        return self._files or (File(settings.file_name, range(settings.rows), range(len(settings.holdout))),)

    @property
    def first_width(self) -> int:
        return self._first_width or self.frame.shape[1]

    @cached_property
    def guesses(self) -> GuessColumn | None:
        name = self.settings.guesses
        return None if name is None else GuessColumn(self.frame[name], self._probes)

    @cached_property
    def holdout(self) -> Ints:
        return np.array(self.settings.holdout, dtype=np.int64)

    @property
    def encoder(self) -> Encoder:
        return self._words.encoder

    @cached_property
    def _words(self) -> Features:
        first, settings = self.frame[self.files[0].slice], self.settings
        features = Features.fit(first, settings.columns, self.cache, self.progress, settings.edition)
        return self._grown(features, self.files[1:])

    @property
    def has_text(self) -> bool:
        return bool(text_columns(self.settings.columns))

    @property
    def wants_embeddings(self) -> bool:
        embeddable = any(kind_of(column).to_embed for column in self.settings.columns.values())
        return bool(self.settings.embeddings and embeddable and not self.lacks_embeddings)

    @property
    def has_embeddings(self) -> bool:
        return self._embedded is not None

    def embed(self, progress: Progress | None) -> None:
        """Computes the sentence embeddings, or reads them from the cache."""
        if self._embedded is None and self.settings.embeddings:
            embedder = ModelEmbedder(self.settings.embeddings, self.cache)
            files = [file.slice for file in self.files]
            self._embedded = self._words.with_embeddings(self.frame, embedder, self.cache, progress, files)

    def features(self, embedded: bool) -> Features:
        if not (embedded and self.wants_embeddings):
            return self._words
        try:
            self.embed(self.progress)
        except InputError as error:
            if not self.saved:
                raise
            # A project that has moved to a machine without its embedding model must not lock its labels away.
            self.lacks_embeddings = True
            warnings.warn(f"The text is read by TF-IDF instead, so predictions will differ. {error}", stacklevel=1)
        return self._embedded or self._words

    def pool(self, embedded: bool) -> Pool:
        features = self.features(embedded)
        if features not in self._pools:
            matrix, seed, self.progress = features.matrix, self.settings.seed, None
            self._pools[features] = Pool(matrix, seed, matrix[self._probes], SHORTLIST, features.text_columns, True)
        return self._pools[features]

    @cached_property
    def duplicates(self) -> Duplicates:
        return Duplicates.of(self.frame, self.settings.columns, self.settings.edition)

    def label_quality(self, view: View, labels: dict[int, int]) -> LabelQuality:
        """The last one is kept."""
        known = self._quality
        if known is None or known[0] is not view.pool or known[1] != view.estimator or known[2] != labels:
            rows = np.array(sorted(labels), dtype=np.int64)
            given = np.array([labels[row] for row in rows.tolist()], dtype=np.int64)
            copies = self.duplicates.groups[rows] if self.duplicates.copies else rows
            made = judge_labels(
                view.pool.inputs, view.estimator, rows, given, copies, self.settings.seed, view.label_type
            )
            known = self._quality = view.pool, view.estimator, dict(labels), made
        return known[3]

    @cached_property
    def _probes(self) -> Ints:
        """They are of the first file, so that the heatmap follows the same rows throughout."""
        rows, reserved = len(self.files[0].rows), len(self.files[0].reserved)
        if reserved >= STATE_SIZE:
            return self.holdout[reserved - STATE_SIZE : reserved]
        return np.resize(np.random.default_rng(self.settings.seed).permutation(rows), STATE_SIZE)

    @cached_property
    def terms(self) -> TermFeatures:
        return self._grown(TermFeatures.fit(self.frame[self.files[0].slice], self.settings.columns), self.files[1:])

    def term_pool(self, embedded: bool) -> TermPool:
        if embedded not in self._term_pools:
            dense, seed, self.progress = partial(self.pool, embedded), self.settings.seed, None
            self._term_pools[embedded] = TermPool(self.terms.matrix, dense, seed, self._probes)
        return self._term_pools[embedded]

    def estimator(
        self, model: Any, embedded: bool, phrases: list[str], label_type: NamedLabelType
    ) -> Estimator | InformedEstimator:
        """`phrases` say what each class is about. The same arguments give the same estimator, and so reuse its fits."""
        features, estimator = self.features(embedded), make_estimator(model)
        named = reads_names(estimator, features.text_columns)
        key = (features, id(estimator) if isinstance(model, str) else id(model), phrases if named else None)
        if self._estimator is None or self._estimator[0] != key:
            about = features.text_columns, self._placed(features, phrases) if named else None, features.only_text
            self._estimator = key, label_type.estimator(estimator, features.matrix, *about, self.settings.seed)
        return self._estimator[1]

    def _placed(self, features: Features, phrases: list[str]) -> Floats:
        try:
            self.names_problem = ""
            return features.place(phrases)
        except InputError as error:
            self.names_problem = f"The classes' names are matched by their words alone. {error}"
            warnings.warn(self.names_problem, stacklevel=1)
            return features.place(phrases, by_words=True)

    @property
    def size(self) -> int:
        """About how many bytes it holds in memory."""
        made = [vars(self).get("_words"), self._embedded]
        terms = 2 * self.terms.matrix.data.nbytes if "terms" in vars(self) else 0
        return (
            int(self.frame.memory_usage().sum()) + terms + sum(features.matrix.nbytes for features in made if features)
        )

    def row(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self._arrays.items()}

    @cached_property
    def _arrays(self) -> dict[str, pd.api.extensions.ExtensionArray]:
        """Reading a row from these is ten times quicker than from the frame."""
        return {name: self.frame[name].array for name in self.settings.columns}

    def key_label(self, row: int) -> int | None:
        return None if self._key is None else self.settings.key_labels.get(self._key.iat[row])

    @cached_property
    def _key(self) -> pd.Series | None:
        return None if self.settings.answer_key is None else key_texts(self.frame, self.settings.answer_key)

    @property
    def has_key_label(self) -> NDArray[np.bool_]:
        """For every row, whether the answer key has its class. All true if there is no key."""
        everywhere = np.ones(self.settings.rows, bool)
        return everywhere if self._key is None else everywhere & self._key.isin(self.settings.key_labels).to_numpy()

    @cached_property
    def holdout_key(self) -> Ints:
        """The answer key's class for each holdout row, or -1."""
        labels = map(self.key_label, self.settings.holdout)
        return np.array([-1 if label is None else label for label in labels], dtype=np.int64)


def read_cells(part: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(part)).astype("str")


def cache_beside(project: Path) -> Path:
    return project.parent / CACHE_FOLDER
