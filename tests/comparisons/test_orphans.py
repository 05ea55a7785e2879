"""No work outlives a program that was killed."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

START = """
import os, sys, time
def work(_):
    print(os.getpid(), flush=True)
    time.sleep(600)
"""
PROGRAMS = {
    "the Compare page": """
from active_labeller.comparisons import workers
workers.worker_count = lambda: 1
workers.Workers()._submit(work, None).result()
""",
    "the compare command": """
from alcore.evaluation.parallel import run_jobs
list(run_jobs(work, [0], workers=2))
""",
    "the Train page": """
from active_labeller.comparisons import Dataset
from alcore import read_table
from pages.ui.train.job import TrainingJob
job = TrainingJob("p", [Dataset.from_table(read_table("sample_data/moons.csv"), "moon")], "logistic", "evolved")
while job.running and not job._log.exists():
    time.sleep(0.1)
print(job._process.pid if job.running else job.error, flush=True)
time.sleep(600)
""",
}


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("program", PROGRAMS)
def test_work_ends_with_the_program_that_started_it(program):
    command = [sys.executable, "-c", START + PROGRAMS[program]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as app:
        started = []
        try:
            worker = psutil.Process(int(app.stdout.readline()))
            started = psutil.Process(app.pid).children(recursive=True)
            time.sleep(1)
            assert alive(worker)
            app.kill()
            deadline = time.monotonic() + 15
            while alive(worker) and time.monotonic() < deadline:
                time.sleep(0.1)
            assert not alive(worker)
        finally:
            for process in (app, *started):
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
