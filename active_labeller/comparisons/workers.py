"""Processes that run trials beside the app, and that can be stopped in the middle of one."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from active_labeller.comparisons.comparison import Comparison, warm_up
from alcore.evaluation.parallel import end_with, give_way, on_one_thread

IDLE_SECONDS = 300


def worker_count() -> int:
    """Windows cannot lower the workers' priority with `nice`, so one core is left free there for labelling."""
    cores = os.cpu_count() or 2
    return cores if hasattr(os, "nice") else max(1, cores - 1)


class Workers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.RLock()

    def wake(self) -> None:
        for worker in range(worker_count()):
            self._submit(warm_up, worker)

    def trial(self, comparison: Comparison, trial: int, tally: Path) -> Future:
        """Starts a trial. It appends a byte to the file `tally` for each label, which is how progress is measured."""
        return self._submit(_counting, (comparison, trial, tally))

    def kill(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
            if pool is not None:
                # Empty loky's queue of job ids first. Otherwise it looks up jobs that the kill has dropped, and raises.
                with suppress(Empty):
                    while True:
                        pool._work_ids.get_nowait()
                pool.shutdown(wait=False, kill_workers=True)

    def _submit(self, work: Callable[[Any], Any], job: Any) -> Future:
        with self._lock:
            fresh = self._pool is None
            self._pool = self._pool or ProcessPoolExecutor(
                worker_count(), timeout=IDLE_SECONDS, initializer=_start, initargs=(os.getpid(),)
            )
            future = self._pool.submit(on_one_thread, work, job)
            if fresh:
                # At exit, loky waits for running trials before `atexit` functions run. A threading hook that is
                # registered after loky's own runs before it, and so can kill them.
                with suppress(RuntimeError):
                    threading._register_atexit(self.kill)  # type: ignore[attr-defined]
            return future


def _start(app: int) -> None:
    give_way()
    end_with(app)


def _counting(job: tuple[Comparison, int, Path]) -> Any:
    comparison, trial, tally = job

    def tick() -> None:
        file.write(b".")

    with tally.open("ab", buffering=0) as file:
        return comparison(trial, tick)
