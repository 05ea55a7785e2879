"""Fetches a model's files from Hugging Face, once and quietly."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from alcore.errors import InputError

Loaded = TypeVar("Loaded")
# Otherwise transformers may download and run compiled code for a model's layers.
NO_KERNELS = {"use_kernels": False}
_PATIENCE = 8
# These libraries read their settings from the environment as they are imported, and the user's own come first.
_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
}


def configure() -> None:
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)


def has_torch() -> bool:
    return find_spec("torch") is not None


def on_disk(model: str, files: Sequence[str]) -> Path | None:
    """The model's folder, if it holds all these files. Never uses the network."""
    configure()
    from huggingface_hub import try_to_load_from_cache

    try:
        paths = [path for file in files if isinstance(path := try_to_load_from_cache(model, file), str)]
    except ValueError:  # not a model's name
        return None
    return Path(paths[0]).parent if len(paths) == len(files) else None


def check_connection(model: str) -> None:
    """Fails at once if Hugging Face cannot be reached. A download would retry for half a minute."""
    configure()
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(model, "config.json"), timeout=_PATIENCE)
    except (HfHubHTTPError, ValueError):  # not the connection's fault, so the download will name the cause
        return
    except Exception as error:  # the hub and its HTTP client each raise their own
        raise InputError(
            f'The embedding model "{model}" is not on this computer yet, and Hugging Face could not be reached to '
            "download it. Connect to the internet and try again."
        ) from error


def fetch(model: str, files: Sequence[str], received: Callable[[float], None]) -> Path:
    """The model's folder. `received` is told how many bytes of the files are here so far."""
    if folder := on_disk(model, files):
        return folder
    check_connection(model)
    from huggingface_hub import hf_hub_download

    paths: list[Path] = []
    # Xet counts a file on two bars: as it arrives, and as it is written.
    bars: list[tqdm] = []

    class Counter(tqdm):
        def __init__(self, *_: object, initial: float = 0, **options: object) -> None:
            super().__init__(disable=True, initial=initial)
            bars.append(self)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            received(sum(path.stat().st_size for path in paths) + max(bar.n for bar in bars))

    try:
        for file in files:
            bars.clear()
            paths.append(Path(hf_hub_download(model, file, tqdm_class=Counter)))
    except Exception as error:
        raise InputError(
            f'The embedding model "{model}" could not be downloaded. Check the connection and the free disk space, and '
            f"try again. ({first_line(error)})"
        ) from error
    return paths[0].parent


def load(model: str, opener: Callable[..., Loaded]) -> Loaded:
    """`opener` takes the model's name or folder, and the options that the libraries of Hugging Face share."""
    configure()
    if not has_torch():
        raise InputError(f'The embedding model "{model}" needs PyTorch, which is not installed on this computer.')
    if Path(model).is_dir() and not any(Path(model).glob("*.json")):
        raise InputError(f'The folder "{model}" holds no embedding model. Choose the one with its config.json.')
    try:
        # A model on disk should not wait for the network. One that is only partly there fails in many ways.
        with suppress(Exception):
            return opener(model, trust_remote_code=False, local_files_only=True)
        if not Path(model).exists():
            check_connection(model)
        return opener(model, trust_remote_code=False)
    except InputError:
        raise
    except Exception as error:  # the hub, its HTTP client and torch each raise their own
        raise InputError(
            f'The embedding model "{model}" could not be loaded. Check the name and the connection, '
            f"or give a folder that holds the model. ({first_line(error)})"
        ) from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
