import json
import pickle

import numpy as np
import pytest
import torch

from active_labeller.comparisons.dataset import Dataset, load_folder
from active_labeller.training import split_by_family
from alcore import InputError, read_table
from alcore.models import make_estimator
from alcore.strategies.dqn_paper import SHAPES, q_values
from alcore.strategies.policy import Policy, shipped_policy
from alcore.training import evolution, lal_table
from alcore.training.dqn_paper import Explorer, forward, new_network, play_episode, train, update
from alcore.training.episodes import draw_task
from alcore.training.replay import ReplayBuffer
from alcore.training.schedule import Schedule
from benchmarks import train_dqn

LOGISTIC = make_estimator("logistic")
GOOD = json.loads(shipped_policy("dqn-paper").to_json())


@pytest.fixture(scope="module")
def datasets(penguin_table):
    return [Dataset.from_table(penguin_table, "species").arrays]


def test_numpy_and_torch_run_the_same_network():
    rng = np.random.default_rng(0)
    weights, state, actions = shipped_policy("dqn-paper").weights, rng.random(30), rng.random((7, 3))
    network = {name: torch.tensor(value) for name, value in weights.items()}
    theirs = forward(network, torch.tensor(state)[None], torch.tensor(actions)[None])[0]
    assert q_values(weights, state, actions) == pytest.approx(theirs.numpy())


def test_q_learning_counts_the_labels_left():
    """From the last state one action ends the episode, and the other stays there. The target must take the better."""
    rng, replay = np.random.default_rng(0), ReplayBuffer(3, 2, 1.0)
    first, last, actions = np.zeros(30), np.ones(30), 3 * np.eye(2, 3)
    replay.add(first, actions[0], (last, actions))
    replay.add(last, actions[0], None)
    replay.add(last, actions[1], (last, actions))
    online = new_network(rng)
    target = {name: tensor.detach().clone() for name, tensor in online.items()}
    optimiser = torch.optim.Adam(online.values(), 0.02)
    for _ in range(400):
        update(online, target, optimiser, replay, Schedule(target_rate=0.1), rng)
    weights = {name: tensor.detach().numpy() for name, tensor in online.items()}
    assert q_values(weights, first, actions)[0] == pytest.approx(-2, abs=0.1)
    assert q_values(weights, last, actions) == pytest.approx([-1, -2], abs=0.1)


def test_the_online_network_picks_the_next_action_and_the_target_network_values_it():
    rng, replay = np.random.default_rng(0), ReplayBuffer(1, 2, 1.0)
    state, actions = np.zeros(30), 3 * np.eye(2, 3)
    replay.add(state, actions[0], (state, actions))
    online = new_network(rng)
    # The target network is the online one upside down, so they disagree about the best action.
    target = {name: tensor.detach().clone() for name, tensor in online.items()}
    target["value"] *= -1
    target["value_bias"] -= 5
    values = q_values({name: tensor.detach().numpy() for name, tensor in online.items()}, state, actions)
    loss = update(online, target, torch.optim.SGD(online.values(), 0), replay, Schedule(target_rate=0.1), rng)
    assert loss == pytest.approx((values[0] - (-1 - values.max() - 5)) ** 2, rel=1e-4)
    assert target["value_bias"].item() == pytest.approx(-4.5)


def test_without_exploration_the_explorer_takes_the_best_row(datasets):
    rng, policy = np.random.default_rng(0), shipped_policy("dqn-paper")
    task = draw_task(datasets, LOGISTIC, rng)
    view = task.view(task.start)
    assert Explorer(policy.weights, 0.0, rng).select(view, {}).row == policy.strategy().select(view, {}).row


def test_replay_favours_large_errors():
    replay = ReplayBuffer(4, 1, 3.0)
    for _ in range(2):
        replay.add(np.zeros(30), np.zeros(3), None)
    replay.reprioritise(np.array([0, 1]), np.array([1.0, -2.0]))
    assert np.bincount(replay.sample(9000, np.random.default_rng(0))) / 9000 == pytest.approx([1 / 9, 8 / 9], abs=0.02)


def test_an_episode_is_stored_as_a_chain(datasets):
    rng, replay = np.random.default_rng(3), ReplayBuffer(200, 100, 3.0)
    explorer = Explorer(shipped_policy("dqn-paper").weights, 1.0, rng)
    queries = play_episode(draw_task(datasets, LOGISTIC, rng), explorer, replay) - 1
    assert replay.added == queries > 1
    assert replay.continues[:queries].tolist() == [1] * (queries - 1) + [0]
    assert np.array_equal(replay.next_states[: queries - 1], replay.states[1:queries])


def test_training_repeats_from_its_seed(datasets):
    schedule = Schedule(
        iterations=3, episodes=2, updates=5, warm_episodes=5, warm_updates=5, validation_tasks=3, final_tasks=3
    )
    one, same, other = (train(datasets, datasets, LOGISTIC, schedule, seed) for seed in (0, 0, 1))
    assert all(np.array_equal(one[name], same[name]) for name in SHAPES)
    assert not np.array_equal(one["action"], other["action"])
    assert one["value_bias"] < -1


def test_evolution_moves_towards_lower_cost(datasets, monkeypatch):
    def cost(task, strategy):
        return -strategy.weights["advantage"][3, 0] if hasattr(strategy, "weights") else 0.0

    monkeypatch.setattr(evolution, "cost", cost)
    monkeypatch.setattr(evolution, "PAIRS", 30)
    weights = evolution.train(datasets, datasets, 0, generations=8, validation_tasks=5)
    assert weights["advantage"][1:].argmax() == 2 * weights["advantage"].shape[1]
    assert Policy.from_json(Policy("dueling", weights, {}).to_json()).network == "dueling"


def test_a_families_tables_stay_together(tmp_path, sample_data):
    for name in "abcd":
        (tmp_path / f"{name}.csv").write_bytes((sample_data / "moons.csv").read_bytes())
    (tmp_path / "SOURCES.tsv").write_text("name\trows\tfamily\na\t1\tone\nb\t2\tone\nc\t3\ttwo\nd\t4\ttwo\n")
    parts = split_by_family(load_folder(tmp_path, "moon"), 0)
    assert sorted([dataset.name for dataset in part] for part in parts) == [["a", "b"], ["c", "d"]]


@pytest.mark.filterwarnings("ignore:Using the fractional")
def test_lal_tables_grow_one_label_at_a_time():
    sizes = lal_table.lal_rows(iterative=True, tasks=3, seed=0)
    first, second = next(sizes), next(sizes)
    assert (first.shape, set(first[:, 7]), set(second[:, 7])) == ((30, 9), {2}, {3})
    assert np.abs(first[:, 8]).max() > 0


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b"[" * 100_000,
        pickle.dumps(read_table),
        json.dumps(GOOD | {"network": "other"}),
        json.dumps(GOOD | {"weights": GOOD["weights"] | {"value": [1, 2]}}),
        json.dumps(GOOD | {"weights": GOOD["weights"] | {"value_bias": float("nan")}}),
        json.dumps(GOOD | {"version": 3}),
    ],
    ids=range(8),
)
def test_what_is_not_a_policy_is_refused(content):
    with pytest.raises(InputError, match=r"not a policy|newer"):
        Policy.from_json(content)


@pytest.mark.parametrize("name", ["dqn", "dqn-paper", "evolved"])
def test_shipped_policies_say_how_to_remake_them(name):
    made_by = shipped_policy(name).made_by
    assert made_by["command"] == train_dqn.COMMAND if name == "dqn" else "--seed" in made_by["command"]
    assert not set(made_by["trained_on"]) & set(made_by["validated_on"])
