"""Each method against brute force, or against numbers worked out by hand."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from alcore.learner import Learner
from alcore.strategies import experts, rewards
from alcore.strategies.albl import Albl
from alcore.strategies.bandits import Exp4, arm_probabilities, pull
from alcore.strategies.base import Query
from alcore.strategies.comb import Comb
from alcore.strategies.deal import Deal
from alcore.strategies.dqn_paper import observe
from alcore.strategies.dual import Dual
from alcore.strategies.evolved import describe
from alcore.strategies.lal import bagged_forest, lal_features, predicted_gain, shipped_regressor
from alcore.strategies.quire import quire
from alcore.strategies.registry import make_strategy

OPPOSED = {"up": lambda view: np.array([0.0, 1.0]), "down": lambda view: np.array([1.0, 0.0])}


def half(before, after):
    return 0.5


def as_given(rows):
    """A model whose probability for the first class is the first feature."""
    return np.column_stack([rows[:, 0], 1 - rows[:, 0]]).astype(float)


def one_step(strategy, view, memory=None):
    """The proposal, who advised its row and who did not, and the log weights afterwards."""
    learner = Learner(view, strategy, memory or {})
    order = ("up", "down") if learner.query.row == 3 else ("down", "up")
    return learner.query, [learner.answer(0).memory["log_weights"][name] for name in order]


def test_uncertainty_measures_differ_as_they_should(view_of):
    view = view_of(
        [[1, 0, 0], [0, 1, 0], [0.48, 0.48, 0.04], [0.42, 0.29, 0.29], [0.41, 0.39, 0.2]], [0, 1], lambda rows: rows
    )
    picks = {name: int(measure(view).argmax()) for name, measure in experts.UNCERTAINTY_MEASURES.items()}
    assert picks == {"margin": 0, "entropy": 1, "least-confidence": 2}


def test_one_step_of_deal_by_hand(view_of):
    """alpha = ln 2 and beta = 4 ln 3 make ranks 1 and 2 weigh 9 and 3, so each expert advises 3/4 and 1/4."""
    view = view_of([0, 1, 2, 3], [0, 1])
    settings = {"gamma": 0.2, "alpha": math.log(2), "beta": 4 * math.log(3)}
    deal, memory = Deal(OPPOSED, half, **settings), {"log_weights": {"up": math.log(3), "down": 0.0}}
    assert deal.advice(view) == pytest.approx(np.array([[0.25, 0.75], [0.75, 0.25]]))
    # Trust is 0.8 * (3/4, 1/4) + 0.1 = (0.7, 0.3), so the second row's chance is 0.7 * 3/4 + 0.3 * 1/4.
    assert deal.scores(view, memory) == pytest.approx([0.4, 0.6])
    query = Query(3, 0.6, {"advised": [0.75, 0.25], "arms": 2})
    learned = deal.update(memory, query, view, view)["log_weights"]
    # 0.1 * advice * 0.5 / 0.6
    assert learned == pytest.approx({"up": math.log(3) + 0.0625, "down": 0.0625 / 3})


def test_deal_as_printed_divides_by_the_pool():
    bandit, advice = Exp4(0.2), np.array([[1.0, 0, 0, 0], [0, 1.0, 0, 0]])
    assert arm_probabilities(bandit.trust(np.zeros(2)), advice) == pytest.approx([0.45, 0.45, 0.05, 0.05])
    assert bandit.learn(np.zeros(2), advice[:, 0], 0.45, 0.9, 4) == pytest.approx([0.1, 0])


def test_pulls_follow_their_stated_chances():
    rng, trust, advice = np.random.default_rng(0), np.array([0.5, 0.2]), np.array([[0.9, 0.1, 0], [0, 0.5, 0.5]])
    pulls = [pull(trust, advice, rng) for _ in range(5000)]
    assert np.bincount([one.arm for one in pulls]) / 5000 == pytest.approx([0.55, 0.25, 0.2], abs=0.02)
    assert all(one.probability == pytest.approx([0.55, 0.25, 0.2][one.arm]) for one in pulls)


def test_deal_paper_restarts_every_ten_steps(view_of):
    features = np.random.default_rng(0).normal(size=(60, 2))
    learner, equal = Learner(view_of(features, [0, 1]), make_strategy("deal-paper")), []
    for _ in range(25):
        equal.append(len(set(learner.query.why["weights"].values())) == 1 and learner.query.why["restarted"])
        learner = learner.answer(int(features[learner.query.row, 0] > 0))
    assert np.flatnonzero(equal).tolist() == [10, 20]


def test_a_centred_reward_punishes_a_dull_row(view_of):
    deal = Deal(OPPOSED, half, rate=3.0, centred=True)
    query, learned = one_step(deal, view_of([0, 1, 2, 3], [0, 1]), {"pulls": 1, "usual_reward": 0.6})
    assert learned == pytest.approx([3 * -0.1 / query.probability, 0], abs=1e-3)


def test_an_unlikely_pull_moves_a_weight_only_so_far():
    assert Exp4(0.1, rate=3, limit=2).learn(np.zeros(2), np.array([1, 0]), 0.02, 0.5, 9).tolist() == [2, 0]


def test_one_step_of_albl_by_hand(view_of):
    floor, bonus = math.sqrt(math.log(2) / 200), math.sqrt(math.log(20) / 200) / 0.5
    query, learned = one_step(Albl(OPPOSED, half), view_of([0, 1, 2, 3], [0, 1]))
    assert query.probability == pytest.approx(0.5)
    assert learned == pytest.approx([floor / 2 * (1 + bonus), floor / 2 * bonus])


def test_one_step_of_comb_by_hand(view_of):
    """The third candidate is nobody's favourite, so two arms are left."""
    panel = {"up": lambda view: np.array([0.0, 1.0, 0.5]), "down": lambda view: np.array([1.0, 0.0, 0.5])}
    comb, view = Comb(panel, half), view_of([0, 1, 2, 3, 4], [0, 1])
    assert comb.scores(view, {}) == pytest.approx([0.5, 0.5, 0])
    gamma = math.sqrt(2 * math.log(2) / ((math.e - 1) * 100))
    assert one_step(comb, view)[1] == pytest.approx([gamma / 2, 0])


def test_rewards_by_hand(view_of):
    view = view_of([0.9, 0.1, 0.8, 0.7, 0.6, 0.3], [0, 1], as_given)
    once = view.with_label(2, 1, importance=3)
    twice = once.with_label(3, 0, importance=1)
    assert rewards.surprise(view, once) == pytest.approx(0.8)
    assert rewards.surprise(view, view.with_label(2, 5)) == 1
    assert rewards.weighted_accuracy(once, twice) == pytest.approx(1 / 4)
    # The candidates' predictions go from two-to-one, 0.9183 bits, to even.
    assert rewards.entropy_gain(once, twice) == pytest.approx(
        (2 * math.e - math.exp(0.9183) - 1) / (2 * math.e - 2), abs=1e-4
    )


def test_dual_by_hand(view_of):
    view = view_of([0.9, 0.1, 0.5, 0.7, 0.9], [0, 1], as_given)
    view.pool.density = np.array([0, 0, -5, 2, 1])
    assert Dual().scores(view, {}) == pytest.approx([0.5 / 3, 0.3, 0.2 / 3])
    assert Dual().scores(view, {"switched": True}) == pytest.approx([0.45, 0.51, 0.27])

    def switches(steps, doubt):
        return Dual().update({"steps": steps, "doubts": [doubt] * 6}, None, view, view)["switched"]

    assert [switches(8, 0.3), switches(9, 0.3), switches(9, 0.31)] == [False, True, False]


@pytest.mark.parametrize("classes", [2, 3])
def test_quire_against_its_definition(view_of, classes):
    """Label the candidate, minimise y'Ly over all the other unknown labels, and take the worst case."""
    features, labels = np.random.default_rng(1).normal(size=(12, 3)).astype(np.float32), np.arange(5) % classes
    inverse = np.linalg.inv(np.exp(-cdist(features, features, "sqeuclidean") / 3) + np.eye(12))
    expected = []
    for row in range(5, 12):
        known, rest = [*range(5), row], [other for other in range(5, 12) if other != row]
        across = inverse[np.ix_(known, rest)]
        form = inverse[np.ix_(known, known)] - across @ np.linalg.solve(inverse[np.ix_(rest, rest)], across.T)
        targets = [np.r_[np.where(labels == label, 1, -1), 1] for label in range(classes)]
        expected.append(-max(target @ form @ target for target in targets))
    assert quire(view_of(features, labels)) == pytest.approx(expected)


def test_furthest_first_against_brute_force(view_of):
    features = np.random.default_rng(0).normal(size=(20, 4))
    expected = cdist(features[3:], features[:3]).min(axis=1)
    assert experts.furthest_first(view_of(features, [0, 1, 0])) == pytest.approx(expected, abs=1e-4)


def test_density_prefers_the_crowd(view_of):
    rng = np.random.default_rng(0)
    features = np.r_[rng.uniform(-9, 9, (200, 2)), rng.normal(3, 0.1, (100, 2))]
    assert (np.argsort(-experts.density(view_of(features, [0, 1])))[:80] + 2 >= 200).all()


def test_representative_picks_the_biggest_cluster_inside_the_margin(view_of):
    features = [[1, 0], [0, 0], *[[0.99, 9]] * 50, *[[0.5, 5]] * 30, *[[0.5, -5]] * 3]
    view = view_of(features, [0, 1], as_given)
    assert view.candidate_features[experts.representative(view).argmax()].tolist() == [0.5, 5]


def test_the_dqn_sees_what_the_paper_says(view_of):
    features = np.random.default_rng(0).random((40, 4)).astype(np.float32)
    state, actions = observe(view_of(features, [0, 1, 0], as_given))
    distances = [cdist(features[3:], rows, "cosine").mean(axis=1) for rows in (features[:3], features[3:])]
    assert state == pytest.approx(np.sort(features[:30, 0]))
    assert actions == pytest.approx(np.column_stack([features[3:, 0], *distances]), abs=1e-5)


def test_our_network_ignores_which_class_is_first(view_of):
    features = np.random.default_rng(0).normal(size=(40, 4))
    one, other = (describe(view_of(features, labels)) for labels in ([0, 1, 0], [1, 0, 1]))
    assert one[0] == pytest.approx(other[0], abs=1e-4)
    assert one[1] == pytest.approx(other[1], abs=1e-3)
    assert one[1].std(axis=1).min() > 0


def test_lal_features_against_the_trees_themselves():
    features = np.random.default_rng(0).normal(size=(30, 3)).astype(np.float32)
    known, targets = features[:10], np.array([0, 1, 1, 0, 1, 1, 1, 0, 1, 1])
    forest, bags = bagged_forest(known, targets, np.random.default_rng(1))
    found, first = (
        lal_features(known, targets, features[10:], np.random.default_rng(1)),
        forest.votes(features[10:]) == 0,
    )
    votes = forest.votes(known)
    unseen = [np.mean([votes[tree, row] for tree in range(50) if row not in bags[tree]]) > 0.5 for row in range(10)]
    spread = np.std(forest.importances / forest.importances.sum()) / 3
    assert found[:, :2] == pytest.approx(np.column_stack([first.mean(axis=0), first.std(axis=0)]), abs=1e-6)
    shared = [0.7, np.mean(unseen == targets), spread, first.std(axis=0).mean(), forest.depths.mean(), 10]
    assert found[0, 2:] == pytest.approx(shared)


@pytest.mark.parametrize("name", ["lal-ind", "lal-iter"])
def test_lal_expects_more_of_an_uncertain_row(name):
    rows = np.array([[share, (share * (1 - share)) ** 0.5, 0.5, 0.7, 0.05, 0.3, 2, 10] for share in (0.5, 1.0)])
    gains = predicted_gain(shipped_regressor(name), rows)
    assert gains == pytest.approx(shipped_regressor(name).predict(rows))
    assert gains[0] > gains[1]
