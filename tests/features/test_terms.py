"""The sparse terms that the finder reads."""

import numpy as np
import pandas as pd
import pytest

from active_labeller.features.column import Column
from active_labeller.features.term_features import TermFeatures
from active_labeller.features.terms import Terms

FILLER = ["parcel", "order", "came", "today", "late", "box", "blue", "thanks", "again", "price", "size", "shop"]


def terms_of(*texts):
    return Terms.fit(pd.DataFrame({"text": texts}, dtype="str"), ["text"])


def likeness(terms, phrase):
    return (terms.matrix @ terms.place(phrase).T).toarray()[:, 0]


@pytest.fixture(scope="module")
def notes():
    """Enough rows to have topics. Each has "von", and every 20th has "smoke"."""
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(FILLER, 4)) + " von" + " Smoke" * (row % 20 == 0) for row in range(200)]
    columns = {"title": rng.choice(FILLER, 200), "text": texts, "amount": rng.normal(size=200).round(2)}
    frame = pd.DataFrame(columns | {"shop": rng.choice(["a", "b"], 200), "id": range(200)}).astype("str")
    frame.loc[3, ["title", "text", "amount", "shop"]] = ""
    kinds = {"title": "text", "text": "text", "amount": "number", "shop": "category", "id": "ignored"}
    return frame, TermFeatures.fit(frame, {name: Column(kind) for name, kind in kinds.items()})


@pytest.mark.parametrize(
    ("text", "other", "phrase", "marked"),
    [
        ("Two RANDOMISED trials.", "A case report", "randomization", ["RANDOMISED"]),
        ("😀 Le café, fermé", "Le thé", "cafe", ["café"]),
        ("Посылка повреждена", "Заказ пришёл", "повреждения", ["повреждена"]),
        ("商品有质量问题", "发货很快", "质量", ["质", "量"]),
        ("मेरी किताब खो गई", "मेरा कुत्ता", "किताब", ["किताब"]),
        ("الطلب متأخر، جدا", "الخدمة جيدة", "متأخر", ["متأخر"]),
    ],
)
def test_a_word_is_matched_and_marked_in_any_script(text, other, phrase, marked):
    terms = terms_of(text, other)
    assert list(likeness(terms, phrase) > 0) == [True, False]
    assert [text[start:end] for start, end in terms.weighty(text, terms.place(phrase).toarray()[0], 5)] == marked


def test_the_order_of_words_counts():
    scores = likeness(terms_of("heart failure rate", "failure heart rate"), "heart failure")
    assert scores[0] > scores[1] > 0


@pytest.mark.parametrize("texts", [["", "a box", " ", "?!", ""], [""] * 3, ["..."] * 120, ["one box"] * 120 + [""]])
def test_cells_without_words_are_rows_of_zeros(texts):
    terms = terms_of(*texts)
    assert np.isfinite(terms.matrix.data).all()
    assert list(terms.matrix.getnnz(axis=1) > 0) == ["box" in text for text in texts]
    assert not terms.place("unheard").nnz
    assert terms.weighty("", np.ones(terms.matrix.shape[1]), 5) == []
    assert ("box" in terms.strongest(np.ones(terms.matrix.shape[1]), 5)) == ("a box" in texts)


def test_new_rows_are_read_as_the_table_was_in_every_column(notes):
    frame, features = notes
    rows = [3, 40, 7]
    again = features.transform(frame.iloc[rows])
    np.testing.assert_allclose(again.toarray(), features.matrix[rows].toarray(), atol=1e-6)
    for name, cell, counts in (("title", "smoke", True), ("amount", "9", True), ("shop", "", True), ("id", "1", False)):
        changed = features.transform(frame.iloc[[7]].assign(**{name: cell}))
        assert (abs(changed - again[2]).max() > 1e-3) == counts, name


def test_a_word_that_most_rows_have_is_never_shown(notes):
    terms = notes[1].terms
    weights = (10 * terms.place("von") + terms.place("smoke")).toarray()[0]
    assert terms.weighty("von smoke", weights, 5) == [(4, 9)]
    assert "smoke" in terms.strongest(weights, 5)
    assert "von" not in terms.strongest(weights, 5)


def test_stop_words_are_not_shown_and_pairs_are_spelt_as_they_were_written():
    terms = terms_of("a systematic review of it", "system down", "system up", "system late")
    weights = terms.place("a systematic review of it").toarray()[0]
    assert set(terms.strongest(weights, 9)) == {"systematic", "review", "systematic review"}
    assert terms.weighty("review of it", weights, 5) == [(0, 6)]


def test_a_name_that_is_only_a_verdict_is_no_hint():
    frame = pd.DataFrame({"text": ["we include smoke", "relevant parcels", "keep dry"]}, dtype="str")
    features = TermFeatures.fit(frame, {"text": Column("text")})
    assert not any(features.hint(name).nnz for name in ("include", "relevant", "keep"))
    for phrase, meant in (("include: smoke", "smoke"), ("keep dry", "keep dry")):
        assert features.hint(phrase).nnz
        assert not (features.hint(phrase) != features.terms.place(meant)).nnz
