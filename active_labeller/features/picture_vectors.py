"""Two ways to turn pictures into vectors: small pixels, and a model's embeddings. No picture gives zeros."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from active_labeller.features import embeddings
from active_labeller.features.cache import Arrays, key_of
from active_labeller.features.cells import Progress
from active_labeller.features.pictures import Picture
from active_labeller.features.vision import Vision

SIDE = 16
# Pictures are cached in chunks of this size, so an interruption loses at most one chunk.
_PIXEL_CHUNK, _MODEL_CHUNK = 1000, 100
_BATCH = 4


def pixels(series: pd.Series, cache: Path | None, progress: Progress) -> np.ndarray:
    def compute(pictures: list[Picture], report: Progress) -> np.ndarray:
        report(0, "Reading the pictures' pixels")
        small = [np.asarray(picture.image(4 * SIDE).resize((SIDE, SIDE))).ravel() for picture in pictures]
        # Zeros stand for no picture, so black counts as 1.
        return np.array(small, np.float16).reshape(len(pictures), 3 * SIDE**2) + 1

    return _in_chunks(series, None, _PIXEL_CHUNK, compute, cache, progress)


@dataclass(frozen=True)
class PictureEmbedder:
    # A name on Hugging Face, or a folder.
    model: str

    def __call__(self, series: pd.Series, cache: Path | None, progress: Progress) -> np.ndarray:
        return _in_chunks(series, self.model, _MODEL_CHUNK, self._compute, cache, progress)

    def _compute(self, pictures: list[Picture], report: Progress) -> np.ndarray:
        network, rows = embeddings.load(self.model, report, Vision), []
        for top in range(0, len(pictures), _BATCH):
            report(top / len(pictures), "Recognising what the pictures show")
            rows.append(network.run(pictures[top : top + _BATCH]))
        return np.vstack(rows).astype(np.float16)


def _in_chunks(
    series: pd.Series,
    model: str | None,
    size: int,
    compute: Callable[[list[Picture], Progress], np.ndarray],
    cache: Path | None,
    progress: Progress,
) -> np.ndarray:
    """If there are no pictures at all, the vectors' length is unknown and is set to 1."""
    there = np.flatnonzero([bool(picture) for picture in series])
    pictures, chunks = series.to_numpy()[there].tolist(), []

    def report(top: int, share: float, doing: str) -> None:
        progress((top + share * min(size, len(pictures) - top)) / len(pictures), doing)

    def work(top: int) -> Arrays:
        return {"rows": compute(pictures[top : top + size], partial(report, top))}

    def key(top: int, made_by: object) -> str:
        return key_of("pictures", made_by, [(one.checksum, len(one.content)) for one in pictures[top : top + size]])

    for top in range(0, len(pictures), size):
        chunks.append(embeddings.cached_for(model, cache, partial(key, top), partial(work, top))["rows"])
    rows = np.zeros((len(series), chunks[0].shape[1] if chunks else 1), np.float16)
    rows[there] = np.vstack(chunks) if chunks else 0
    return rows
