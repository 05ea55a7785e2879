import numpy as np
import pandas as pd
import pytest

from active_labeller.features import groups
from active_labeller.features.groups import Group, TextGrouping, as_classes
from alcore import InputError

LANGUAGES = {
    "English": ("the is my of", ["refund invoice charge payment", "parcel courier address tracking"], " "),
    "German": ("die und eine nicht", ["rechnung gebühr zahlung betrag", "paket lieferung adresse bote"], " "),
    "Hindi": ("का है में और", ["भुगतान बिल पैसे शुल्क", "पार्सल डिलीवरी पता डाकिया"], " "),
}


def table(small, topics, between, sizes=(120, 60)):
    rng = np.random.default_rng(0)
    texts = [
        between.join(rng.permutation([*rng.choice(small.split(), 3), *rng.choice(topic.split(), 3)]))
        for topic, size in zip(topics, sizes, strict=True)
        for _ in range(size)
    ]
    return pd.DataFrame({"text": [*texts, "", " "]}, dtype="str")


@pytest.mark.parametrize("language", LANGUAGES)
def test_groups_are_the_topics_and_have_no_stop_words(language):
    frame, topics = table(*LANGUAGES[language]), LANGUAGES[language][1]
    found = TextGrouping(frame, ["text"]).groups(2)
    assert [(group.rows, set(group.words)) for group in found] == [
        (120, set(topics[0].split())),
        (60, set(topics[1].split())),
    ]
    assert len(set(found[1].examples) & set(frame["text"][120:])) == 3
    assert TextGrouping(frame, ["text"]).groups(2) == found


def test_text_without_spaces_has_words_too():
    found = TextGrouping(table("的 了 我 是", ["退款 发票 付款", "包裹 快递 地址"], ""), ["text"]).groups(2)
    assert [set(group.words[:3]) for group in found] == [{"退款", "发票", "付款"}, {"包裹", "快递", "地址"}]


def test_a_sample_gives_sizes_for_the_whole_table(monkeypatch):
    monkeypatch.setattr(groups, "_ROWS", 200)
    grouping = TextGrouping(table(*LANGUAGES["English"], sizes=(900, 300)), ["text"])
    assert (grouping.sampled, len(grouping.texts)) == (True, 200)
    assert [group.rows for group in grouping.groups(2)] == pytest.approx([900, 300], abs=80)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("copies", [1, 100])
def test_few_different_texts_make_few_groups(copies):
    found = TextGrouping(pd.DataFrame({"text": ["12", "?!", "a b"] * copies}), ["text"]).groups(8)
    assert sorted((group.examples, group.rows) for group in found) == [([one], copies) for one in ("12", "?!", "a b")]


@pytest.mark.parametrize("texts", [["", " "], ["same", "same"]])
def test_nothing_to_group_is_explained(texts):
    with pytest.raises(InputError, match="too few"):
        TextGrouping(pd.DataFrame({"text": texts}), ["text"])


def test_groups_with_one_name_become_one_class():
    one, other = Group(1, ["a", "b"], []), Group(1, ["b", "c"], [])
    assert as_classes([("X ", one), ("y", other), ("x", other)]) == {"X": "a, b, c", "y": "b, c"}
    with pytest.raises(InputError, match="no name"):
        as_classes([(" ", one)])
