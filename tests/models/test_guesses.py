"""The model that starts from a machine's guesses."""

import pickle

import numpy as np
import pytest
from scipy import sparse

from alcore.guess_pool import GuessPool
from alcore.label_types import SINGLE_LABEL, MultiLabel
from alcore.learner import Learner
from alcore.models import auto, guess_columns
from alcore.models.base import fit
from alcore.models.linear import logistic
from alcore.models.multilabel import MultiLabelModel
from alcore.models.ranker import RelevanceRanker
from alcore.models.text import informed
from alcore.pool import Pool, TermPool
from alcore.strategies.registry import make_strategy
from alcore.view import View

ROWS, PROBES, NONE = 400, np.arange(5), np.zeros(0, np.int64)
TRUTH = np.arange(ROWS) % 4
NOISE = np.random.default_rng(0).normal(size=(ROWS, 6)).astype(np.float32)
CLEAR = NOISE + 4 * np.eye(6, dtype=np.float32)[TRUTH]
SLIPS = np.where(np.random.default_rng(1).random(ROWS) < 0.25, np.random.default_rng(2).integers(0, 4, ROWS), TRUTH)
USELESS = np.random.default_rng(3).permutation(TRUTH)


def pool_of(features, guesses, label_type=SINGLE_LABEL):
    return GuessPool(Pool(features, 0, features[PROBES]), guesses, label_type, PROBES)


def fitted(pool, count, truth=TRUTH, base=logistic):
    return pool.estimator(base, None).fit(pool.inputs[:count], truth[:count], 0)


def right(model, inputs, truth=TRUTH):
    return (model.predict(inputs) == truth).mean()


@pytest.mark.parametrize("features", [CLEAR, NOISE], ids=["clear", "noise"])
def test_before_any_answer_the_guesses_stand_even_against_the_classes_names(features):
    misleading = informed(auto.blend, features, np.arange(6), np.eye(6, dtype=np.float32)[[1, 2, 3, 0]], True, 0)
    pool = pool_of(features, SLIPS)
    assert right(fitted(pool, 0, base=misleading), pool.inputs, SLIPS) == 1


@pytest.mark.parametrize("guesses", [np.full(ROWS, -1), np.full(ROWS, 2)], ids=["blank", "one class"])
def test_a_column_that_says_nothing_gives_no_model_until_there_are_answers(guesses):
    pool = pool_of(CLEAR, guesses)
    assert fitted(pool, 0) is None
    assert right(fitted(pool, 60), pool.inputs) > 0.95


def test_a_few_answers_let_similar_rows_mend_the_slips():
    pool = pool_of(CLEAR, SLIPS)
    model = fitted(pool, 11)
    assert (SLIPS == TRUTH).mean() < 0.85 < 0.95 < right(model, pool.inputs)
    assert isinstance(model.probabilities, auto.Blend)
    assert sum(model.probabilities.weights.values()) == pytest.approx(1)


def test_a_column_that_knows_more_than_the_features_is_kept_and_given_its_true_confidence():
    pool = pool_of(NOISE, SLIPS)
    labels, confidence = fitted(pool, 120).guess(pool.inputs)
    assert (labels == SLIPS).mean() > 0.98
    assert confidence.mean() == pytest.approx((labels == TRUTH).mean(), abs=0.07)


def test_a_useless_column_is_ignored():
    pool = pool_of(CLEAR, USELESS)
    model = fitted(pool, 100)
    assert right(model, pool.inputs) >= right(fit(logistic, CLEAR[:100], TRUTH[:100], 0), CLEAR) - 0.01
    assert model.probabilities.weights["the answers"] > 0.8


def test_a_class_that_is_always_called_by_another_name_is_learned_without_any_help_from_the_features():
    pool = pool_of(NOISE, np.where(TRUTH == 3, 7, TRUTH))
    assert right(fitted(pool, 120), pool.inputs) > 0.97


def test_no_rows_own_guess_counts_among_those_of_similar_rows(monkeypatch):
    monkeypatch.setattr(guess_columns, "RIDGES", (0.03,))
    pool = pool_of(NOISE, USELESS)
    assert (pool.columns.split(pool.inputs)[2].argmax(axis=1) == USELESS).mean() < 0.35


def test_other_rows_without_guesses_profit_from_the_tables_even_after_pickling():
    pool = pool_of(CLEAR[:300], SLIPS[:300])
    columns, estimator, model = pickle.loads(
        pickle.dumps((pool.columns, pool.estimator(logistic, None), fitted(pool, 2)))
    )
    # The class 9 is one that the model has never heard of.
    for guess in (-1, 9):
        assert right(model, columns.extend(CLEAR[300:], np.full(100, guess)), TRUTH[300:]) > 0.9
    assert estimator.fit(pool.inputs[:30], TRUTH[:30], 0) is not None


def test_a_fit_does_not_depend_on_earlier_ones():
    used, fresh = pool_of(CLEAR, SLIPS), pool_of(CLEAR, SLIPS)
    used.estimator(logistic, None).fit(used.inputs[101:141], TRUTH[:40], 0)
    fitted(used, 39)
    assert np.array_equal(*(fitted(pool, 40).probabilities(pool.inputs) for pool in (used, fresh)))


def test_several_classes_a_row_start_as_guessed_and_are_mended():
    rng, several, bits = np.random.default_rng(4), MultiLabel(), 1 << np.array([0, 2, 40])
    present = rng.random((ROWS, 3)) < 0.3
    features, truth = NOISE + 4 * np.tile(present, 2).astype(np.float32), present @ bits
    guesses = (present ^ (rng.random((ROWS, 3)) < 0.1)) @ bits
    pool, base = pool_of(features, guesses, several), several.estimator(auto.blend, features, None, None, False, 0)
    first = fitted(pool, 0, truth, base)
    assert isinstance(first, MultiLabelModel)
    assert right(first, pool.inputs, guesses) == 1
    assert (guesses == truth).mean() < 0.8 < 0.95 < right(fitted(pool, 60, truth, base), pool.inputs, truth)


def search(guesses, wanted, terms, count):
    """The rows that are read first."""
    pool = GuessPool(TermPool(terms, lambda: None, 0, PROBES), guesses * 1, SINGLE_LABEL, PROBES)
    view = View(pool, pool.estimator(RelevanceRanker(terms, 1), 1), np.ones(ROWS, bool), wanted=1)
    learner = Learner(view, make_strategy("likeliest", {}, finding=True))
    for _ in range(count):
        learner = learner.answer(int(wanted[learner.query.row]))
    view = learner.view
    assert view.wanted_probabilities == pytest.approx(view.model.class_probabilities(pool.inputs, 1))
    return view.labelled


@pytest.fixture(scope="module")
def topics():
    """Twenty topics, each with a word of its own beside some filler."""
    topic, filler = np.arange(ROWS) % 20, np.random.default_rng(5).random((ROWS, 40)) < 0.1
    return topic, sparse.csr_matrix(np.hstack([0.7 * np.eye(20)[topic], 0.3 * filler]), dtype=np.float32)


def test_a_search_reads_the_guessed_rows_first_and_then_those_that_the_column_missed(topics):
    topic, terms = topics
    guesses = (topic == 3) & (np.arange(ROWS) < 300)
    read = search(guesses, topic == 3, terms, 22)
    assert guesses[read[:10]].all()
    assert (topic[read] == 3).sum() == 20


def test_a_fruitless_search_leaves_the_topics_that_the_column_points_to(topics):
    topic, terms = topics
    read = search((topic < 5) & (np.arange(ROWS) < 100), np.zeros(ROWS, bool), terms, 60)
    assert (topic[read[30:]] >= 5).mean() > 0.5


def test_a_search_among_many_classes_starts_as_guessed_and_shares_out_what_is_not_wanted(topics):
    topic, terms = topics
    guesses = np.where(np.arange(ROWS) % 41, topic, 5)
    pool = GuessPool(TermPool(terms, lambda: None, 0, PROBES), guesses, SINGLE_LABEL, PROBES)
    estimator = pool.estimator(RelevanceRanker(terms, 3), 3)
    assert right(estimator.fit(pool.inputs[:0], NONE, 0), pool.inputs, guesses) == 1
    model = estimator.fit(pool.inputs[:70], topic[:70], 0)
    assert model.probabilities(pool.inputs).sum(axis=1) == pytest.approx(1)
    assert pool.wanted_probabilities(model, 3) == pytest.approx(model.class_probabilities(pool.inputs, 3))
