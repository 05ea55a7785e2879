"""Runs independent jobs on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Callable, Generator, Iterable
from functools import cache
from typing import Any, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from alcore.errors import InputError

Result = TypeVar("Result")


def run_jobs(
    work: Callable[[Any], Result],
    jobs: Iterable[Any],
    workers: int | None = None,
    scheduler: str | None = None,
    background: bool = False,
) -> Generator[Result]:
    """Yields `work(job)` for each job, in order. Closing the iterator cancels the rest."""
    if scheduler is not None:
        return _on_cluster(work, jobs, scheduler)
    calls = (delayed(_on_one_thread)(work, job) for job in jobs)
    start = give_way if background else None
    return Parallel(workers or -1, return_as="generator", batch_size=1, max_nbytes=None, initializer=start)(calls)


def give_way() -> None:
    """Lowers this process's priority, where the system has one, so that labelling stays quick beside it."""
    if hasattr(os, "nice"):
        os.nice(5)


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  It brings a BLAS of its own, which must be loaded to be limited.

    return ThreadpoolController()


def use_one_thread() -> None:
    """Threads only slow matrices this small, and their number would change the rounding."""
    _thread_pools().limit(limits=1)


def _on_one_thread(work: Callable[[Any], Result], job: Any) -> Result:
    with _thread_pools().limit(limits=1):
        return work(job)


def _on_cluster(work: Callable[[Any], Result], jobs: Iterable[Any], scheduler: str) -> Generator[Result]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        shared = client.scatter([work], hash=False)[0]
        for future in [client.submit(_on_one_thread, shared, job, pure=False) for job in jobs]:
            yield future.result()
