"""LSA, BMDR and ALGD, each against a step worked out by hand."""

import math

import numpy as np
import pytest

from active_labeller.figures import expert_weights
from active_labeller.project.project import report_of
from alcore.learner import Learner
from alcore.strategies import experts
from alcore.strategies.algd import Algd, discovery, novelty
from alcore.strategies.bmdr import bmdr
from alcore.strategies.lsa import Lsa
from alcore.strategies.registry import make_strategy


def by_sign(rows):
    return np.column_stack([rows[:, 0] < 0, rows[:, 0] >= 0]).astype(float)


def test_two_steps_of_lsa_by_hand(view_of):
    wishes = {"a": np.array([0, 0, 10, 6, 2.0]), "b": np.array([0, 0, 3, 1, 0.0])}
    panel = {name: lambda view, wish=wish: wish[view.candidates] for name, wish in wishes.items()}
    first = Learner(view_of([-1, 1, 2, 3, 4], [0, 1]), Lsa(panel, lambda before, after: 0.6, 2.0))
    # With A = I and b = 0, a bound is twice the context's length.
    assert first.strategy.scores(first.view, {}) == pytest.approx([2 * 2**0.5, 2 * math.hypot(1 / 2, 1 / 3), 0])
    second = first.answer(1)
    assert second.view.importance[-1] == pytest.approx(1 / (2 * 2**0.5))
    # z = (1, 1, 0) gives A^-1 = [[2, -1, 0], [-1, 2, 0], [0, 0, 3]] / 3. The contexts are (1, 1, 0.6) and (0, 0, 0.6).
    assert second.query.why["weights"] == pytest.approx({"a": 0.2, "b": 0.2})
    assert second.strategy.scores(second.view, second.memory) == pytest.approx([0.4 + 2 * (2 / 3 + 0.36) ** 0.5, 1.2])


def test_lsas_weights_are_charted_apart_from_shares(clouds, new_project, answer):
    table, truth = clouds(80)
    project = new_project(table, classes=["c0", "c1"], strategy="deal", model="logistic", check_every=0)
    answer(project, truth, 8)
    project.switch(strategy="lsa")
    answer(project, truth, 5)
    steps = report_of(project).expert_steps
    lines = expert_weights(steps).data
    assert [line.name for line in lines] == ["Uncertainty", "Representative", "Density", "QUIRE"]
    assert list(lines[3].y) == [step["weights"]["quire"] for step in steps]
    assert (len(steps), lines[3].stackgroup) == (5, None)
    assert "weighted sum" in project.ask().reason


def test_bmdr_by_hand(view_of):
    e = math.exp
    # The labelled rows are at 0 and 1, so the ridge's weights are plus and minus 1 / (1.1 - 1/e).
    fits = [(e(-0.25) - e(-0.25)) / (1.1 - e(-1)), (e(-4) - e(-1)) / (1.1 - e(-1))]
    to_labelled, to_rest = [2 * e(-0.25), e(-4) + e(-1)], 1 + e(-2.25)
    costs = [f**2 + 2 * abs(f) + 1000 * (k / 4 - 3 * to_rest / 4) for f, k in zip(fits, to_labelled, strict=True)]
    assert -bmdr(view_of([0, 1, 0.5, 2], [0, 1])) == pytest.approx(costs, abs=1e-3)
    three = view_of([0, 1, 2, 0.5, 3], [0, 1, 2])
    assert bmdr(three) == pytest.approx(experts.margin(three))


def test_one_step_of_algd_by_hand(view_of):
    panel = {"up": lambda view: np.array([0.0, 1.0]), "down": lambda view: np.array([1.0, 0.0])}
    memory = {"log_weights": {"up": math.log(0.75), "down": math.log(0.25)}}
    learner = Learner(view_of([-1, 1, 2, 3], [0, 1]), Algd(panel, lambda before, after: 0.6), memory)
    chance, up, down = {3: (0.75, 0.675 + 0.08, 0.225), 2: (0.25, 0.675, 0.225 + 0.24)}[learner.query.row]
    assert learner.query.probability == pytest.approx(chance)
    weights = np.exp(list(learner.answer(1).memory["log_weights"].values()))
    assert weights == pytest.approx(np.array([up + 0.01, down + 0.01]) / (up + down + 0.02))


def test_algd_pays_half_for_a_new_class(view_of):
    # Every candidate is guessed alike before and after, so COMB's reward is a half.
    view = view_of([-1, 1, 2, 3, 4], [0, 1], by_sign)
    assert [discovery(view, view.with_label(2, label)) for label in (1, 2)] == pytest.approx([0.25, 0.75])


def test_novelty_is_the_likelihood_under_the_best_class(view_of):
    # The table's variance is 2.
    found = novelty(view_of([-2, -1, 2, 0, 1], [0, 0, 1]))
    assert found == pytest.approx([-math.log((math.exp(-1) + math.exp(-0.25)) / 2), 0.25], abs=1e-5)


def test_algd_meets_a_small_far_class_that_uncertainty_misses(view_of):
    points = np.r_[-1, 1, np.linspace(-2, 2, 200), 9, 9.1]
    truth = np.digitize(points, [0, 5])
    for name, met in (("algd", 3), ("uncertainty", 2)):
        learner = Learner(view_of(points, [0, 1]), make_strategy(name))
        for _ in range(10):
            learner = learner.answer(truth[learner.query.row])
        assert len(set(learner.view.labels)) == met
