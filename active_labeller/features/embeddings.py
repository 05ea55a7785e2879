"""The embedding models, and sentence embeddings that are computed once and kept on disk."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Lock, Thread
from typing import Any, NamedTuple

import numpy as np

from active_labeller.features import bert, hub, other_models, vision
from active_labeller.features.cache import Arrays, cached, key_of, recall, remember, stored
from active_labeller.features.cells import Progress
from active_labeller.features.other_models import OtherModel
from active_labeller.features.windows import MAX_PIECES, pooled
from alcore.errors import InputError


class Offer(NamedTuple):
    title: str
    megabytes: int
    files: tuple[str, ...] = bert.FILES
    runtime: Callable[[Path], Any] = bert.Bert


DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
STRONG_MODEL = "sentence-transformers/all-mpnet-base-v2"
PICTURE_MODEL = "facebook/dinov2-small"
MODELS = {
    STRONG_MODEL: Offer("English, most accurate", 438, other_models.FILES, OtherModel),
    DEFAULT_MODEL: Offer("English, quick", 91),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Offer("Many languages", 480),
}
PICTURE_MODELS = {PICTURE_MODEL: Offer("DINOv2", 88, vision.FILES, vision.Vision)}
NAMES_MODEL = "google/siglip-base-patch16-224"
OFFERS = MODELS | PICTURE_MODELS | {NAMES_MODEL: Offer("SigLIP", 815, vision.FILES_WITH_WORDS, vision.Vision)}
# One slow core takes the strong model about ten minutes for this many characters.
STRONG_CHARACTERS = 1_000_000
_CHUNK = 2000
_TICK = 0.5
_KEPT_MODELS = 3
# Takes the place of the model's revision in cache keys from releases that did not record it.
_UNNOTED = 0.0


def usual_model(characters: int) -> str:
    """For the app: the stronger one, if a table with so much English text takes it only some minutes."""
    return STRONG_MODEL if characters <= STRONG_CHARACTERS and hub.has_torch() else DEFAULT_MODEL


def stand_in(model: str) -> str | None:
    """The quick model to use until this one has finished, or None if this one is quick itself."""
    return DEFAULT_MODEL if offered(model) == STRONG_MODEL else None


def is_fetched(model: str) -> bool:
    """Whether its files are on this computer. Never uses the network."""
    return Path(model).is_dir() or _snapshot(model) is not None


def _snapshot(model: str) -> Path | None:
    """The folder in Hugging Face's cache, which is named after the model's revision."""
    if name := offered(model):
        return hub.on_disk(name, OFFERS[name].files)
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
    """`key` is given the model's `identity`. If the model is not on disk, its last cached results are used."""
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


def offered(model: str) -> str | None:
    """Its name in `OFFERS`. As in sentence-transformers, a folder comes first and the publisher may be left out."""
    name = model if "/" in model else f"sentence-transformers/{model}"
    return name if name in OFFERS and not Path(model).is_dir() else None


def _compute(texts: list[str], model: str, progress: Progress) -> np.ndarray:
    return pooled(
        texts, load(model, progress, OtherModel), lambda share: progress(share, "Reading what the texts mean")
    )


class _Loading:
    """Loads a model in its own thread, so that callers can report progress, give up, or wait for the same load."""

    def __init__(self, model: str, runtime: Callable[[str], Any]) -> None:
        self.network: Future[Any] = Future()
        self.doing = "Loading the ready-made model"
        self._model, self._runtime = model, runtime
        Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self.network.set_result(self._open())
        except BaseException as error:  # the Rust libraries' panics are not Exceptions
            self.network.set_exception(error)

    def _open(self) -> Any:
        if not (name := offered(self._model)):
            if not is_fetched(self._model):
                self.doing = "Downloading the ready-made model"
            return self._runtime(self._model)

        def received(count: float) -> None:
            size = OFFERS[name].megabytes
            self.doing = f"Downloading the ready-made model: {min(count / 1e6, size):.0f} of {size} MB"

        if not is_fetched(name):
            received(0)
        folder = hub.fetch(name, OFFERS[name].files, received)
        self.doing = "Loading the ready-made model"
        try:
            return OFFERS[name].runtime(folder)
        except Exception as error:  # each file's reader raises its own
            if isinstance(error, InputError) and not error.__cause__:
                raise
            raise InputError(
                f'The embedding model "{name}" could not be read. To download it again, delete the folder '
                f"{folder.parents[1]}. ({hub.first_line(error)})"
            ) from error


# The models that were used last, the latest at the end.
_loadings: dict[object, _Loading] = {}
_lock = Lock()


def load(model: str, progress: Progress, runtime: Callable[[str], Any]) -> Any:
    """`runtime` runs a model that is not one of those offered."""
    key = identity(model), runtime
    with _lock:
        loading = _loadings.pop(key, None)
        if loading is None or (loading.network.done() and loading.network.exception()):
            loading = _Loading(model, runtime)
        _loadings[key] = loading
        if len(_loadings) > _KEPT_MODELS:
            del _loadings[next(iter(_loadings))]
    while wait([loading.network], _TICK).not_done:
        progress(0, loading.doing)
    with _lock:
        # A model that has just been fetched has a revision now.
        if _loadings.get(key) is loading:
            _loadings[identity(model), runtime] = _loadings.pop(key)
    return loading.network.result()
