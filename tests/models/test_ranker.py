"""The model that ranks texts by their chance of being wanted."""

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import LinearSVC

from active_labeller.features.terms import Terms
from alcore.models import ranker
from alcore.models.ranker import RelevanceRanker

ROWS = np.arange(600)
WANTED = ROWS % 20 == 7


@pytest.fixture(scope="module")
def terms():
    """Wanted rows speak of fire, and a few others mention it. A third of the others say "please"."""
    rng, filler, fire = np.random.default_rng(0), [f"w{n}" for n in range(150)], ["smoke", "flames", "burnt", "ash"]
    texts = [
        " ".join([*rng.choice(filler, 6), *rng.choice(fire, 2 if WANTED[row] else int(row % 20 == 2))])
        + " please" * int(row % 3 == 0 and not WANTED[row])
        for row in ROWS
    ]
    return Terms.fit(pd.DataFrame({"text": texts}, dtype="str"), ["text"])


def search(terms, hint, finds):
    """The rows read, and the chance that each was given."""
    estimator, rows, said = RelevanceRanker(terms.matrix, 1, terms.place(hint)), [], []
    while WANTED[rows].sum() < finds:
        chances = estimator.fit(terms.matrix[rows], WANTED[rows].astype(int), 0).class_probabilities(terms.matrix, 1)
        chances[rows] = -1
        rows.append(int(chances.argmax()))
        said.append(chances.max())
    return np.array(rows), np.array(said)


def test_there_is_no_model_without_a_hint_or_a_row_of_each_kind(terms):
    estimator = RelevanceRanker(terms.matrix, 1, terms.place("unheard"))
    for labels in ([], [0, 0], [1, 1]):
        assert estimator.fit(terms.matrix[: len(labels)], np.array(labels, int), 0) is None


def test_the_solver_agrees_with_liblinear(terms):
    rows, sides, costs = terms.matrix[:100], np.where(WANTED[:100], 1.0, -1.0), np.where(WANTED[:100], 1.0, 0.1)
    weights = ranker._solve(*ranker._parts(rows), rows.shape[1], sides, costs, 0)[0]
    np.testing.assert_allclose(weights, LinearSVC(tol=1e-6).fit(rows, sides, costs).coef_[0], atol=0.02)


def test_a_description_leads_to_the_rows_and_the_chances_follow_the_finds(terms):
    rows, said = search(terms, "smoke and flames", 27)
    assert WANTED[rows[0]]
    assert len(rows) < 50
    assert said[5:].mean() == pytest.approx(WANTED[rows[5:]].mean(), abs=0.2)


def test_a_misleading_hint_is_given_up(terms):
    assert len(search(terms, "please", 1)[0]) < 80, "190 unwanted rows have the word"


def test_other_classes_share_the_rest_and_are_left_out_of_the_ranking(terms, monkeypatch):
    labels = np.where(WANTED, 2, np.where(ROWS % 3 == 0, 5, 0))
    model = RelevanceRanker(terms.matrix, 2).fit(terms.matrix[:300], labels[:300], 0)
    probabilities = model.probabilities(terms.matrix)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(model.class_probabilities(terms.matrix, 5), probabilities[:, 2])
    assert (model.predict(terms.matrix) == labels)[300:].mean() > 0.8
    monkeypatch.delattr(ranker, "softmax")
    np.testing.assert_allclose(model.class_probabilities(terms.matrix, 2), probabilities[:, 1])
