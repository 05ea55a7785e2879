"""A comparison that runs beside the app. It belongs to the server, so it outlives a page switch or a reload."""

import json
import logging
import os
import shlex
import subprocess
import threading
import warnings
from contextlib import closing

import streamlit as st
from joblib.externals.loky.process_executor import ShutdownExecutorError

from alcore.errors import Cancelled
from alcore.project import home
from alcore.project.data import CACHE_FOLDER
from alcore.simulation.comparison import Comparison, warm_up
from alcore.simulation.parallel import run_jobs
from alcore.simulation.results import Results
from alcore.simulation.trial import Run

# With one worker the trials would run inside the server, and slow the labelling.
WORKERS = max(2, os.cpu_count() or 2)
# Runs share one pool of processes, which a cancelled run shuts down.
_one_at_a_time = threading.Lock()
# Stopping the app during a run would print a traceback for the trials that were still to start.
logging.getLogger("concurrent.futures").addFilter(
    lambda record: not (record.exc_info and record.exc_info[0] is ShutdownExecutorError)
)


class ComparisonJob:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.command = comparison, command_for(comparison)
        self.error, self.cancelled = "", False
        # What has to be done before the first trial, while that goes on.
        self.preparing = ""
        self._trials: list[dict[str, Run]] = []
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self.cancelled

    @property
    def results(self) -> Results | None:
        return self.comparison.results(list(self._trials)) if self._trials else None

    def cancel(self) -> None:
        self.cancelled = True

    def _preparing(self, done: float, doing: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.preparing = f"{doing}: {done:.0%}" if done else doing

    def _work(self) -> None:
        # joblib warns of the trials that a cancel leaves unused.
        warnings.filterwarnings("ignore", ".*could benefit from adjusting the input task iterator", UserWarning)
        try:
            self.comparison.prepare(home.folder() / CACHE_FOLDER, self._preparing)
            self.preparing = ""
            with (
                _one_at_a_time,
                closing(run_jobs(self.comparison, range(self.comparison.trials), WORKERS, background=True)) as trials,
            ):
                for trial in trials:
                    if self.cancelled:
                        break
                    self._trials.append(trial)
        except Cancelled:
            pass
        except Exception as error:
            self.error = f"The comparison stopped: {error}"


@st.cache_resource(show_spinner=False)
def jobs() -> dict[str, ComparisonJob]:
    return {}


@st.cache_resource(show_spinner=False, ttl=240)
def wake_workers() -> None:
    """Starts the processes while the user fills in the form, so that the first curve comes sooner."""

    def wake() -> None:
        with _one_at_a_time:
            list(run_jobs(warm_up, range(WORKERS), WORKERS, background=True))

    threading.Thread(target=wake, daemon=True).start()


def command_for(comparison: Comparison) -> str:
    options, (file, label) = comparison.options, comparison.dataset.origin
    names = [
        f"{options[name]['name']}.policy.json" if "policy" in options[name] else name for name in comparison.strategies
    ]
    words = ["alcore", "compare", file, "--label", label, "--strategies", ",".join(names)]
    for flag, value in comparison.flags.items():
        if value is not None:
            # A class may start with a dash, and would then be read as a flag.
            words += [f"--{flag}={value}"] if str(value).startswith("-") else [f"--{flag}", str(value)]
    words += ["--names"] * comparison.names
    for name, chosen in options.items():
        for option, value in {} if "policy" in chosen else chosen.items():
            words += ["--set", f"{name}.{option}={','.join(value) if isinstance(value, tuple) else value}"]
    for option, value in comparison.dataset.overrides.items():
        words += ["--read", f"{option}={value if isinstance(value, str) else json.dumps(value)}"]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*words, "--out", "results.csv"])
