"""The shipped policies: that they have learned something, and say truly why they ask."""

from dataclasses import replace

import numpy as np
import pytest

from active_labeller.lessons.toys import toy_task
from active_labeller.project.project import report_of
from active_labeller.reports.methods import methods
from active_labeller.titles import TRAITS
from alcore import Project
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.strategies import dqn, dqn_paper
from alcore.strategies.base import best_candidate
from alcore.strategies.dqn_inputs import observe
from alcore.strategies.evolved import Evolved
from alcore.strategies.policy import shipped_policy
from alcore.strategies.registry import make_strategy

SHIPPED = ["dqn", "dqn-paper", "evolved"]


@pytest.fixture(scope="module")
def view(view_of):
    features = np.random.default_rng(0).normal(size=(300, 3))
    return view_of(features, (features[:20, 0] > 0).astype(int))


def test_the_shipped_policies_beat_uncertainty_where_it_has_a_blind_spot():
    tasks = [toy_task("rare-cluster", 0.3, 0.5, make_estimator("auto"), seed) for seed in range(12)]
    right = {
        name: np.mean([task.curve(make_strategy(name), 25)[-1] for task in tasks]) for name in ("uncertainty", *SHIPPED)
    }
    assert min(right[name] for name in SHIPPED) > right["uncertainty"] + 0.015, right


def test_the_state_vector_and_the_hidden_layer_change_which_rows_dqn_prefers(view):
    weights, (state, situation, actions, _) = shipped_policy("dqn").weights, observe(view)
    order = dqn.q_values(weights, state, situation, actions).argsort().tolist()
    assert state == pytest.approx(np.sort(view.probe_probabilities[:, view.probe_probabilities.sum(axis=0).argmax()]))
    assert dqn.q_values(weights, np.full(30, 0.5), situation, actions).argsort().tolist() != order
    shallow = {**weights, "advantage": 0 * weights["advantage"]}
    assert dqn.q_values(shallow, state, situation, actions).argsort().tolist() != order


def test_the_shipped_dqn_is_one_network_that_records_its_data():
    policy = shipped_policy("dqn")
    assert set(policy.weights) == set(dqn.LAYERS)
    tables = policy.made_by["trained_on"] + policy.made_by["validated_on"]
    assert sorted(name.split(".")[0] for name in policy.made_by["sha256"]) == sorted(tables)


def test_dqn_ignores_which_class_is_first(view):
    strategy = make_strategy("dqn")
    assert strategy.scores(replace(view, labels=1 - view.labels), {}) == pytest.approx(
        strategy.scores(view, {}), abs=0.01
    )


@pytest.mark.parametrize(
    ("feature", "slope", "words"),
    [(8, -1, "less sure of it"), (8, 1, "surer of it"), (16, 1, "less like the labelled"), (17, 1, "more typical")],
)
def test_dqns_reason_is_what_it_went_by(feature, slope, words, view):
    weights = {name: np.zeros(shape) for name, shape in dqn.LAYERS.items()}
    weights["gate_bias"][feature] = slope
    strategy = dqn.QNetwork(weights)
    [reason] = strategy.reasons(view, strategy.select(view, {}).row)
    assert words in TRAITS[reason]


def test_the_other_policies_reasons_are_what_they_went_by(view):
    weights = {name: np.zeros(shape) for name, shape in dqn_paper.SHAPES.items()}
    weights["action"][1, 0] = weights["value"][0] = 1
    doubtful = Evolved({"advantage": -np.eye(8, 7) * np.eye(8)[0][:, None]})
    for strategy, words in ((dqn_paper.PaperDqn(weights), "less like the labelled"), (doubtful, "less sure of it")):
        [reason] = strategy.reasons(view, strategy.select(view, {}).row)
        assert words in TRAITS[reason]


@pytest.mark.parametrize("name", SHIPPED)
def test_the_card_gives_words_and_no_number(name, clouds, new_project, answer):
    table, truth = clouds()
    project = new_project(table, classes=["c0", "c1"], strategy=name, model="logistic", check_every=0)
    answer(project, truth, 8)
    reason = project.ask().reason
    assert "mainly because" in reason
    assert not any(map(str.isdigit, reason))


def test_an_older_policy_file_under_dqn_is_still_the_evolved_scorer(clouds, new_project, answer):
    table, truth = clouds()
    own = {"strategy": "dqn", "options": {"policy": shipped_policy("evolved").to_json()}}
    projects = [new_project(table, classes=["c0", "c1"], **one) for one in (own, {"strategy": "evolved"})]
    assert '"network": "dueling"' in own["options"]["policy"]
    assert answer(Project.open(projects[0].path), truth, 10) == answer(projects[1], truth, 10)


def test_the_methods_name_the_scorer_that_chose_an_older_projects_rows(clouds, new_project, answer, monkeypatch):
    table, truth = clouds()
    project = new_project(table, classes=["c0", "c1"], strategy="dqn", model="logistic", check_every=0)
    with monkeypatch.context() as older:
        older.setattr(dqn.QNetwork, "select", lambda _, view, memory: best_candidate(view, view.candidates, q=-3))
        answer(project, truth, 8)
    project = Project.open(project.path)
    answer(project, truth, 3)
    said = methods(report_of(project))
    assert "by the strategy “Evolved scorer” and 3 by the strategy “Learned DQN”" in said


def test_deal_starts_with_most_weight_on_uncertainty_and_dqn(view):
    tuned, frozen = (Learner(view, make_strategy("deal", {"reward": one})) for one in ("surprise", "none"))
    weights = tuned.query.why["weights"]
    assert weights["uncertainty"] + weights["dqn"] == pytest.approx(0.83, abs=0.01)
    assert list(frozen.query.why["weights"].values()) == pytest.approx([0.2] * 5)
