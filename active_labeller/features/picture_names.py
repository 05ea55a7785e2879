"""Places the classes' names among pictures, by a model for both pictures and words.

That model is slow, so it sees only a sample. A name is then placed at the centre of the pictures that fit it best.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from active_labeller.features import embeddings
from active_labeller.features.cache import Arrays, key_of
from active_labeller.features.cells import Progress
from active_labeller.features.picture_vectors import PictureEmbedder
from active_labeller.features.vision import Vision
from alcore.arrays import Floats, Ints, softmax, unit

SAMPLE = 300
# About the scale that such models are trained with. The power then leaves out the pictures that fit several names.
SHARPNESS, POWER = 100, 4


@dataclass(frozen=True, eq=False)
class PictureNames:
    model: str
    cache: Path | None
    # The sample, and the model's vector for each of its pictures.
    rows: Ints
    vectors: Floats

    @classmethod
    def fit(cls, pictures: pd.Series, model: str, cache: Path | None, progress: Progress | None) -> "PictureNames":
        rows = np.random.default_rng(0).permutation(np.flatnonzero([bool(one) for one in pictures]))[:SAMPLE]
        vectors = PictureEmbedder(model)(pictures.iloc[rows], cache, progress or (lambda *_: None))
        return cls(model, cache, rows, unit(vectors.astype(np.float32)))

    def place(self, phrases: Sequence[str], features: Floats) -> Floats:
        """A unit vector for each name, in the space of the sample's `features`. A single name gives zeros."""
        if len(phrases) < 2:
            return np.zeros((len(phrases), features.shape[1]), np.float32)
        captions = [f"a photo of a {phrase}" for phrase in phrases]

        def read() -> Arrays:
            return {"rows": embeddings.load(self.model, lambda *_: None, Vision).read(captions)}

        names = embeddings.cached_for(self.model, self.cache, lambda model: key_of("captions", model, captions), read)
        fit = self.vectors @ unit(names["rows"]).T
        weights = softmax(SHARPNESS * (fit - fit.mean(axis=0))) ** POWER
        return unit((weights / weights.sum(axis=0).clip(1e-30)).T @ unit(features))
