"""Records inside JSON, PubMed's books, and line breaks that are meant."""

import json

import pandas as pd
import pytest

from active_labeller.project.project import report_of
from alcore import read_table


def read(*rows):
    return read_table(json.dumps(rows).encode())


def chose(*choices, **more):
    return {"result": [{"from_name": "mood", "value": {"choices": choices}}], **more}


def test_records_become_columns_in_their_place():
    table = read({"a": {"n": 2**60 + 1, "b": {"c": [1]}}, "z": "x"}, {"a": None, "z": "y"}, {"a": {"b": {"c": True}}})
    assert list(table.frame.to_dict("list").items()) == [
        ("a.n", [str(2**60 + 1), "", ""]),
        ("a.b.c", ["[1]", "", "true"]),
        ("z", ["x", "y", ""]),
    ]


def test_labels_lookups_and_text_are_not_taken_apart():
    wide = {f"word {number}": 1 for number in range(300)}
    first = {"mixed": "Good", "label": {"choices": ["a"]}, "counts": wide, "text": '{"a": 1}', "data": {"x": 1}}
    table = read(first, {"mixed": {"other": "Bad"}})
    assert list(table.frame) == ["mixed", "label", "counts", "text", "data.x"]


def test_label_studios_choices_are_labels_and_only_its_data_is_learned_from(faults, new_project):
    tasks = json.loads((faults / "nested_tasks.json").read_text())
    table = read(*(task | {"total_annotations": len(task["annotations"])} for task in tasks))
    said = {
        row: one["result"][0]["value"]["choices"][0] for row, task in enumerate(tasks) for one in task["annotations"]
    }
    project = new_project(table, label_column="annotations.mood")
    assert project.labels == said
    for one in (project, new_project(table)):
        assert set(report_of(one).data.encoder.sources) == {"data.text"}


def test_only_what_people_agree_on_is_a_choice():
    table = read(
        {"annotations": [chose("a", "b"), chose("b", "a")]},
        {"annotations": [chose("a"), chose("b")]},
        {"annotations": [chose("a"), chose("b", ground_truth=True)]},
        {"annotations": [chose("a", was_cancelled=True)], "predictions": [chose("b")]},
    )
    assert table.frame["annotations.mood"].tolist() == ['["a", "b"]', "", '["b"]', ""]
    assert "disagree in 1 row (number 2)" in table.warnings[0]


def test_pubmeds_books_have_a_title_and_an_abstract():
    frame = read_table(b"PMID- 1\nBTI - A book\nOAB - About it\n\nPMID- 2\nTI  - A chapter\nBTI - Its book\n").frame
    assert frame[["title", "abstract", "book_title"]].to_numpy().tolist() == [
        ["A book", "About it", ""],
        ["A chapter", "", "Its book"],
    ]


@pytest.mark.parametrize("columns", [["text"], ["id", "text"], ["name", "text"]])
def test_a_valid_file_with_line_breaks_gets_no_warning(columns):
    letter = "Dear Ann\nmy parcel, again\n12 High St, Flat 2\nLeeds, UK\nThanks, Bob"
    texts = [letter if row == 7 else f"the parcel came {row} days late, again" for row in range(40)]
    frame = pd.DataFrame({"id": map(str, range(40)), "name": "Bob", "text": texts})[columns]
    table = read_table(frame.to_csv(index=False).encode())
    assert (table.warnings, table.frame["text"].tolist()) == ([], texts)


@pytest.mark.parametrize(("line", "joined"), [("well, that was late", 3), ("that was late", 20)])
def test_stray_quotes_in_plain_lines_still_get_one(line, joined):
    lines = ["text", *[line] * 30, '"so it began', *[line] * joined, 'it was 5"', line]
    assert "Quotes join lines 32" in read_table("\n".join(lines).encode(), separator="").warnings[0]


def test_stray_quotes_in_lines_without_commas_get_one():
    lines = ["text", *(f"ticket about thing {number} is late" for number in range(100))]
    lines[11], lines[21] = '"the screen is broken', 'it measures 12"'
    assert "Quotes join lines 12 to 22" in read_table("\n".join(lines).encode()).warnings[0]
