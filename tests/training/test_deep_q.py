"""The training of `dqn`: rollouts, their rewards, and temporal differences."""

import hashlib
import json
import math

import numpy as np
import pytest

from active_labeller.cli import main
from active_labeller.comparisons.dataset import Dataset
from alcore.arrays import softmax
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.strategies.dqn import QNetwork, q_values
from alcore.strategies.dqn_inputs import ROW_FEATURES, SITUATION, observe
from alcore.strategies.policy import Policy
from alcore.strategies.registry import make_strategy
from alcore.training import dqn
from alcore.training.demonstrations import CoveredDoubt
from alcore.training.fitted_q import Fitting, fit
from alcore.training.practice import draw_project, soft_mistakes
from alcore.training.rollouts import Rollout, reward, rollout


@pytest.fixture(scope="module")
def practice(penguin_table):
    datasets = [Dataset.from_table(penguin_table, "species").arrays]
    return draw_project(datasets, make_estimator("logistic"), np.random.default_rng(1), 20)


def test_a_row_is_worth_its_reward_and_the_best_that_follows():
    """First, one row earns 1 and ends. The other earns nothing, and leads to a choice of 4 or -4."""
    actions, states = np.eye(2, len(ROW_FEATURES)), np.array([np.zeros(30), np.ones(30)])
    situation = np.zeros(len(SITUATION))
    following = (states[[1, 1]], np.array([situation] * 2), np.array([actions] * 2))
    first = Rollout(states[0], situation, actions, actions, np.array([1.0, 0.0]), np.array([False, True]), *following)
    second = Rollout(
        states[1], situation, actions, actions, np.array([4.0, -4.0]), np.array([False, False]), *following
    )
    fitting = Fitting(discount=0.75, sweeps=200, learning_rate=0.05, decay=0, shared_error=1, caution=0)
    weights = fit([[first, second]], fitting, np.random.default_rng(0))
    assert q_values(weights, states[0], situation, actions) == pytest.approx([1, 3], abs=0.15)
    assert q_values(weights, states[1], situation, actions) == pytest.approx([4, -4], abs=0.15)


@pytest.mark.parametrize(("rewards", "best"), [([0.0, 0.05], 0), ([0.0, 3.0], 1)])
def test_the_players_choice_stays_first_unless_the_rewards_clearly_disagree(rewards, best):
    actions, state, situation = np.eye(2, len(ROW_FEATURES)), np.zeros(30), np.zeros(len(SITUATION))
    following = (np.array([state] * 2), np.array([situation] * 2), np.array([actions] * 2))
    moment = Rollout(state, situation, actions, actions, np.array(rewards), np.zeros(2, bool), *following)
    weights = fit([[moment]], Fitting(sweeps=200, learning_rate=0.05), np.random.default_rng(0))
    assert q_values(weights, state, situation, actions).argmax() == best


def test_the_rule_prefers_an_unlabelled_cluster_to_an_equally_doubtful_row_beside_a_label(view_of):
    rng = np.random.default_rng(0)
    known, far = rng.normal(size=(100, 2)), rng.normal(size=(40, 2)) + np.array([0, 30])
    view = view_of(np.vstack([known, far]), (known[:20, 0] > 0) * 1, lambda rows: softmax(rows[:, [0]] * [0, 0.1]))
    assert Learner(view, make_strategy("uncertainty")).query.row < 100
    assert Learner(view, CoveredDoubt()).query.row >= 100


def test_the_reward_by_hand():
    # Of a fall of 5, the row's own mistake is 1, and half of the other 4 lasts.
    assert reward(30, before=18, after=13, own=1, lasting=0.5) == pytest.approx(40 * math.log(20 / 17))
    probabilities = np.array([[1, 0], [0.5, 0.5], [1, 0], [1, 0]])
    assert soft_mistakes(probabilities, np.array([3, 3, 5, 9]), np.array([3, 5])) == pytest.approx(2.5)


@pytest.mark.parametrize("ahead", [0, 10])
def test_a_rollout_tries_wanted_rows_and_grades_each_by_what_it_adds(ahead, practice):
    path = list(practice.play(make_strategy("uncertainty")))
    now, later, following = path[8], path[8 + ahead], path[9 + ahead]
    found, seen = rollout(practice, now, later, following, 1.0, np.random.default_rng(0)), observe(now.view)
    ranks = [int((seen.actions == action).all(axis=1).argmax()) for action in found.actions]
    assert found.rated[0] == pytest.approx(seen.actions[0], abs=0.01)
    assert np.median(ranks) < len(seen.places) / 3
    rows = now.view.candidates[seen.places[ranks]]
    assert later.view.open[rows].all() == (ahead == 0)
    for row, earned, state in zip(rows, found.rewards, found.next_state, strict=True):
        after = later.view.with_label(row, practice.truth[row]) if later.view.open[row] else following.view
        ratio = (practice.mistakes(later.view) + 2) / (practice.mistakes(after) + 2)
        assert earned == pytest.approx((18 + ahead) * math.log(ratio))
        assert state == pytest.approx(observe(after).state)


def test_the_deep_preset_learns_to_ask_doubtful_rows(tmp_path, sample_data, monkeypatch, practice):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "moons.csv").write_bytes((sample_data / "moons.csv").read_bytes())
    monkeypatch.setattr(dqn, "CURRICULUM", [[dqn.CurriculumStage("logistic", 4, lasting=0.0)]])
    monkeypatch.setattr(dqn, "run_jobs", map)
    # Otherwise it could learn this by imitation alone, whatever the rewards.
    monkeypatch.setattr(dqn, "Fitting", lambda: Fitting(caution=0))
    monkeypatch.setattr(dqn, "VALIDATION_PROJECTS", 1)
    monkeypatch.setattr(dqn, "VALIDATION_LABELS", 10)
    # A lower priority would last, and slow every later test.
    monkeypatch.setattr("active_labeller.training.give_way", lambda: None)
    out, log = tmp_path / "policy.json", tmp_path / "log"
    flags = ["--data", tmp_path / "data", "--out", out, "--log", log, "--label", "moon", "--preset", "deep"]
    assert main(["train", *map(str, flags)]) == 0
    assert {"validation", "uncertainty", "random"} <= set(json.loads(log.read_text().splitlines()[-1]))
    checksum = hashlib.sha256((sample_data / "moons.csv").read_bytes()).hexdigest()
    assert json.loads(out.read_bytes())["made_by"]["sha256"] == {"moons.csv": checksum}
    policy = Policy.from_json(out.read_bytes()).strategy()
    assert isinstance(policy, QNetwork)
    views = [learner.view for learner in practice.play(make_strategy("random"))][8:]
    doubts = [
        (view.probabilities.max(axis=1), view.probabilities_of([Learner(view, policy).query.row])) for view in views
    ]
    assert np.mean([np.mean(others < asked.max()) for others, asked in doubts]) < 0.25


def test_each_later_round_is_played_by_the_last_network_and_the_best_on_the_left_out_tables_is_kept(monkeypatch):
    players, sizes, wrong = [], [], {1: 9.0, 2: 4.0, 3: 6.0}

    def collect(datasets, stage, player, key, episodes):
        players.append((datasets, getattr(player, "weights", type(player))))
        return [[] for _ in episodes]

    def fit(replay, fitting, rng):
        sizes.append(len(replay))
        return len(sizes)

    def validate(datasets, player, seed, projects):
        assert datasets == "left out"
        return [wrong.get(getattr(player, "weights", None), 20.0)]

    for stand_in in (collect, fit, validate):
        monkeypatch.setattr(dqn, stand_in.__name__, stand_in)
    monkeypatch.setattr(dqn, "run_jobs", map)
    monkeypatch.setattr(dqn, "CURRICULUM", [[dqn.CurriculumStage("auto", 2)]] * 3)
    reports = []
    assert dqn.train("training", "left out", 0, reports.append) == 2
    assert players == [("training", CoveredDoubt), ("training", 1), ("training", 2)]
    assert sizes == [2, 4, 6]
    assert [(one["iteration"], one["iterations"]) for one in reports] == [(step, 9) for step in range(1, 10)]
