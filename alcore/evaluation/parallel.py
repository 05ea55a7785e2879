"""Runs independent jobs on this machine's cores, or on a Dask cluster."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import psutil
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from alcore.errors import InputError

Result = TypeVar("Result")
WATCH_SECONDS = 0.5


def run_jobs(
    work: Callable[[Any], Result],
    jobs: Iterable[Any],
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Result]:
    """Yields `work(job)` for each job, in order. Closing the iterator cancels the rest."""
    if scheduler is not None:
        return _on_cluster(work, jobs, scheduler)
    calls = (delayed(on_one_thread)(work, job) for job in jobs)
    watching = {"initializer": end_with, "initargs": (os.getpid(),)}
    return Parallel(workers or -1, return_as="generator", batch_size=1, max_nbytes=None, **watching)(calls)


def end_with(pid: int) -> None:
    """Exits this process when the process `pid` ends. It polls, because `os.getppid` never changes on Windows."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            other = psutil.Process(pid)
            while other.is_running() and other.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def give_way() -> None:
    """Lowers this process's priority, where the system has one, so that labelling stays quick beside it."""
    if hasattr(os, "nice"):
        os.nice(5)


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  It brings a BLAS of its own, which must be loaded to be limited.

    return ThreadpoolController()


def use_one_thread() -> None:
    """Limits BLAS to one thread. More are slower on small matrices, and make rounding depend on the machine."""
    _thread_pools().limit(limits=1)


def on_one_thread(work: Callable[[Any], Result], job: Any) -> Result:
    with _thread_pools().limit(limits=1):
        return work(job)


def _itself(work: Result) -> Result:
    return work


def _on_cluster(work: Callable[[Any], Result], jobs: Iterable[Any], scheduler: str) -> Generator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        # Submit the shared work as a task: Dask recomputes a task if its worker dies, but loses scattered data.
        with warnings.catch_warnings(action="ignore"):  # Dask warns about large tasks.
            shared = client.submit(_itself, work, pure=False)
        try:
            for future in [client.submit(on_one_thread, shared, job, pure=False) for job in jobs]:
                yield future.result()
        except (KilledWorker, CancelledError, OSError) as error:
            raise InputError(
                f"The cluster at {scheduler} could not finish a trial: its workers kept dying, perhaps for lack of "
                f"memory, or the scheduler was lost. ({error})"
            ) from None
