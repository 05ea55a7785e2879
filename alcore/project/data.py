"""What never changes in a project: its table, how the columns are read, and the rows set aside."""

import io
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.features.cells import Progress
from alcore.features.encoder import Encoder
from alcore.io.write import write_table
from alcore.project.settings import Settings
from alcore.project.store import Store
from alcore.view import SHORTLIST, STATE_SIZE, Pool


@dataclass(eq=False)
class ProjectData:
    frame: pd.DataFrame
    settings: Settings
    # Where sentence embeddings are cached.
    cache: Path
    progress: Progress | None = None
    saved: bool = False
    lacks_embeddings: bool = False

    @classmethod
    def load(cls, store: Store, progress: Progress | None) -> "ProjectData":
        frame = pd.read_parquet(io.BytesIO(store.part("cells"))).astype("str")
        return cls(frame, Settings.from_json(store.part("settings")), cache_beside(store.path), progress, saved=True)

    def parts(self, source: bytes) -> dict[str, bytes]:
        """The cells are kept as they were read, so that a better reader can never shift a label's row."""
        return {"settings": self.settings.to_json(), "cells": write_table(self.frame, "parquet"), "source": source}

    @cached_property
    def holdout(self) -> Ints:
        return np.array(self.settings.holdout, dtype=np.int64)

    @property
    def encoder(self) -> Encoder:
        return self._encoded[0]

    @cached_property
    def _encoded(self) -> tuple[Encoder, Floats]:
        def encode(embeddings: str | None) -> tuple[Encoder, Floats]:
            encoder = Encoder(self.frame, self.settings.columns, embeddings=embeddings, cache=self.cache)
            return encoder, encoder.transform(self.frame, self.progress)

        try:
            return encode(None if self.lacks_embeddings else self.settings.embeddings)
        except InputError as error:
            if not (self.settings.embeddings and self.saved):
                raise
            # A project that has moved to a machine without its embedding model must not lock its labels away.
            self.lacks_embeddings = True
            warnings.warn(f"The text is read by TF-IDF instead, so predictions will differ. {error}", stacklevel=1)
            return encode(None)

    @cached_property
    def pool(self) -> Pool:
        features = self._encoded[1]
        self.progress = None
        probes = self.holdout[-STATE_SIZE:]
        if len(probes) < STATE_SIZE:
            probes = np.resize(np.random.default_rng(self.settings.seed).permutation(len(features)), STATE_SIZE)
        return Pool(features, self.settings.seed, features[probes], SHORTLIST)

    @property
    def size(self) -> int:
        """About how many bytes it holds in memory."""
        features = self._encoded[1].nbytes if "_encoded" in vars(self) else 0
        return int(self.frame.memory_usage().sum()) + features

    def row(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self._arrays.items()}

    @cached_property
    def _arrays(self) -> dict[str, pd.api.extensions.ExtensionArray]:
        """Reading a row from these is ten times quicker than from the frame."""
        return {name: self.frame[name].array for name in self.settings.columns}

    def key_label(self, row: int) -> int | None:
        key = self.settings.answer_key
        return None if key is None else self.settings.key_labels.get(self.frame[key].iat[row])

    @cached_property
    def holdout_key(self) -> Ints:
        """The answer key's class for each holdout row, or -1."""
        labels = map(self.key_label, self.settings.holdout)
        return np.array([-1 if label is None else label for label in labels], dtype=np.int64)


def cache_beside(project: Path) -> Path:
    return project.parent / ".embeddings"
