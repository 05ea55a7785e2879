"""What changes in a project only when rows are added: its table, how the columns are read, and the rows set aside."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.errors import Cancelled
from active_labeller.features import embeddings
from active_labeller.features.cells import Progress
from active_labeller.features.encoder import Encoder
from active_labeller.features.kinds import picture_columns, text_columns
from active_labeller.features.matrix import Features, ModelEmbedder
from active_labeller.features.picture_names import PictureNames
from active_labeller.features.term_features import TermFeatures
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.learning.duplicates import Duplicates
from active_labeller.learning.files import File
from active_labeller.learning.guess_column import GuessColumn
from active_labeller.learning.quality_cache import cached_quality
from active_labeller.storage.events import AddRows
from active_labeller.storage.picture_parts import pack_pictures, pictures_beside, unpack_pictures
from active_labeller.storage.settings import Settings, key_texts
from active_labeller.storage.state import Embedded
from active_labeller.storage.store import Store
from active_labeller.tables.picture_columns import by_content, with_pictures
from active_labeller.tables.write import write_table
from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.estimation.label_quality import LabelQuality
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
    # Where whatever is slow to compute is cached.
    cache: Path
    progress: Progress | None = None
    saved: bool = False
    # A `Picture` for each cell of the columns of pictures.
    pictures: pd.DataFrame = field(default_factory=pd.DataFrame)
    lacks_embeddings: bool = False
    # Whether a job can compute slow embeddings meanwhile, and whether the features are doing without them for now.
    has_background: bool = False
    postponed: bool = False
    # Why the names could not be embedded, if the rows' embeddings were cached but their model is gone.
    names_problem: str = ""
    # With added rows: the files that the table is made of, and how many of its columns the first one had.
    _files: tuple[File, ...] = ()
    _first_width: int = 0
    _embedded: dict[Embedded, Features] = field(default_factory=dict, init=False)
    _pools: dict[Features, Pool] = field(default_factory=dict, init=False)
    _term_pools: dict[Embedded, TermPool] = field(default_factory=dict, init=False)
    _estimator: tuple[object, Estimator | InformedEstimator] | None = field(default=None, init=False)
    _quality: tuple[Pool, object, dict[int, int], LabelQuality] | None = field(default=None, init=False)

    @classmethod
    def load(cls, store: Store, progress: Progress | None) -> "ProjectData":
        settings = Settings.from_json(store.part("settings"))
        frame, pictures = read_rows(store, "cells", settings)
        return cls(frame, settings, cache_beside(store.path), progress, saved=True, pictures=pictures)

    def parts(self, source: bytes) -> dict[str, bytes]:
        """The project file's parts.

        The cells are stored as read, so that a later release can never renumber the rows.
        """
        return {"settings": self.settings.to_json(), "source": source} | row_parts("cells", self.frame, self.pictures)

    def without_features(self) -> "ProjectData":
        return replace(self, postponed=False)

    def reseeded(self, seed: int) -> "ProjectData":
        """For another run on the same table. It shares the features, and draws its own random numbers."""
        other = copy(self)
        other.settings = replace(self.settings, seed=seed)
        other._pools = {features: pool.reseeded(seed) for features, pool in self._pools.items()}
        return other

    def with_file(self, event: AddRows, cells: pd.DataFrame, pictures: pd.DataFrame) -> "ProjectData":
        """A column that only one of the two has is blank in the other. What has been worked out is carried over."""
        old, frame = self.settings, pd.concat([self.frame, cells], ignore_index=True)
        frame = frame.assign(**{name: frame[name].fillna("").astype("str") for name in {*self.frame} ^ {*cells}})
        holdout, key_labels = old.holdout + event.holdout, old.key_labels | (event.key_labels or {})
        settings = replace(old, rows=len(frame), holdout=holdout, key_labels=key_labels)
        file = File(event.file_name, range(event.start, event.stop), range(len(old.holdout), len(holdout)))
        grown = replace(self, frame=frame, settings=settings, _files=(*self.files, file), _first_width=self.first_width)
        grown.pictures, grown.postponed = pd.concat([self.pictures, pictures], ignore_index=True), False
        for name in ("_words", "terms"):
            if name in vars(self):
                vars(grown)[name] = grown._grown(getattr(self, name), [file])
        return grown

    def _grown(self, features: Growing, files: Sequence[File]) -> Growing:
        for file in files:
            new = self._seen[file.slice].reset_index(drop=True)
            features = features.grown(self._seen[: file.rows.start], new, self.settings.columns)
        return features

    @cached_property
    def _seen(self) -> pd.DataFrame:
        return with_pictures(self.frame, self.pictures)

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
        first, settings = self._seen[self.files[0].slice], self.settings
        features = Features.fit(first, settings.columns, self.cache, self.progress, settings.edition)
        return self._grown(features, self.files[1:])

    @property
    def has_text(self) -> bool:
        return bool(text_columns(self.settings.columns))

    @property
    def models(self) -> list[str]:
        """The embedding models that it uses."""
        named = [self.has_text and self.settings.embeddings, self.settings.picture_model, self.settings.names_model]
        return [] if self.lacks_embeddings else [model for model in named if model]

    @property
    def wants_embeddings(self) -> bool:
        return bool(self.models)

    @property
    def has_quick_model(self) -> bool:
        return any(map(embeddings.stand_in, self.models)) or bool(self.settings.names_model)

    @property
    def best_embeddings(self) -> Embedded:
        """The best embeddings that are ready."""
        return next((one for one in (Embedded.YES, Embedded.QUICK) if one in self._embedded), Embedded.NO)

    def embed(self, progress: Progress | None, which: Embedded = Embedded.YES) -> None:
        """Computes the embeddings, or reads them from the cache."""
        if which in self._embedded:
            return
        features, text, picture = self._words, self.settings.embeddings, self.settings.picture_model
        names = self.settings.names_model
        # Beside the model for the names, that for the pictures is the quick one.
        if picture and (names or which == Embedded.YES):
            features = features.with_picture_embeddings(self.pictures, picture, self.cache, progress)
        if names and which == Embedded.YES:
            first = self.pictures.iloc[self.files[0].slice, 0]
            features = replace(features, picture_names=PictureNames.fit(first, names, self.cache, progress))
        if text and self.has_text:
            embedder = ModelEmbedder(text if which == Embedded.YES else embeddings.stand_in(text) or text, self.cache)
            files = [file.slice for file in self.files]
            features = features.with_embeddings(self.frame, embedder, self.cache, progress, files)
        self._embedded[which] = features

    def embed_from_cache(self) -> bool:
        """Loads the embeddings if the cache has them all, and returns whether it did."""
        with suppress(Cancelled, InputError):
            self.embed(_only_from_the_cache)
        return Embedded.YES in self._embedded

    def features(self, embedded: Embedded) -> Features:
        if not (embedded and self.wants_embeddings) or (self.postponed and embedded == Embedded.YES):
            return self._words
        is_slow = self.settings.picture_model or self.has_quick_model
        if embedded == Embedded.YES and self.has_background and is_slow and not self.embed_from_cache():
            # After rows are added, or on another computer, nobody should have to wait many minutes to label.
            self.postponed = True
            return self._words
        try:
            self.embed(self.progress, embedded)
        except InputError as error:
            if not self.saved:
                raise
            if embedded == Embedded.QUICK:
                self._embedded[embedded] = self._words
            else:
                # The project must still open on a computer that lacks its embedding model.
                self.lacks_embeddings = True
            warnings.warn(f"{self.without_embeddings}, so the model's guesses will differ. {error}", stacklevel=1)
        return self._embedded.get(embedded, self._words)

    @property
    def without_embeddings(self) -> str:
        """What the model relies on without its embeddings, as the start of a sentence."""
        ways = ["the text is read by its words (TF-IDF)"] * bool(self.settings.embeddings and self.has_text)
        ways += ["the pictures are compared by their pixels"] * bool(self.settings.picture_model)
        return f"T{' and '.join(ways)[1:]} instead"

    def pool(self, embedded: Embedded) -> Pool:
        features = self.features(embedded)
        if features not in self._pools:
            matrix, seed, self.progress = features.matrix, self.settings.seed, None
            self._pools[features] = Pool(matrix, seed, matrix[self._probes], SHORTLIST, features.text_columns, True)
        return self._pools[features]

    @cached_property
    def duplicates(self) -> Duplicates:
        return Duplicates.of(by_content(self.frame, self.pictures), self.settings.columns, self.settings.edition)

    def label_quality(self, view: View, labels: dict[int, int], model: object = None) -> LabelQuality:
        """Judges the labels, and remembers the last result. With a `model` to key it by, it is also cached on disk."""
        known = self._quality
        if known is None or known[0] is not view.pool or known[1] != view.estimator or known[2] != labels:
            rows = np.array(sorted(labels), dtype=np.int64)
            given = np.array([labels[row] for row in rows.tolist()], dtype=np.int64)
            copies = self.duplicates.groups[rows] if self.duplicates.copies else rows
            made = cached_quality(view, rows, given, copies, self.settings.seed, model, self.cache)
            known = self._quality = view.pool, view.estimator, dict(labels), made
        return known[3]

    @cached_property
    def _probes(self) -> Ints:
        """The state vector's sample rows. They come from the first file, so that adding rows never changes them."""
        rows, reserved = len(self.files[0].rows), len(self.files[0].reserved)
        if reserved >= STATE_SIZE:
            return self.holdout[reserved - STATE_SIZE : reserved]
        return np.resize(np.random.default_rng(self.settings.seed).permutation(rows), STATE_SIZE)

    @cached_property
    def terms(self) -> TermFeatures:
        return self._grown(TermFeatures.fit(self.frame[self.files[0].slice], self.settings.columns), self.files[1:])

    def term_pool(self, embedded: Embedded) -> TermPool:
        if embedded not in self._term_pools:
            dense, seed, self.progress = partial(self.pool, embedded), self.settings.seed, None
            self._term_pools[embedded] = TermPool(self.terms.matrix, dense, seed, self._probes)
        return self._term_pools[embedded]

    def estimator(
        self, model: Any, embedded: Embedded, phrases: list[str], label_type: NamedLabelType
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
            fate = "matched by their words alone" if self.has_text else "not used"
            self.names_problem = f"The classes' names are {fate}. {error}"
            warnings.warn(self.names_problem, stacklevel=1)
            return features.place(phrases, by_words=True)

    @property
    def size(self) -> int:
        """About how many bytes it holds in memory."""
        made = [vars(self).get("_words"), *self._embedded.values()]
        terms = 2 * self.terms.matrix.data.nbytes if "terms" in vars(self) else 0
        cells = int(self.frame.memory_usage().sum()) + sum(len(one.content) for one in self.pictures.to_numpy().flat)
        return cells + terms + sum(features.matrix.nbytes for features in made if features)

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


def read_rows(store: Store, part: str, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cells of one of the project's files, and their pictures."""
    cells = pd.read_parquet(io.BytesIO(store.part(part))).astype("str")
    if not (names := picture_columns(settings.columns)):
        return cells, pd.DataFrame()
    pictures = unpack_pictures(store.part(pictures_beside(part)))
    if list(pictures) != names or len(pictures) != len(cells):
        raise ValueError("the pictures do not belong to the rows")
    return cells, pictures


def row_parts(part: str, cells: pd.DataFrame, pictures: pd.DataFrame) -> dict[str, bytes]:
    parts = {part: write_table(cells, "parquet")}
    return parts | {pictures_beside(part): pack_pictures(pictures)} if pictures.shape[1] else parts


def _only_from_the_cache(share: float, doing: str) -> None:
    """A progress callback that stops the work. It is called only if something is missing from the cache."""
    raise Cancelled


def cache_beside(project: Path) -> Path:
    return project.parent / CACHE_FOLDER
