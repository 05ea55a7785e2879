import numpy as np
import pandas as pd
import pytest

from active_labeller import InputError, compare, plot
from active_labeller.comparisons import Results, Run
from alcore.models import MODELS


def test_a_batch_is_asked_of_one_model(penguin_table, monkeypatch):
    sizes, logistic = set(), MODELS["logistic"]
    monkeypatch.setitem(MODELS, "logistic", lambda rows, *more: sizes.add(len(rows)) or logistic(rows, *more))
    lines = compare(penguin_table, "species", ["uncertainty", "deal"], budget=25, batch=10, trials=2, jobs=1)
    assert lines["queries"].tolist() == [0, 10, 20, 25] * 4
    # Three rows start a run, and the target takes the whole pool.
    assert sorted(sizes)[:-1] == [3, 13, 23, 28]


def test_a_search_in_batches_still_counts_each_row(penguin_table):
    settings = {"find": "Chinstrap", "model": "logistic", "trials": 1, "jobs": 1}
    single, batched = (compare(penguin_table, "species", ["likeliest"], batch=size, **settings) for size in (1, 20))
    assert batched["queries"].tolist() == list(range(len(batched))) and batched["score"].iloc[-1] >= 0.95
    assert batched["found"].tolist() != single["found"].tolist()
    assert plot(batched).layout.xaxis.title.text == "rows read"


def test_plot_draws_the_mean_of_each_strategy_and_a_panel_for_each_table(penguin_table):
    lines = compare(penguin_table, "species", ["uncertainty", "random"], budget=6, trials=3, jobs=1)
    drawn = {trace.name: trace.y for trace in plot(lines).data if trace.name}
    np.testing.assert_allclose(drawn["Random"], lines[lines["strategy"] == "random"].groupby("queries")["score"].mean())
    both = plot(pd.concat([lines.assign(table="a"), lines.assign(table="<b>")]))
    assert [note.text for note in both.layout.annotations] == ["a", "&lt;b&gt;"] and len(both.layout.shapes) == 2
    for wrong in (pd.concat([lines, lines]), lines[["trial"]], None):
        with pytest.raises(InputError):
            plot(wrong)


def test_a_projects_curve(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table, classes=["c0", "c1"], model="logistic")
    assert project.learning_curve().empty
    answer(project, truth, 20)
    curve = project.learning_curve()
    assert list(curve) == ["answers", "value", "low", "high"] and curve["answers"].iloc[-1] in (19, 20)
    assert plot(curve).data[-1].y.tolist() == curve["value"].tolist()


@pytest.mark.parametrize(
    ("ours", "random", "said"),
    [
        ([0, 0, 0], [0, 0, 0], "not known: both missed the target"),
        ([0, 1, 1], [0, 0, 0], "at least 1.0"),
        ([0, 0, 0], [0, 1, 1], "at most -1.0"),
        ([0, 1, 1], [0, 0, 1], "1.0"),
    ],
)
def test_labels_saved_are_given_only_as_far_as_they_are_known(ours, random, said):
    results = Results([{"ours": Run(1, ours), "random": Run(1, random)}], "accuracy")
    assert results.summary().loc["ours", "labels saved over random"] == said
