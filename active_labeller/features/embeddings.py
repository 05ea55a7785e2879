"""Sentence embeddings, computed once and kept on disk."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

import numpy as np

from active_labeller.features import bert, hub
from active_labeller.features.cache import Arrays, cached, key_of, recall, remember, stored
from active_labeller.features.cells import Progress
from active_labeller.features.other_models import OtherModel
from active_labeller.features.windows import MAX_PIECES, Network, pooled
from alcore.errors import InputError


class Offer(NamedTuple):
    title: str
    megabytes: int


DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# These need no extra.
MODELS = {
    DEFAULT_MODEL: Offer("English", 91),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Offer("Many languages", 480),
}
_CHUNK = 2000
_TICK = 0.5
# Stands for the revision in the keys of releases that did not note it.
_UNNOTED = 0.0


def is_fetched(model: str) -> bool:
    """Whether its files are on this computer. Never uses the network."""
    return Path(model).is_dir() or _snapshot(model) is not None


def _snapshot(model: str) -> Path | None:
    """The folder in Hugging Face's cache, which is named after the model's revision."""
    if name := _offered(model):
        return hub.on_disk(name, bert.FILES)
    folders = (
        hub.on_disk(name, ["config.json", weights])
        for name in (model, f"sentence-transformers/{model}")
        for weights in ("model.safetensors", "pytorch_model.bin")
    )
    return next(filter(None, folders), None)


def embed(texts: list[str], model: str, cache: Path | None, progress: Progress | None = None) -> np.ndarray:
    """One float16 row for each text. `model` is a name on Hugging Face, or a folder.

    They are cached a chunk at a time, so that work that was interrupted carries on.
    """
    distinct, chunks = list(dict.fromkeys(texts)) or [""], []
    before = identity(model)
    for top in range(0, len(distinct), _CHUNK):
        chunk = distinct[top : top + _CHUNK]

        def report(share: float, doing: str, top: int = top, size: int = len(chunk)) -> None:
            if progress:
                progress((top + share * size) / len(distinct), doing)

        def compute(chunk: list[str] = chunk) -> Arrays:
            return {"rows": _compute(chunk, model, report).astype(np.float16)}

        def key(made_by: object, chunk: list[str] = chunk) -> str:
            return key_of("embeddings", made_by, chunk)

        chunks.append(cached_for(model, cache, key, compute)["rows"])
    if cache and len(chunks) > 1 and identity(model) != before:
        # The model was fetched on the way, and the chunks before that may be another revision's.
        return embed(texts, model, cache)
    position = {text: index for index, text in enumerate(distinct)}
    return np.vstack(chunks)[[position[text] for text in texts]]


def cached_for(
    model: str | None, cache: Path | None, key: Callable[[object], str], compute: Callable[[], Arrays]
) -> Arrays:
    """`key` is given the model's `identity`. Without the model on disk, what it computed last still serves."""
    if model is None or cache is None:
        return cached(cache, key(None), compute)
    last = key_of("revision", model)
    if not is_fetched(model):
        for version in (recall(cache, last), _UNNOTED):
            if (found := stored(cache, key((model, version, MAX_PIECES)))) is not None:
                return found
    arrays = cached(cache, lambda: key(identity(model)), compute)
    if isinstance(revision := _version(model), str) and revision:
        remember(cache, last, revision)
    return arrays


def identity(model: str) -> tuple[str, float | str, int]:
    """What the vectors depend on, besides the texts."""
    return model, _version(model), MAX_PIECES


def _version(model: str) -> float | str:
    """When a folder was last saved, or the revision that was fetched. Empty until there is one."""
    if Path(model).is_dir():
        return max((file.stat().st_mtime for file in Path(model).glob("*")), default=0.0)
    return snapshot.name if (snapshot := _snapshot(model)) else ""


def _offered(model: str) -> str | None:
    """Its name in `MODELS`. As in sentence-transformers, a folder comes first and the publisher may be left out."""
    name = model if "/" in model else f"sentence-transformers/{model}"
    return name if name in MODELS and not Path(model).is_dir() else None


def _compute(texts: list[str], model: str, progress: Progress) -> np.ndarray:
    return pooled(texts, _load(model, progress), lambda share: progress(share, "Computing sentence embeddings"))


class _Loading:
    """Has a thread of its own, so that whoever waits for it can report progress, give up, or share it."""

    def __init__(self, model: str) -> None:
        self.network: Future[Network] = Future()
        self.doing = "Loading the embedding model"
        self._model = model
        Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self.network.set_result(self._open())
        except BaseException as error:  # the Rust libraries' panics are not Exceptions
            self.network.set_exception(error)

    def _open(self) -> Network:
        if not (name := _offered(self._model)):
            if not is_fetched(self._model):
                self.doing = "Fetching the embedding model"
            return OtherModel(self._model)

        def received(count: float) -> None:
            size = MODELS[name].megabytes
            self.doing = f"Fetching the embedding model: {min(count / 1e6, size):.0f} of {size} MB"

        if not is_fetched(name):
            received(0)
        folder = hub.fetch(name, bert.FILES, received)
        try:
            return bert.Bert(folder)
        except Exception as error:  # each file's reader raises its own
            raise InputError(
                f'The embedding model "{name}" could not be read. To have it fetched again, delete the folder '
                f"{folder.parents[1]}. ({hub.first_line(error)})"
            ) from error


# The models that were used last, the latest at the end.
_loadings: dict[object, _Loading] = {}
_lock = Lock()


def _load(model: str, progress: Progress) -> Network:
    key = identity(model)
    with _lock:
        loading = _loadings.pop(key, None)
        if loading is None or (loading.network.done() and loading.network.exception()):
            loading = _Loading(model)
        _loadings[key] = loading
        if len(_loadings) > len(MODELS):
            del _loadings[next(iter(_loadings))]
    while wait([loading.network], _TICK).not_done:
        progress(0, loading.doing)
    with _lock:
        # A model that has just been fetched has a revision now.
        if _loadings.get(key) is loading:
            _loadings[identity(model)] = _loadings.pop(key)
    return loading.network.result()
