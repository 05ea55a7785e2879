import shlex

import numpy as np
import pandas as pd
import pytest

from active_labeller.cli import main
from active_labeller.comparisons.comparison import FindComparison
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.find_results import FindResults
from alcore import InputError, Project, compare, read_table
from alcore.evaluation.trial import Run
from pages.ui.compare.command import command_for
from pages.ui.compare.report import html_report
from pages.ui.compare.study import Study, reopen
from pages.ui.labelled_tables import labelled

LOST = "lost or stolen card"


def test_a_run_ends_at_the_recall_or_the_budget(penguin_table):
    settings = {"find": "chinstrap", "recall": 0.5, "budget": 60, "trials": 2, "model": "logistic", "jobs": 1}
    lines = compare(penguin_table, "species", ["likeliest", "random"], **settings)
    ends = lines.groupby(["strategy", "trial"]).last()
    assert ends.loc["likeliest", ["found", "score"]].to_numpy().tolist() == [[34, 0.5]] * 2
    assert (ends.loc["likeliest", "queries"] < 60).all()
    assert (ends.loc["random", "queries"] == 60).all()
    assert (ends.loc["random", "found"] < 34).all()


def test_a_trial_reads_the_rows_that_a_project_would(sample_data, tmp_path):
    table = read_table(sample_data / "lost_cards.csv")
    comparison = FindComparison(Dataset.from_table(table, "topic"), ["likeliest"], budget=30, names=True, find=LOST)
    project = Project.create(tmp_path / "a.alcore", table, [LOST, "something else"], answer_key="topic", find=LOST)
    for row in comparison(0)["likeliest"].rows:
        question = project.ask()
        assert question.row == row
        project.answer(question, table.frame["topic"][row])
    assert len(project.labels) == 30


def results_of(budget, **needs):
    def run(need):
        return Run(0.9, [0.0] * min(need, budget) + [1.0 if need <= budget else 0.5])

    trials = [dict(zip(needs, map(run, row), strict=True)) for row in zip(*needs.values(), strict=True)]
    return FindResults(trials, "recall", 1000, 10)


def test_fewer_rows_win():
    results = results_of(1000, deal=[12, 19, 31], likeliest=[10, 20, 30], random=[900, 910, 920])
    assert results.verdict() == (
        "On this table, the strategy “Likeliest first” read 20 of 1,000 rows, on average, to find 90% of the wanted "
        "ones. That is clearly fewer than Random. The difference from DEAL ensemble could be luck."
    )
    assert results.summary().loc["Likeliest first", "Rows saved compared with Random"] == "890 (890 to 890)"
    assert results.summary().loc["Likeliest first", "Rows read to find 90%"] == "20 (9 to 45)"
    assert results.curve("deal")["labels"].max() == 31


def test_a_run_that_was_cut_short_neither_wins_nor_ties():
    results = results_of(50, likeliest=[18, 20, 22], deal=[19, 19, 500], random=[900, 910, 920])
    assert results.duels().loc["Likeliest first", ["DEAL ensemble", "Random"]].tolist() == ["cut short", "win"]
    assert results.summary().loc["Random"].tolist()[:2] == ["more than 50", "0 of 3"]
    lucky = results_of(50, likeliest=[*[10] * 9, 999], random=[49] * 10)
    assert lucky.duel("likeliest", "random") == "cut short"
    assert lucky.verdict().startswith("There is no winner, because 50 rows were too few")


def test_the_command_repeats_the_run_and_the_class_stays_text(clouds, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table, truth = clouds()
    table.frame.assign(label=np.where(np.array(truth) == "c0", "-<b>mine", "no")).to_csv("t.csv", index=False)
    settings = {"model": "logistic", "budget": 12, "trials": 2, "find": "-<b>mine", "recall": 0.8}
    settings |= {"strategies": ["likeliest", "deal"], "options": {"likeliest": {}, "deal": {}}}
    study = Study([labelled(read_table("t.csv"), "label", {})], settings)
    study.trials = [[trial] for trial in study.first.run(1)]
    study.keep()
    results = reopen(study.folder.name).results()["t"]
    assert main([*shlex.split(command_for(study))[2:], "--jobs", "1"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("results.csv"), results.lines())
    assert "Likeliest first and DEAL ensemble reached the limit of 12 rows" in capsys.readouterr().out
    page = html_report(study.comparisons, study.results(), command_for(study))
    assert "expected by chance" in page
    assert "<b>mine" not in page


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Say which class to find"),
        ({"recall": 0.9}, "needs a class to find"),
        ({"find": "Emperor"}, "The classes: Adelie, Chinstrap, Gentoo"),
        ({"find": "Gentoo", "recall": 95}, "recall must be"),
        ({"find": "Gentoo", "metric": "auc"}, "Leave out the metric"),
    ],
)
def test_bad_searches_name_their_cause(settings, message, penguin_table):
    with pytest.raises(InputError, match=message):
        compare(penguin_table, "species", ["likeliest"], **settings)
