"""Optional sentence embeddings, computed once and kept on disk."""

import hashlib
import io
import json
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from alcore.drafts import save
from alcore.errors import InputError
from alcore.features.cells import Progress

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 128
_SEAL = hashlib.sha256().digest_size


def available() -> bool:
    """Whether the extra is installed. Importing it to find out would take seconds."""
    return find_spec("sentence_transformers") is not None


def embed(texts: list[str], model: str, cache: Path | None, progress: Progress | None = None) -> np.ndarray:
    """One float32 row for each text. `model` is a name on Hugging Face, or a folder."""
    if cache is None:
        return _compute(texts, model, progress)
    key = json.dumps([model, _version(Path(model)), texts])
    path = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npy"
    with suppress(OSError):
        saved = path.read_bytes()
        if saved[-_SEAL:] == _seal(path, saved[:-_SEAL]):
            return np.load(io.BytesIO(saved), allow_pickle=False)
    vectors = _compute(texts, model, progress)
    buffer = io.BytesIO()
    np.save(buffer, vectors)
    buffer.write(_seal(path, buffer.getvalue()))
    with suppress(OSError, InputError):  # a full disk costs only time
        cache.mkdir(parents=True, exist_ok=True)
        save(buffer.getvalue(), path)
    return vectors


def _seal(path: Path, content: bytes) -> bytes:
    """Ends each cached file, so that one that is damaged, or holds other texts' vectors, is computed again."""
    return hashlib.sha256(path.name.encode() + content).digest()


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
