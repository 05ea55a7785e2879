"""Comparisons as the Compare page runs, stops, keeps and repeats them."""

import os
import subprocess
import time

import numpy as np
import pandas as pd
import psutil
import pytest

from active_labeller.comparisons import workers
from active_labeller.comparisons.results import Results
from active_labeller.comparisons.standings import Standings
from alcore import InputError, read_table
from alcore.evaluation.trial import Run
from alcore.strategies.policy import shipped_policy
from alcore.strategies.registry import STRATEGIES
from pages.ui.compare.command import command_for
from pages.ui.compare.job import ComparisonJob
from pages.ui.compare.study import Study, delete, kept_studies, reopen
from pages.ui.labelled_tables import labelled


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("It never happened.")


@pytest.fixture
def tables(sample_data):
    moons = read_table((sample_data / "moons.csv").read_bytes(), name="R&D, 100%.csv", footer=200)
    return [labelled(moons, "moon", {"footer": 200}), labelled(read_table(sample_data / "penguins.csv"), "species", {})]


def test_a_cancelled_run_is_kept_reopened_and_repeated_from_any_folder(tables, tmp_path, monkeypatch):
    policy = {"policy": shipped_policy("evolved").to_json(), "name": "mine, too"}
    options = {"deal": {"experts": ("uncertainty", "random"), "gamma": 0.3}, "policy: mine, too": policy}
    settings = {
        "strategies": list(options),
        "options": options,
        "metric": "macro-f1",
        "budget": 5,
        "batch": 2,
        "charts": True,
    }
    job = ComparisonJob(Study(tables, settings | {"trials": 5000, "seed": 3}))
    until(lambda: len(job.study.trials) >= 2)
    job.cancel()
    until(lambda: not job.running)
    (name,) = kept_studies()
    again, lines = reopen(name), Standings(job.study.results()).lines()
    assert (again.cancelled, again.verdict(), job.error) == (True, job.study.verdict(), "")
    assert Standings(again.results()).lines().equals(lines)

    monkeypatch.chdir(tmp_path)
    bare = {"PATH": os.defpath, "ALCORE_HOME": str(tmp_path)}
    command = f"{command_for(again, windows=False)} --jobs 1"
    said = subprocess.run(command, shell=True, env=bare, check=True, capture_output=True, text=True).stdout
    pd.testing.assert_frame_equal(
        pd.read_csv("results.csv").drop(columns=["strategy", "table"]), lines.drop(columns=["strategy", "table"])
    )
    assert "Average rank" in said and "On this table" not in said and "cancelled" in kept_studies()[name]
    assert '--set "deal.experts=uncertainty,random"' in command_for(again, windows=True)
    assert "&" not in command_for(again, windows=True)
    delete(name)
    assert not kept_studies()


def test_cancel_ends_a_trial_in_the_middle(tables):
    settings = {"strategies": ["lal-ind", "lal-iter"], "model": "auto", "budget": 2000, "trials": 2}
    big = pd.concat([read_table(tables[0].source).frame] * 20)
    job = ComparisonJob(Study([labelled(read_table(big), "moon", {})], settings))
    until(lambda: job.labels > 0)
    busy = [one for one in psutil.Process().children() if "popen_loky" in " ".join(one.cmdline())]
    job.cancel()
    until(lambda: not job.running and sum(one.is_running() for one in busy) <= len(busy) - workers.worker_count())
    assert not job.study.trials and not kept_studies() and 0 < job.done < 0.5


def test_without_priorities_a_core_is_left_free(monkeypatch):
    monkeypatch.setattr(workers.os, "cpu_count", lambda: 8)
    assert workers.worker_count() == 8
    monkeypatch.delattr(workers.os, "nice")
    assert workers.worker_count() == 7


def test_standings_allow_for_the_number_of_pairs():
    def results(**areas):
        trials = [
            {name: Run(1, [area]) for name, area in zip(areas, each, strict=True)}
            for each in zip(*areas.values(), strict=True)
        ]
        return Results(trials, "accuracy")

    # Alone, a's lead over b and c has p = 0.03, which is not enough among three pairs.
    slight = results(a=[0.51, 0.52, 0.53, 0.54], b=[0.5] * 4, c=[0.5] * 4)
    clear = results(a=[0.7, 0.71, 0.7, 0.71], b=[0.9, 0.91, 0.91, 0.9], c=[0.1] * 4)
    whole = Standings({"slight": slight, "clear": clear, "again": clear})
    assert slight.duel("a", "b") == "tie" and "no clear difference" in slight.verdict()
    assert whole.duels().loc["a"].tolist() == ["", "0 / 1 / 2", "2 / 1 / 0", "2 / 2 / 2"]
    np.testing.assert_allclose(whole.summary()["Average rank"], [1.5, 1.67, 2.83])
    assert (
        whole.verdict() == "Over 3 tables, b ranks best on average. "
        "Against the others, table by table, it won 4, tied 2 and lost 0."
    )


def test_a_failed_run_and_a_missing_strategy_are_named(tables, monkeypatch):
    monkeypatch.setitem(STRATEGIES, "mine", STRATEGIES["random"])
    study = Study(tables[1:], {"strategies": ["mine"], "budget": 2, "trials": 3})
    study.trials.append([study.first(0)])
    study.keep()
    ((name, title),) = kept_studies().items()
    assert "failed" in title and reopen(name).failed
    monkeypatch.delitem(STRATEGIES, "mine")
    with pytest.raises(InputError, match="“mine”, which is not installed"):
        reopen(name)
