"""Keeps reruns quick: loads the heavy libraries after the first page, and spares them from garbage collection."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

# Two threads that import the same packages can each see the other's half-finished module.
_importing = threading.Lock()
_started = threading.Event()
_frozen_modules = 0


@contextmanager
def around_page() -> Iterator[None]:
    """After the first page has run, other pages wait until `_warm` has imported the libraries."""
    _importing.acquire()
    first = not _started.is_set()
    _started.set()
    if not first:
        _importing.release()
    try:
        yield
    finally:
        if first:
            threading.Thread(target=_warm, daemon=True).start()
        freeze()


def freeze() -> None:
    """Streamlit collects garbage after every run, which takes 100 ms unless the libraries are left out."""
    global _frozen_modules
    if len(sys.modules) != _frozen_modules:
        _frozen_modules = len(sys.modules)
        gc.collect()
        gc.freeze()


def _warm() -> None:
    try:
        import_module("active_labeller.project.open_project")
        import_module("alcore.evaluation.parallel").use_one_thread()
    finally:
        _importing.release()
    import_module("alcore.models").compile_models()
    freeze()
