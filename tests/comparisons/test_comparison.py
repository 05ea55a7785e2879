import os

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from scipy.stats import ttest_rel

from active_labeller.comparisons.comparison import Comparison
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.protocols import standard_task
from active_labeller.comparisons.results import Results
from alcore import InputError, compare, read_table
from alcore.evaluation.paired import mean_interval, p_value
from alcore.evaluation.parallel import run_jobs
from alcore.evaluation.protocols import deal_paper_task, dqn_paper_task
from alcore.evaluation.trial import Run
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy
from pages.ui.compare.report import html_report

LOGISTIC = make_estimator("logistic")


@pytest.fixture(scope="module")
def cancer(sample_data):
    return Dataset.from_table(read_table(sample_data / "breast_cancer.csv"), "diagnosis")


def test_results_are_the_same_on_any_workers(penguin_table):
    def run(**where):
        return compare(penguin_table, "species", ["uncertainty", "dqn", "deal", "random"], budget=8, trials=3, **where)

    alone = run(jobs=1)
    assert len(alone) == 4 * 3 * 9
    assert (alone.query("queries == 0").groupby("trial")[["accuracy", "target"]].nunique() == 1).all(axis=None)
    assert alone.equals(run(jobs=2))
    assert not alone.equals(run(jobs=1, seed=1))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert alone.equals(run(scheduler=cluster.scheduler_address))


def test_a_run_outlives_the_worker_that_held_its_work(tmp_path):
    def work(job):
        if job == 0 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return job

    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert list(run_jobs(work, range(3), scheduler=cluster.scheduler_address)) == [0, 1, 2]


def test_features_are_fitted_without_the_test_rows(cancer):
    task = standard_task(cancer, LOGISTIC, 0)
    assert np.abs(task.pool.features.mean(axis=0)).max() < 1e-4 < np.abs(task.test_features.mean(axis=0)).max()
    assert not set(map(bytes, task.pool.features)) & set(map(bytes, task.test_features))


def test_the_papers_protocols(cancer):
    task = dqn_paper_task(cancer.arrays, LOGISTIC, 0)
    assert (len(task.truth), len(task.test_truth), task.truth[task.start].tolist()) == (100, 285, [0, 1])
    assert not set(map(bytes, task.pool.features)) & set(map(bytes, task.pool.probes))
    curve = task.curve(make_strategy("random"), 200)
    assert task.target == pytest.approx(0.98 * curve[-1])
    assert task.duration(make_strategy("random")) == np.argmax(curve[1:] >= task.target) + 2
    assert len(deal_paper_task(cancer.arrays, LOGISTIC, 0).truth) == 341


@pytest.mark.parametrize("name", ["uncertainty", "dqn", "dqn-paper", "deal"])
def test_the_main_strategies_save_labels(name, cancer):
    tasks = [dqn_paper_task(cancer.arrays, LOGISTIC, seed) for seed in range(40)]
    ours, random = (np.mean([task.duration(make_strategy(one)) for task in tasks]) for one in (name, "random"))
    assert ours < 0.75 * random


def test_paired_intervals_agree_with_scipy():
    one, other = np.random.default_rng(0).random((2, 12))
    assert mean_interval(one - other)[1:] == pytest.approx(tuple(ttest_rel(one, other).confidence_interval()))
    assert p_value(one - other) == pytest.approx(ttest_rel(one, other).pvalue)


@pytest.mark.parametrize(
    ("lead", "verdict", "record"),
    [
        (0.1, "DEAL ensemble wins", "1 / 0 / 0"),
        (-0.1, "Random wins", "0 / 0 / 1"),
        (0, "no clear difference", "0 / 1 / 0"),
    ],
)
def test_the_verdict_follows_the_evidence(lead, verdict, record):
    wobbles = [0.01, -0.01, 0.02, -0.015]
    trials = [
        {"deal": Run(0.75, [0.5, 0.7 + lead + one, 0.9]), "random": Run(0.75, [0.5, 0.7, 0.9])} for one in wobbles
    ]
    results = Results(trials, "accuracy")
    assert verdict in results.verdict()
    assert results.duels().loc["DEAL ensemble", "Wins / ties / losses"] == record
    saved = results.summary().loc["DEAL ensemble", "Labels saved compared with Random"]
    assert saved.startswith("1.0" if lead > 0 else "0.0")


def test_a_tie_whose_range_leaves_out_zero_is_not_called_no_difference():
    # Alone, this lead has p = 0.03, which is not enough among three pairs.
    flat = Run(0.9, [0.5, 0.5])
    trials = [{"deal": Run(0.9, [0.5, 0.5 + lead]), "dqn": flat, "random": flat} for lead in (0.01, 0.02, 0.03, 0.04)]
    results = Results(trials, "accuracy")
    assert results.unconfirmed() == ["deal"]
    assert "DEAL ensemble scores highest, but its lead could be luck" in results.verdict()


def test_the_report_is_whole_and_keeps_names_as_text(clouds):
    table, truth = clouds()
    frame = table.frame.assign(label=[f"<img src={name}>" for name in truth])
    dataset = Dataset.from_table(read_table(frame, name="<b>mine"), "label")
    comparison = Comparison(dataset, ["deal", "albl", "comb"], budget=20, trials=2, charts=True)
    results = Results(list(comparison.run(1)), "accuracy")
    assert results.oracle_wins().sum(axis=1).tolist() == pytest.approx([1, 1])
    page = html_report({"a": comparison}, {"a": results}, "alcore compare")
    assert page.count('class="plotly-graph-div"') == 1 + 3 + 3 + 3 + 1
    assert not any(text in page for text in ("<script src", "<img src=c", "<b>mine"))


@pytest.mark.parametrize(
    ("label", "strategies", "settings", "message"),
    [
        ("species", ["lal-ind"], {}, "for two classes"),
        ("kind", ["random"], {}, "no column 'kind'"),
        ("species", [], {}, "at least one"),
        ("species", ["random"], {"trials": 0}, "trials must be"),
        ("species", ["random"], {"metric": "speed"}, "no metric"),
        ("species", ["random"], {"options": {"deal": {}}}, "not being compared"),
    ],
)
def test_bad_comparisons_name_their_cause(label, strategies, settings, message, penguin_table):
    with pytest.raises(InputError, match=message):
        compare(penguin_table, label, strategies, **settings)


def test_a_column_with_one_class_is_refused():
    with pytest.raises(InputError, match="1 classes"):
        compare(read_table(pd.DataFrame({"x": range(20), "y": "a"})), "y", ["random"])
