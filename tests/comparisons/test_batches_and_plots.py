import numpy as np
import pandas as pd
import pytest

from active_labeller import InputError, compare, plot
from active_labeller.comparisons import Results, Run
from active_labeller.palette import STRATEGY_COLOURS, strategy_colour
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
    assert results.summary().loc["ours", "Labels saved compared with Random"] == said


def test_batches_are_judged_by_the_curve_that_is_drawn():
    def run(*fits):
        return Run(0.7, [*np.repeat(fits[:-1], 50), fits[-1]])

    trial = {"late": run(0.6, 0.7, 0.95), "early": run(0.6, 0.72, 0.75), "ready": run(0.8, 0.6, 0.8)}
    results = Results([trial], "accuracy", batch=50)
    assert results.areas("late") == pytest.approx(0.7375, abs=0.001) and results.areas("late") > results.areas("early")
    assert [results.labels_to_target(name)[0] for name in trial] == [50, 50, 100]


def test_a_mean_that_a_missed_trial_enters_is_a_lower_bound():
    results = Results([{"ours": Run(1, scores)} for scores in ([0, 1, 1, 1, 1], [0, 0, 0, 0, 0])], "accuracy")
    assert results.summary().loc["ours", "Labels to reach the target"] == "more than 2"


def test_panels_with_different_strategies_share_a_true_legend():
    def lines(table, *names):
        one = pd.DataFrame({"table": table, "trial": 0, "queries": [0, 1], "score": [0.5, 0.6]})
        return [one.assign(strategy=name) for name in names]

    drawn = [one for one in plot(pd.concat(lines("a", "x", "y") + lines("b", "z", "x"))).data if one.name]
    assert [one.name for one in drawn if one.showlegend] == ["x", "y", "z"]
    assert [one.line.dash for one in drawn] == ["solid", "dash", "dot", "solid"]


def test_a_strategy_of_ones_own_never_has_a_built_in_ones_colour():
    assert not {strategy_colour(f"mine {number}") for number in range(50)} & set(STRATEGY_COLOURS.values())


def test_strategies_of_ones_own_never_share_a_colour_in_one_chart():
    names = ["random", *(f"mine {number}" for number in range(12))]
    colours = {name: strategy_colour(name, names) for name in names}
    assert len(set(colours.values())) == len(names) and colours["random"] == strategy_colour("random")
    assert colours == {name: strategy_colour(name, names[::-1]) for name in names}
    lines = pd.concat(pd.DataFrame({"strategy": name, "trial": 0, "queries": [0, 1], "score": 0.5}) for name in names)
    assert {trace.line.color for trace in plot(lines).data if trace.name} == set(colours.values())


def test_a_printed_target_is_rounded_and_unlike_randoms_line():
    lines = pd.DataFrame({"strategy": "random", "trial": 0, "queries": [0, 1], "score": 0.5, "target": 0.973657})
    (target,) = plot(lines).layout.shapes
    assert (target.label.text, target.line.color) == ("target: 97.4%", "black")
