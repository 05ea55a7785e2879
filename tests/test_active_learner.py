"""ActiveLearner and simulate, as a program outside the project calls them."""

import pickle
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from active_labeller.project.project import journal_of
from alcore import ActiveLearner, InputError, Project, compare, read_table, register_strategy, simulate
from alcore.learner import Learner
from alcore.models import MODELS, make_estimator
from alcore.pool import Pool
from alcore.strategies.registry import GENERAL, STRATEGIES, make_strategy
from alcore.view import View

TRUTH = np.arange(120) % 3
X = np.random.default_rng(0).normal(size=(120, 4)) + 3 * np.eye(4)[TRUTH]


def started(strategy="uncertainty", features=X, estimator="logistic", known=3, **settings):
    return ActiveLearner(features, [*TRUTH[:known], *[None] * (120 - known)], None, estimator, strategy, **settings)


def play(learner, steps, size=1):
    asked = []
    for _ in range(steps):
        rows = learner.query(size)
        learner.teach(rows, TRUTH[rows])
        asked += rows.tolist()
    return asked


def counts(width):
    """Sparse word counts. Each class has ten words of its own, among many that are rare."""
    rng = np.random.default_rng(0)
    words = np.hstack([10 * TRUTH[:, None] + rng.integers(10, size=(120, 8)), rng.integers(width, size=(120, 4))])
    return sparse.csr_matrix((np.ones(words.size), (np.arange(120).repeat(12), words.ravel())), (120, width))


@pytest.fixture(autouse=True)
def registry_is_restored():
    before = dict(STRATEGIES)
    yield
    STRATEGIES.clear()
    STRATEGIES.update(before)


@pytest.mark.parametrize("strategy", GENERAL)
def test_every_strategy_labels_a_whole_pool_in_batches(strategy):
    learner = ActiveLearner(X[:22], estimator="logistic", strategy=strategy)
    assert sorted(play(learner, 6, 4)) == list(range(22))
    assert learner.query(3).tolist() == []
    assert np.mean(learner.predict(X) == TRUTH) > 0.85


@pytest.mark.parametrize("strategy", ["uncertainty", "dqn", "deal", "albl", "lsa", "dual"])
def test_single_rows_are_those_of_the_inner_loop(strategy):
    learner = started(strategy)
    inner, rows = learner._learner, []
    for _ in range(15):
        rows.append(inner.query.row)
        inner = inner.answer(TRUTH[rows[-1]])
    assert play(learner, 15) == rows
    assert learner._learner.memory == inner.memory


@pytest.mark.parametrize(
    "estimator", [*MODELS, MultinomialNB(), GaussianNB(), KNeighborsClassifier(), LinearSVC()], ids=str
)
@pytest.mark.parametrize("width", [40, 5000])
def test_every_model_learns_from_sparse_counts(estimator, width):
    learner = started("deal", counts(width), estimator)
    play(learner, 3, 8)
    assert np.mean(learner.predict(counts(width)) == TRUTH) > 2 / 3
    assert np.allclose(learner.predict_proba(counts(width)[:5].toarray()), learner.predict_proba(counts(width)[:5]))


def test_a_classifier_reads_the_matrix_as_given():
    features = counts(40).toarray()
    learner = started(features=features, estimator=MultinomialNB(), known=20)
    expected = MultinomialNB().fit(features[:20], TRUTH[:20]).predict_proba(features)
    assert np.allclose(learner.predict_proba(features), expected)
    assert learner.query()[0] == 20 + np.diff(np.sort(expected[20:]))[:, -1].argmin()


def test_a_wide_sparse_matrix_is_never_made_dense():
    features = sparse.vstack([counts(100_000)] * 20)
    tracemalloc.start()
    try:
        learner = ActiveLearner(features, estimator=MultinomialNB(), strategy="random")
        learner.teach([0, 1], [0, 1])
        learner.query(3), learner.predict(features)
        assert tracemalloc.get_traced_memory()[1] < 100e6  # Dense, it takes 1,900 MB.
    finally:
        tracemalloc.stop()


def test_neither_the_scale_nor_the_container_changes_the_rows():
    expected = play(started(), 10)
    for features in (X * [1e200, 1e-9, 1, 50] + [0, 0, 1e6, 0], X.tolist(), pd.DataFrame(X), sparse.coo_array(X)):
        assert play(started(features=features), 10) == expected


@pytest.mark.parametrize(
    "names", [(7, -2), ("b", "a"), (True, False), (0.5, -1.5), ("a", 1), ((1, 2), (0, 1))], ids=str
)
@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_classes_keep_their_type(names, missing):
    learner = ActiveLearner([[0], [9], [1], [8]], [*names, missing, missing], estimator="logistic")
    assert sorted(learner.query(4)) == [2, 3]
    learner.teach(2, names[0])
    guesses = learner.predict([[0], [9]]).tolist()
    assert [(guess, type(guess)) for guess in guesses] == [(name, type(name)) for name in names]


def test_columns_follow_the_classes_as_they_come_and_go():
    learner = ActiveLearner(X, classes=["z", "m", "unseen"], estimator="logistic")
    learner.teach([0, 1], ["z", "m"])
    learner.teach(2, "a")
    assert learner.classes_.tolist() == ["a", "m", "unseen", "z"]
    probabilities = learner.predict_proba(X[:3])
    assert probabilities.argmax(axis=1).tolist() == [3, 1, 0]
    assert np.allclose(probabilities.sum(axis=1), 1) and not probabilities[:, 2].any()
    learner.teach(2, "m")
    assert learner.classes_.tolist() == ["m", "unseen", "z"]
    assert learner.predict(X[2:3]).tolist() == ["m"]


def test_a_query_stands_until_something_changes():
    learner = started("deal")
    few, many = learner.query(3).tolist(), learner.query(10).tolist()
    assert many[:3] == few == learner.query(3).tolist()
    assert many == started("deal").query(10).tolist() != started("deal", random_state=1).query(10).tolist()
    learner.skip(few)
    assert sorted(learner.query(200)) == sorted(set(range(3, 120)) - set(few))


def test_undo_takes_back_each_call_exactly():
    def state():
        return learner.query(4).tolist(), learner.expert_weights(), learner.predict_proba(X).tolist()

    learner, states = started("deal"), []
    for change in (
        lambda: play(learner, 1, 4),
        lambda: learner.skip([0, *learner.query(2)]),
        lambda: learner.teach([1, 100], ["new", 2]),
        lambda: play(learner, 1, 4),
    ):
        states.append(state())
        change()
    for expected in reversed(states):
        assert learner.undo() and state() == expected
    assert not learner.undo()


@pytest.mark.parametrize("strategy", ["uncertainty", "dqn", "deal"])
@pytest.mark.parametrize("known", [0, 3])
def test_a_batch_is_not_copies_of_one_doubt(strategy, known):
    features = np.vstack([X[:3], X[3:42].repeat(12, axis=0)])
    features += 1e-3 * np.random.default_rng(0).normal(size=features.shape) * (known > 0)
    learner = ActiveLearner(features, estimator="logistic", strategy=strategy)
    learner.teach(range(known), range(known))
    assert len({row if row < 3 else 3 + (row - 3) // 12 for row in learner.query(10)}) == 10


def test_rows_that_wait_are_not_handed_out_again_even_beyond_the_shortlist():
    view = View(Pool(X.astype(np.float32), 0, X[:30], 10), make_estimator("logistic"), np.ones(120, dtype=bool))
    learner = Learner(view, make_strategy("deal")).answer_batch({0: 0, 1: 1}, {})
    first = {query.row: query for query in learner.batch(25)}
    second = [query.row for query in learner.batch(200, list(first))]
    assert sorted([*first, *second]) == list(range(2, 120))
    assert learner.answer_batch({row: TRUTH[row] for row in first}, first).memory["pulls"] == 25


@pytest.mark.parametrize("settings", [{}, {"several": True}, {"find": "1"}], ids=str)
def test_a_project_s_learner_gives_batches(settings, tmp_path):
    frame = pd.DataFrame(X, columns=list("abcd"))
    frame["label"] = [str(label) if row < 12 else "" for row, label in enumerate(TRUTH)]
    project = Project.create(tmp_path / "p.alcore", frame, label_column="label", strategy="deal", **settings)
    learner = journal_of(project).learner
    queries = {query.row: query for query in learner.batch(5, [20, 21])}
    assert len(queries.keys() - {20, 21}) == 5
    assert learner.answer_batch(dict.fromkeys(queries, 1), queries).memory["pulls"] == 5


def test_late_answers_reward_the_expert_who_chose_the_row():
    learner = started("deal")
    panel = {"low": lambda view: -view.candidates, "high": lambda view: view.candidates}
    deal = replace(learner._learner.strategy, experts=panel, centred=False)
    deal = replace(deal, reward=lambda before, after: float(after.labelled[-1] > 60))
    learner._learner = replace(learner._learner, strategy=deal)
    rows = learner.query(6)
    low, high = rows[rows <= 60], rows[rows > 60]
    learner.teach(low[::-1], TRUTH[low[::-1]])
    learner.query()
    assert learner.expert_weights() == {"low": 0.5, "high": 0.5}
    for row in high[::-1]:
        before = learner.expert_weights()["high"]
        learner.teach(row, TRUTH[row])
        assert learner.expert_weights()["high"] > before
    assert len(low) and len(high) > 1 and learner._learner.memory["pulls"] == 6


def test_what_the_app_charts():
    learner = ActiveLearner(X, estimator="logistic")
    assert learner.state_vector() is None and started().expert_weights() is None
    play(learner, 4, 3)
    assert len(learner.state_vector()) == 30 and (np.diff(learner.state_vector()) >= 0).all()
    assert sum(learner.expert_weights().values()) == pytest.approx(1) and "dqn" in learner.expert_weights()


@pytest.mark.parametrize("strategy", ["deal", "mine"])
def test_a_pickled_learner_carries_on(strategy):
    register_strategy("mine", lambda view: list(view.candidate_features[:, 0]))
    learner = started(strategy, estimator="auto")
    play(learner, 1, 3)
    rows = learner.query(3)
    copy = pickle.loads(pickle.dumps(learner))
    for one in (learner, copy):
        one.teach(rows, TRUTH[rows])
    assert play(copy, 2, 3) == play(learner, 2, 3) and copy.expert_weights() == learner.expert_weights()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ActiveLearner([[0, 1], [2, np.nan]]), "NaN or an infinite value in row 1"),
        (lambda: ActiveLearner(sparse.csr_matrix([[0, 0], [1, 0], [np.inf, 0]])), "infinite value in row 2"),
        (lambda: ActiveLearner([[0, 1], [2]]), "equal length"),
        (lambda: ActiveLearner(pd.DataFrame({"a": ["x", "y"]})), "only numbers"),
        (lambda: ActiveLearner([1, 2]), "must be a matrix"),
        (lambda: ActiveLearner(X, [0, 1]), "y has 2 for 120 rows"),
        (lambda: ActiveLearner(X, np.eye(120)), "one-dimensional"),
        (lambda: ActiveLearner(X, classes="ab"), "must be a list"),
        (lambda: ActiveLearner(X, strategy="likeliest"), "searches for one class"),
        (lambda: ActiveLearner(X, strategy="best"), "no strategy"),
        (lambda: ActiveLearner(X, estimator=LinearRegression()), "instance of a classifier"),
        (lambda: ActiveLearner(X, estimator=GaussianNB), "instance of a classifier"),
        (lambda: ActiveLearner(X).predict(X), "two different classes"),
        (lambda: started().predict(X[:, :3]), "3 columns"),
        (lambda: started().query(0), "n must be"),
        (lambda: started().teach(120, 0), "from 0 to 119"),
        (lambda: started().skip([-1]), "from 0 to 119"),
        (lambda: started().skip(TRUTH > 0), "whole number"),
        (lambda: started().teach([4, 5], [0]), "1 for 2 rows"),
        (lambda: started().teach(4, np.nan), "Use skip"),
        (lambda: simulate(X, [None, *TRUTH[1:]]), "every row"),
        (lambda: simulate(X, TRUTH * 0), "two classes"),
        (lambda: simulate(X, TRUTH, batch=0), "batch must be"),
        (lambda: read_table(X), "ndarray"),
        (lambda: read_table([[1, 2]]), "list"),
        (lambda: read_table(None), "NoneType"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("scorer", "message"),
    [(lambda view: np.ones(3), "one score for each"), (lambda view: view.candidates * np.nan, "returned NaN")],
)
def test_a_faulty_scorer_is_refused_everywhere(scorer, message, tmp_path):
    register_strategy("faulty", scorer)
    frame = pd.DataFrame(X, columns=list("abcd")).assign(label=TRUTH)
    with pytest.raises(InputError, match=message):
        started("faulty").query()
    with pytest.raises(InputError, match=message):
        compare(frame, "label", ["deal"], options={"deal": {"experts": ["faulty", "random"]}}, trials=1, jobs=1)
    project = Project.create(tmp_path / "p.alcore", frame, answer_key="label", strategy="faulty", model="logistic")
    with pytest.raises(InputError, match=message):
        for _ in range(20):
            project.answer_from_key(project.ask())


def test_simulate_pairs_its_trials():
    settings = {"budget": 25, "batch": 10, "trials": 3, "estimator": "logistic"}
    curves = simulate(X, np.array(list("abc"))[TRUTH], ["deal", "random"], **settings)
    assert curves["deal"].shape == (3, 4) and curves["deal"][:, -1].mean() > 0.85
    assert (curves["deal"][:, 0] == curves["random"][:, 0]).all() and np.ptp(curves["deal"][:, 0])
    assert (simulate(X, TRUTH, "random", **settings)["random"] == curves["random"]).all()
    assert simulate(X[:20], TRUTH[:20], ["random"], trials=1, estimator="logistic")["random"].shape == (1, 12)


def test_simulate_tests_on_rows_that_were_never_taught():
    noise = np.random.default_rng(1).integers(2, size=120)
    curves = simulate(X, noise, ["random"], batch=100, trials=5, estimator=KNeighborsClassifier(1))
    assert curves["random"][:, -1].mean() < 0.7


def test_the_algorithms_need_no_tables():
    script = """
import sys
class Missing:
    def find_spec(name, *rest):
        if name in ("pandas", "pyarrow", "sqlite3", "streamlit", "active_labeller"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Missing)
from alcore import simulate
simulate([[row, row % 7] for row in range(40)], [row > 20 for row in range(40)], budget=4, batch=2, trials=1)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("names", [(0, 1, 2), ("cat", "dog", "eel")])
def test_a_classifiers_settings_for_a_class_reach_that_class(names):
    X = np.random.default_rng(0).normal(size=(60, 2))
    y = np.array(names)[np.arange(60) % 3][::-1][np.r_[1:60, 0]]
    for own in (LogisticRegression(class_weight={names[1]: 9}), GaussianNB(priors=[0.7, 0.2, 0.1])):
        assert np.allclose(
            ActiveLearner(X, y, estimator=own).predict_proba(X), own.fit(X, y).predict_proba(X), atol=1e-3
        )
    heavy = simulate(X, y, "random", 20, 20, 1, LogisticRegression(class_weight={names[1]: 9}))
    assert heavy["random"][0, -1] != simulate(X, y, "random", 20, 20, 1, LogisticRegression())["random"][0, -1]


@pytest.mark.parametrize("own", [KNeighborsClassifier(25), QuadraticDiscriminantAnalysis()])
def test_a_classifier_that_needs_many_labels_is_waited_for(own):
    X = np.random.default_rng(0).normal(size=(300, 3))
    with pytest.warns(UserWarning, match="cannot be fitted yet"):
        assert simulate(X, X[:, 0] > 0, "deal", 60, 5, 1, own)["deal"][0, -1] > 0.7


def test_nearest_neighbours_are_waited_for_even_when_each_class_has_many_labels():
    X = np.arange(24.0)[:, None]
    with pytest.warns(UserWarning, match="cannot be fitted yet"):
        assert (ActiveLearner(X, X[:, 0] < 12, estimator=KNeighborsClassifier(25)).predict_proba(X) == 0.5).all()


def test_a_dataframes_columns_go_by_name():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=list("abc"))
    learner = ActiveLearner(frame, frame["a"] > 0, estimator="logistic")
    assert (learner.predict(frame[list("cba")]) == learner.predict(frame)).all()
    with pytest.raises(InputError, match="lacks the column 'a'"):
        learner.predict(frame.set_axis(list("xbc"), axis=1))
    with pytest.raises(InputError, match="not a set"):
        learner.teach({30, 3}, [True, False])


def test_copies_of_labelled_rows_come_last():
    X = np.tile(np.random.default_rng(0).normal(size=(40, 2)), (10, 1))
    learner, seen = ActiveLearner(X, estimator="logistic", strategy="uncertainty"), []
    for _ in range(3):
        learner.teach(rows := learner.query(10), X[rows, 0] > 0)
        seen += list(rows % 40)
    learner.undo()
    assert len(set(seen)) == 30 and not set(learner.query(10) % 40) & set(seen[:20])
