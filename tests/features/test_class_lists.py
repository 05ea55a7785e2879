import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from active_labeller.labels.classes import parse_classes, table_classes, write_classes
from alcore import InputError

TWO = [("billing", "charges, refunds"), ("late parcel", "")]


@pytest.mark.parametrize(
    "typed",
    [
        "billing: charges, refunds\nlate parcel",
        "\r\n billing :  charges, refunds \r\n\r\nlate parcel:\r\n",
        "billing\tcharges, refunds\nlate parcel\t",
        "billing\tcharges, refunds\nlate parcel",
        'Name\tDescription\nbilling\t"charges,\nrefunds"\nlate parcel\t\n',
        "1\tbilling\tcharges, refunds\n2\tlate parcel\t",
        "- billing - charges, refunds\n- late parcel",
        "•\tbilling – charges, refunds\n•\tlate parcel",
        "1. billing — charges, refunds\n2) late parcel,",
        "1.\tbilling: charges, refunds\n2.\tlate parcel",
        "a) billing：charges, refunds\nb) late parcel",
        '"billing": charges, refunds\n“late parcel”\nbilling',
    ],
)
def test_lists_as_people_type_and_paste_them(typed):
    assert list(parse_classes(typed).items()) == TWO


@pytest.mark.parametrize(
    "names",
    [
        ["1", "2", "10:30", "a:b"],
        ["-1", "+", "-", "1.5", "2.5", ">50K"],
        ["0 - 10", "11 - 20", "e-mail", "http://x"],
        ["1. Liga", "2. Liga"],
        ["1. FC Köln", "Bayern", "Mainz"],
        ['5" screen', "name", "**bold**"],
    ],
)
@pytest.mark.parametrize("between", ["\n", ", ", ";"])
def test_odd_names_stay_whole(names, between):
    assert list(parse_classes(between.join(names)).items()) == [(name, "") for name in names]


@pytest.mark.parametrize(
    ("typed", "classes"),
    [
        ("", {}),
        ("c0, c1\n", {"c0": "", "c1": ""}),
        ("c0\tc1", {"c0": "", "c1": ""}),
        ('"x, y", "Re: z"', {"x, y": "", "Re: z": ""}),
        ('"x, y"', {"x, y": ""}),
        ("x, y; z", {"x, y": "", "z": ""}),
        ("x, y\nz", {"x, y": "", "z": ""}),
        ("billing: charges, refunds; fees", {"billing": "charges, refunds; fees"}),
        ("billing\tcharges, refunds", {"billing": "charges, refunds"}),
        ("a: one, two; b: three", {"a": "one, two", "b": "three"}),
        ("1: bad\n2 - good: very\n- : none", {"1": "bad", "2": "good: very", "-": "none"}),
        ("1\tbad\n2\tgood", {"1": "bad", "2": "good"}),
    ],
)
def test_what_a_line_means(typed, classes):
    assert parse_classes(typed) == classes


@pytest.mark.parametrize(("typed", "cause"), [("Card - lost\nCard - late", "twice"), ("a\n: late", "no class name")])
def test_no_line_is_dropped_in_silence(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_classes(typed)


@pytest.mark.parametrize(
    "rows",
    [
        TWO,
        [("Class", "What it covers"), *TWO],
        [("Thema", "Beschreibung"), ("", ""), *TWO],
        [("Our classes", ""), ("name", "description"), *TWO],
        [("description", "label"), *(row[::-1] for row in TWO)],
        [("", "id", "class_name", "description"), *(("", "7", *row) for row in TWO)],
        [("7", *row) for row in TWO],
    ],
)
def test_tables_with_and_without_a_header(rows):
    assert list(table_classes(rows).items()) == TWO


def test_ids_and_counts_are_no_descriptions():
    assert table_classes([("id", "name", "rows"), ("1", "a", "30"), ("2", "b", "4")]) == {"a": "", "b": ""}


phrases = st.lists(st.sampled_from(["a", "name", "1", ".", ":", "-", ",", ";", " ", "•", ")", '5"']), max_size=6).map(
    lambda parts: " ".join("".join(parts).split())
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(phrases.filter(bool), phrases, max_size=3))
def test_written_classes_are_read_back(classes):
    assert parse_classes(write_classes(classes)) == classes
