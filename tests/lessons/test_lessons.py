"""Each lesson's claim, on its own preset, across seeds."""

import numpy as np
import pytest

from active_labeller.lessons import q_surface, switching
from active_labeller.lessons.runs import accuracy_on_picked, replay_picks, replay_strategy
from active_labeller.lessons.toys import TOYS, toy_task
from alcore.evaluation.trial import record
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy
from pages.ui.learn.lessons import LESSONS, STEPS, Setup


def tasks(lesson):
    setup = LESSONS[lesson].setup
    return [toy_task(setup.data, setup.noise, setup.share, make_estimator(setup.model), seed) for seed in range(12)]


def runs(lesson, name):
    return [record(task, make_strategy(name), STEPS, states=True) for task in tasks(lesson)]


def holds(outcomes):
    """On the seed that the page opens with, and on at least five seeds in six."""
    outcomes = list(outcomes)
    return outcomes[0] and np.mean(outcomes) >= 5 / 6


def beats(lesson, one, other):
    return holds(
        np.mean(a.scores) > np.mean(b.scores) for a, b in zip(runs(lesson, one), runs(lesson, other), strict=True)
    )


def test_choosing_beats_random():
    assert beats("choosing", "uncertainty", "random")


def test_exploring_finds_the_island_that_uncertainty_misses():
    assert beats("blind-spot", "furthest-first", "uncertainty")


@pytest.mark.parametrize("name", LESSONS["state"].setup.strategies)
def test_the_unsure_band_narrows(name):
    assert holds(
        np.abs(run.states[-1] - 0.5).mean() > np.abs(run.states[0] - 0.5).mean() for run in runs("state", name)
    )


@pytest.mark.parametrize("step", [q_surface.EARLY, q_surface.LATE])
def test_the_dqn_likes_unsure_points_far_from_the_labelled(step):
    surfaces = [q_surface.q_surface(task, step) for task in tasks("q-values")]
    assert holds(0.25 < one.scores[one.values.mean(axis=0).argmax()] < 0.75 for one in surfaces)
    assert holds(one.values[-1].mean() > one.values[0].mean() for one in surfaces)


@pytest.mark.parametrize("step", [q_surface.EARLY, q_surface.LATE])
def test_the_dots_spread_over_each_map(step):
    for surface in (q_surface.q_surface(task, step) for task in tasks("q-values")):
        assert np.ptp(surface.points[:, 1]) > max(0.5 * np.ptp(surface.distances), 0.005)


def test_exploring_helps_first_and_refining_later():
    """Once exploring has found the island, uncertainty makes better use of the labels that remain."""
    early, late = [], []
    for task in tasks("restarts"):
        explorer, refiner = make_strategy("furthest-first"), make_strategy("uncertainty")
        explored = record(task, explorer, 10)
        early.append(explored.scores[-1] - task.curve(refiner, 10)[-1])
        task.start = np.r_[task.start, explored.rows]
        late.append(task.curve(refiner, 30).mean() - task.curve(explorer, 30).mean())
    assert np.mean(early) > 0 < np.mean(late)


def test_rexp4_follows_a_change_where_exp4_lags():
    for seed in range(12):
        loyal, restarting = (switching.switching_game(restart, seed) for restart in (None, switching.RESTART))
        soon_after = switching.STEPS // 2 + switching.RESTART
        assert loyal.weights[soon_after, 1] < 0.1 < 0.8 < restarting.weights[soon_after, 1]
        assert restarting.regret[-1] < 0.7 * loyal.regret[-1]


def test_accuracy_on_picked_points_is_far_too_low():
    pairs = zip(tasks("honest"), runs("honest", "uncertainty"), strict=True)
    assert holds(accuracy_on_picked(task, run.rows) < run.scores[-1] - 0.1 for task, run in pairs)


@pytest.mark.parametrize("toy", TOYS)
def test_the_animation_is_the_real_learner(toy):
    task = toy_task(toy, 0.2, 0.3, make_estimator("logistic"), 0)
    replay = replay_strategy(task, make_strategy("uncertainty"), 6)
    assert replay.run.scores == task.curve(make_strategy("uncertainty"), 6).tolist()
    assert [np.nanargmax(wish) for wish in replay.wishes[""].values()] == replay.run.rows
    assert replay_picks(task, replay.run.rows[:6]).run.scores == replay.run.scores


def test_a_bad_address_keeps_the_preset():
    address = {"data": "nothing", "noise": "nan", "share": "0.2", "seed": "x", "model": "forest"}
    assert Setup().with_address(address, []) == Setup(share=0.2, model="forest")


def test_the_q_surface_says_how_many_labels_a_small_table_allowed():
    task = tasks("q-values")[0]
    surface = q_surface.q_surface(task, 10_000)
    assert surface.labels == len(task.truth) - len(task.start) - 1 and len(surface.points) == 1
