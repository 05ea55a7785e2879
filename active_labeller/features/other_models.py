"""Runs any other model, by its name or folder, with the sentence-transformers of the `text` extra."""

from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from active_labeller.features import hub
from active_labeller.features.windows import MAX_CHARACTERS, Window, spare_cores, split
from alcore.errors import InputError

# A window that is turned back into text may split into a few more pieces.
_SLACK = 8


class OtherModel:
    def __init__(self, model: str) -> None:
        self._network = _open(model)
        self._torch_threads = ThreadpoolController().select(user_api="openmp")
        # Its tokenizer changes its own settings at each call.
        self._lock = Lock()

    def windows(self, texts: list[str]) -> list[list[Window]]:
        with self._lock:
            return [self._windows(text) for text in texts]

    def _windows(self, text: str) -> list[Window]:
        tokenizer = getattr(self._network, "tokenizer", None)
        if not hasattr(tokenizer, "convert_tokens_to_string") or not self._network.max_seq_length:
            return [Window(len(text.split()), text)]  # not a transformer, so it has no window
        assert tokenizer is not None
        pieces, size = tokenizer.tokenize(text[:MAX_CHARACTERS]), self._network.max_seq_length - 2
        if len(pieces) <= size:
            return [Window(len(pieces), text)]
        parts = split(pieces, max(1, size - _SLACK))
        if len(parts) == 1:  # its own window is longer than our limit
            return [Window(size, text)]
        return [Window(len(part), tokenizer.convert_tokens_to_string(part)) for part in parts]

    def workers(self) -> int:
        return 1

    def run(self, contents: list[str]) -> np.ndarray:
        with self._lock, self._torch_threads.limit(limits=spare_cores()):
            return self._network.encode(contents, batch_size=len(contents), show_progress_bar=False)


def _open(model: str) -> Any:
    hub.configure()
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f'The embedding model "{model}" needs an extra. In the project\'s folder, run: pip install ".[text]"'
        ) from error
    try:
        # A model on disk should not wait for the network. One that is only partly there fails in many ways.
        with suppress(Exception):
            return SentenceTransformer(model, trust_remote_code=False, local_files_only=True)
        if not Path(model).exists():
            hub.check_connection(model)
        return SentenceTransformer(model, trust_remote_code=False)
    except InputError:
        raise
    except Exception as error:  # the hub, its HTTP client and torch each raise their own
        raise InputError(
            f'The embedding model "{model}" could not be loaded. Check the name and the connection, '
            f"or give a folder that holds the model. ({hub.first_line(error)})"
        ) from error
