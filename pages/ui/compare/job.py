"""A comparison that runs beside the app. It belongs to the server, so it outlives a page switch or a reload."""

import threading
from collections import deque
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from joblib.externals.loky import BrokenProcessPool

from active_labeller import InputError
from active_labeller.comparisons import Workers, worker_count
from active_labeller.errors import Cancelled
from active_labeller.project import CACHE_FOLDER
from active_labeller.storage import home
from pages.ui.compare.study import Study

WORKERS = Workers()
POLL_SECONDS = 0.1


class ComparisonJob:
    def __init__(self, study: Study) -> None:
        self.study, self.error = study, ""
        # A status line while embeddings are computed before the first trial. Empty otherwise.
        self.preparing = ""
        self.labels = 0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        # Embedding notices a cancel only between batches. It uses no worker, so a new job need not wait for it.
        return self._thread.is_alive() and not (self._stop.is_set() and self.preparing)

    @property
    def done(self) -> float:
        """Progress from 0 to 1. A run may use fewer labels than its budget, so finished trials count too."""
        study = self.study
        most = study.first.trials * len(study.tables) * len(study.first.strategies) * (study.first.budget or 1)
        return min(1.0, max(len(study.trials) / study.first.trials, self.labels / most))

    def cancel(self) -> None:
        self._stop.set()
        self._thread.join(2)

    def _preparing(self, done: float, doing: str) -> None:
        if self._stop.is_set():
            raise Cancelled
        self.preparing = f"{doing}: {done:.0%}" if done else doing

    def _work(self) -> None:
        try:
            for comparison in self.study.comparisons.values():
                comparison.prepare(home.folder() / CACHE_FOLDER, self._preparing)
            self._preparing(0, "")
            with TemporaryDirectory(prefix="alcore-", ignore_cleanup_errors=True) as folder:
                try:
                    self._run(Path(folder))
                except BaseException:
                    WORKERS.kill()
                    raise
        except Cancelled:
            self.study.cancelled = True
        except BrokenProcessPool:
            self.error = "The comparison stopped, perhaps for lack of memory. Close other programs and run it again."
        except Exception as error:
            self.error = f"The comparison stopped: {error}"
        if self.study.trials:
            try:
                self.study.keep()
            except InputError as error:
                self.error = f"{self.error} {error}".strip()

    def _run(self, folder: Path) -> None:
        """Keeps a few trials running, and collects them in order, so a cancelled run holds the first trials."""
        study, started, ended = self.study, deque[list[tuple[Future, Path]]](), 0
        while len(study.trials) < study.first.trials:
            while (
                len(started) < 2 * worker_count() and (trial := len(study.trials) + len(started)) < study.first.trials
            ):
                tallies = [folder / f"{trial}-{place}" for place in range(len(study.tables))]
                pairs = zip(study.comparisons.values(), tallies, strict=True)
                started.append([(WORKERS.trial(comparison, trial, tally), tally) for comparison, tally in pairs])
            waiting = wait([future for future, _ in started[0]], POLL_SECONDS).not_done
            if self._stop.is_set():
                raise Cancelled
            self.labels = ended + sum(_size(tally) for jobs in started for _, tally in jobs)
            if not waiting:
                study.trials.append([future.result() for future, _ in started[0]])
                ended += sum(_size(tally) for _, tally in started.popleft())


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


@st.cache_resource(show_spinner=False)
def jobs() -> dict[str, ComparisonJob]:
    return {}


@st.cache_resource(show_spinner=False, ttl=240)
def wake_workers() -> None:
    """Starts the processes while the user fills in the form, so that the first curve comes sooner."""

    def wake() -> None:
        with suppress(RuntimeError):  # The app is stopping, or a real run will report the same error.
            WORKERS.wake()

    threading.Thread(target=wake, daemon=True).start()
