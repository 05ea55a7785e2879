"""Runs any sentence model but the two that `bert.py` runs, by its name or folder, with sentence-transformers."""

from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from active_labeller.features import bert, hub
from active_labeller.features.windows import MAX_CHARACTERS, Window, spare_cores, split

FILES = (*bert.FILES, "tokenizer_config.json")
# A window that is decoded to text and tokenised again may have a few more tokens.
_SLACK = 8


class OtherModel:
    def __init__(self, model: str | Path) -> None:
        self._network = hub.load(str(model), _open)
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


def _open(model: str, **options: bool) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, model_kwargs=dict(hub.NO_KERNELS), **options)
