"""The projects that the server holds in memory. The owner's tabs and the guests share them."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakValueDictionary

if TYPE_CHECKING:
    from active_labeller.project import EmbeddingJob, OpenProject

# A project stays open while a tab shows it. The latest of the others stay too, as far as they fit in this.
SPARE_BYTES = 1_500_000_000
_open: WeakValueDictionary[Path, "OpenProject"] = WeakValueDictionary()
_recent: dict[Path, "OpenProject"] = {}
_jobs: WeakKeyDictionary["OpenProject", "EmbeddingJob"] = WeakKeyDictionary()
_locks: defaultdict[Path, threading.RLock] = defaultdict(threading.RLock)
_lock = threading.Lock()


@contextmanager
def one_tab_at_a_time(path: Path) -> Iterator[None]:
    """So that a project is made or opened once, however many tabs ask for it."""
    with _lock:
        lock = _locks[path]
    with lock:
        yield


def find(path: Path) -> "OpenProject | None":
    return _open.get(path)


def keep(project: "OpenProject") -> None:
    with _lock:
        _recent.pop(project.path, None)
        _open[project.path] = _recent[project.path] = project
        while len(_recent) > 1 and sum(one.size for one in _recent.values()) > SPARE_BYTES:
            del _recent[next(iter(_recent))]


def embedding_job(project: "OpenProject", again: bool = False) -> "EmbeddingJob | None":
    """The job that computes the project's embeddings, started if need be. A failed job is retried only if `again`."""
    if not project.awaits_embeddings:
        return None
    with _lock:
        job = _jobs.get(project)
        if job is None or (not job.running and (again or not job.error)):
            job = _jobs[project] = project.start_embedding()
        return job


def forget(path: Path) -> None:
    with _lock:
        if (project := _open.pop(path, None)) and project in _jobs:
            _jobs[project].cancel()
        _recent.pop(path, None)
