"""A sample goes to a colleague, comes back, and is agreed on."""

import openpyxl
import pandas as pd
import pytest

from active_labeller.project.project import report_of
from alcore import InputError, Project, read_table


@pytest.fixture
def labelled(new_project, clouds, answer):
    table, truth = clouds(200, classes=3)
    project = new_project(
        table.frame.assign(key=truth),
        classes={"c0": "=first", "c1": "", "c2": ""},
        answer_key=None,
        columns={"key": "ignored"},
        model="logistic",
    )
    answer(project, truth, 40)
    return project


def filled(project, path, changed=0, rows=20):
    """As a colleague who differs on the first few rows would send it back."""
    project.export_sample(path, rows)
    frame = read_table(path).frame
    own = [project.labels[int(code.split("-")[1]) - 1] for code in frame["reference"]]
    return frame.assign(label=[f"c{(int(name[1]) + (place < changed)) % 3}" for place, name in enumerate(own)])


def test_the_workbook_is_blind_and_has_a_drop_down(labelled, tmp_path):
    labelled.export_sample(tmp_path / "sample.xlsx", 20)
    book = openpyxl.load_workbook(tmp_path / "sample.xlsx")
    header, *rows = book["Rows"].values
    assert header == ("reference", "x", "y", "label") and len(rows) == 20 and {row[3] for row in rows} == {None}
    (rule,) = book["Rows"].data_validations.dataValidation
    assert (rule.formula1, str(rule.sqref)) == ("Classes!$A$2:$A$4", "D2:D21")
    assert (book["Classes"]["B2"].value, book["Classes"]["B2"].data_type) == ("=first", "s")


def test_it_comes_back_sorted_cut_and_as_csv(labelled, tmp_path):
    frame, before = filled(labelled, tmp_path / "sample.xlsx", changed=3), labelled.labels
    frame.loc[19, "label"], frame.loc[4, "label"] = "", frame.loc[4, "label"].upper()
    frame.drop(18).sort_values("x").to_csv(tmp_path / "back.csv", sep=";", index=False)
    labelled.rename_class("c1", "middle")
    assert labelled.agreement() is None and labelled.import_opinion(tmp_path / "back.csv", " Kim ") == 18
    found = Project.open(labelled.path).agreement()
    assert (found.people, found.rows, found.percent.value) == (["me", "Kim"], 18, pytest.approx(15 / 18))
    assert "picked by a strategy" in found.basis and found.by_origin["rows"].sum() == 18
    assert labelled.undo() and labelled.undo() and (labelled.agreement(), labelled.labels) == (None, before)


def test_settling_keeps_the_first_answers(labelled, tmp_path):
    labelled.import_opinion(filled(labelled, tmp_path / "sample.csv", changed=3), "Kim")
    kappa, before = labelled.agreement().kappa, labelled.labels
    first = labelled.ask()
    labelled.answer(first, first.opinions["Kim"])
    labelled.answer(second := labelled.ask(), second.opinions["me"])
    labelled.skip(labelled.ask())
    assert not labelled.ask().opinions and labelled.labels == before | {first.row: first.opinions["Kim"]}
    assert labelled.agreement().kappa == kappa
    line = labelled.to_frame(opinions=True).loc[first.row]
    assert (line["label_by_me"], line["label_by_Kim"], line["label"]) == (
        before[first.row],
        *[first.opinions["Kim"]] * 2,
    )
    labelled.export_report(tmp_path / "report.html", opinions=True)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<th>Kim</th>" in page and f"kappa is {kappa.value:.2f}" in page


def test_a_settled_row_returns_when_another_person_differs(labelled, tmp_path):
    frame = filled(labelled, tmp_path / "sample.csv", changed=1)
    labelled.import_opinion(frame, "Kim")
    labelled.set_label((question := labelled.ask()).row, question.opinions["Kim"])
    assert not labelled.ask().opinions
    labelled.import_opinion(frame.head(1).assign(label=question.opinions["me"]), "Lee")
    assert labelled.ask().opinions == question.opinions | {"Lee": question.opinions["me"]}


def test_a_third_person_labels_a_project_file(labelled, tmp_path):
    labelled.import_opinion(filled(labelled, tmp_path / "sample.csv", changed=3), "Kim")
    labelled.export_sample(tmp_path / "for Lee.alcore", 10)
    theirs = Project.open(tmp_path / "for Lee.alcore")
    assert (theirs.labels, theirs.classes) == ({}, labelled.classes)
    while question := theirs.ask():
        assert not question.probabilities
        theirs.answer(question, "c0")
    theirs.export(tmp_path / "Lee.csv")
    for source in (theirs.path, theirs.path.read_bytes(), tmp_path / "Lee.csv"):
        assert labelled.import_opinion(source, "Lee") == 10
        found = labelled.agreement()
        assert found.kappa is None and found.alpha.value < 0.7 and found.pairs["rows"].tolist() == [20, 10, 10]
        labelled.undo()


def test_only_random_rows_can_be_sent(labelled, tmp_path):
    labelled.export_sample(tmp_path / "sample.csv", only_random=True)
    labelled.import_opinion(read_table(tmp_path / "sample.csv").frame.assign(label="c0"), "Kim")
    assert labelled.agreement().basis.startswith("All 8 rows were drawn at random")


def test_a_file_that_cannot_be_placed_changes_nothing(labelled, new_project, clouds, tmp_path):
    frame, version = filled(labelled, tmp_path / "sample.csv"), report_of(labelled).version
    other = new_project(clouds(200, classes=3)[0].frame.assign(y=clouds(200, classes=3)[1]), label_column="y")
    for file, name, words in [
        (frame.assign(label=["c0"] * 19 + ["c9"]), "Kim", "“c9” is not one of the classes"),
        (filled(other, tmp_path / "other.csv"), "Kim", "another project"),
        (frame.assign(label=""), "Kim", "No row of that file has an answer"),
        (frame.drop(columns="reference"), "Kim", "no column of references"),
        (frame.assign(reference=[*frame["reference"][:19], ""]), "Kim", "no reference"),
        (pd.concat([frame, frame.assign(label="c0")]), "Kim", "twice"),
        (frame, "Me", "stands for you"),
    ]:
        with pytest.raises(InputError, match=words):
            labelled.import_opinion(file, name)
    assert report_of(labelled).version == version
    labelled.import_opinion(frame, "Kim")
    with pytest.raises(InputError, match="first answers are kept"):
        labelled.import_opinion(frame.assign(label="c0"), "kim")


def test_several_classes_come_back_from_several_drop_downs(new_project, tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3], "codes": ["a; b", "none", "b"]})
    project = new_project(frame, label_column="codes", several=True)
    project.export_sample(tmp_path / "sample.xlsx")
    back = read_table(tmp_path / "sample.xlsx").frame.sort_values("x")
    project.import_opinion(back.assign(**{"label": ["b", "none of these", "a; b"], "label 2": ["a", "", ""]}), "Kim")
    assert project.ask().opinions == {"me": "b", "Kim": "a; b"}
    assert project.agreement().by_class["percent"].tolist() == pytest.approx([2 / 3, 1])
