"""Optional sentence embeddings, computed once and kept on disk."""

from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from alcore.errors import InputError
from alcore.features.cache import Arrays, cached, key_of
from alcore.features.cells import Progress

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 128
_CHUNK = 2000


def available() -> bool:
    """Whether the extra is installed. Importing it to find out would take seconds."""
    return find_spec("sentence_transformers") is not None


def embed(texts: list[str], model: str, cache: Path | None, progress: Progress | None = None) -> np.ndarray:
    """One float16 row for each text. `model` is a name on Hugging Face, or a folder.

    They are cached a chunk at a time, so that work that was interrupted carries on.
    """
    distinct, chunks = list(dict.fromkeys(texts)), []
    for top in range(0, len(distinct), _CHUNK):
        chunk = distinct[top : top + _CHUNK]

        def report(share: float, doing: str, top: int = top, size: int = len(chunk)) -> None:
            if progress:
                progress((top + share * size) / len(distinct), doing)

        def compute(chunk: list[str] = chunk) -> Arrays:
            return {"rows": _compute(chunk, model, report).astype(np.float16)}

        chunks.append(cached(cache, key_of("embeddings", identity(model), chunk), compute)["rows"])
    position = {text: index for index, text in enumerate(distinct)}
    return np.vstack(chunks)[[position[text] for text in texts]]


def identity(model: str) -> tuple[str, float]:
    return model, _version(Path(model))


def _version(folder: Path) -> float:
    """Changes when a model is saved again in the same folder."""
    return max((file.stat().st_mtime for file in folder.glob("*")), default=0.0)


def _compute(texts: list[str], model: str, progress: Progress | None) -> np.ndarray:
    network = _load(model, _version(Path(model)))
    distinct = sorted(dict.fromkeys(texts), key=len)  # batches of like length need little padding
    batches = []
    for start in range(0, len(distinct), _BATCH):
        if progress:
            progress(start / len(distinct), "Computing sentence embeddings")
        batches.append(network.encode(distinct[start : start + _BATCH], show_progress_bar=False))
    position = {text: index for index, text in enumerate(distinct)}
    return np.vstack(batches, dtype=np.float32)[[position[text] for text in texts]]


@lru_cache(maxsize=1)
def _load(model: str, version: float) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            'Sentence embeddings need an extra. Install it with pip install ".[text]", or use TF-IDF.'
        ) from error
    try:
        with suppress(OSError):  # a model already on disk should not wait for the network
            return SentenceTransformer(model, trust_remote_code=False, local_files_only=True)
        return SentenceTransformer(model, trust_remote_code=False)
    except Exception as error:  # the hub, its HTTP client and torch each raise their own
        raise InputError(
            f'The embedding model "{model}" could not be loaded. Check the name and the connection, '
            f"give a folder that holds the model, or use TF-IDF. ({str(error).partition(chr(10))[0]})"
        ) from error
