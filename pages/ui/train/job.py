"""A policy being trained by `alcore train`, in a process of its own that outlives a reload."""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

import alcore
from active_labeller import InputError
from active_labeller.atomic_files import save
from active_labeller.comparisons import Dataset
from active_labeller.storage import home
from active_labeller.tables import write_table
from active_labeller.wording import free_name
from alcore.strategies.policy import Policy

# No table has a column of this name by chance.
LABEL = "class to learn"


class TrainingJob:
    def __init__(
        self, name: str, datasets: Sequence[Dataset], model: str, preset: str, samples: Sequence[str] = ()
    ) -> None:
        """`samples` are the titles of the sample tables, which come first in `datasets`."""
        self.name, self.error, self.cancelled = name, "", False
        self.model, self.preset, self.samples = model, preset, list(samples)
        self.tables = [*samples, *(dataset.origin[0] for dataset in datasets[len(samples) :])]
        # The saved policy's content, to tell it from a later policy with the same name.
        self.saved = ""
        self._scratch = TemporaryDirectory(prefix="alcore-", ignore_cleanup_errors=True)
        folder, names = Path(self._scratch.name), list[str]()
        self._log, self._out, self._messages = folder / "log", folder / "policy", folder / "messages"
        for dataset in datasets:
            names.append(free_name(home.tidy(dataset.name) or "table", names))
            labelled = dataset.frame.assign(**{LABEL: dataset.labels}).astype("str")
            save(write_table(labelled, "parquet"), folder / f"{names[-1]}.parquet")
        flags = {
            "data": folder,
            "out": self._out,
            "label": LABEL,
            "model": model,
            "preset": preset,
            "log": self._log,
        }
        command = [
            sys.executable,
            "-m",
            "alcore",
            "train",
            *(f"--{flag}={value}" for flag, value in flags.items()),
        ]
        # A clone that was never installed is found only from its own folder.
        root = Path(alcore.__file__).parents[1]
        environment = os.environ | {"TQDM_DISABLE": "1", "ALCORE_APP_PID": str(os.getpid())}
        with self._messages.open("wb") as messages:
            self._process = subprocess.Popen(command, stdout=messages, stderr=messages, cwd=root, env=environment)
        atexit.register(self._process.kill)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def running(self) -> bool:
        return self._watcher.is_alive()

    @property
    def progress(self) -> pd.DataFrame:
        """A row for each iteration so far."""
        whole_lines = self._log.read_text(encoding="utf-8").split("\n")[:-1] if self._log.exists() else []
        return pd.DataFrame(map(json.loads, whole_lines))

    def cancel(self) -> None:
        self.cancelled = True
        self._process.kill()
        self._watcher.join()

    def _watch(self) -> None:
        if self._process.wait() == 0:
            self.cancelled = False
            try:
                self.name = keep_policy(self._out.read_bytes(), self.name)
                self.saved = home.read_policy(self.name)
            except InputError as error:
                self.error = str(error)
        elif not self.cancelled:
            lines = self._messages.read_text(encoding="utf-8", errors="replace").splitlines()
            self.error = f"Training stopped with an error, and nothing was saved. {''.join(lines[-1:])}"


def keep_policy(content: bytes, wish: str) -> str:
    """Checks a policy and saves it as `wish`, with a number added if that is taken. Returns the name used."""
    policy, name = Policy.from_json(content), home.free_name(wish, home.POLICY)
    with home.adopting(policy.to_json().encode(), name, home.POLICY):
        return name


@st.cache_resource(show_spinner=False)
def jobs() -> dict[str, TrainingJob]:
    return {}
