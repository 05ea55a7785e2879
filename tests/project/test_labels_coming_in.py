"""Lists of classes in a column, and an export that comes back with edits."""

import warnings

import pandas as pd
import pytest

from active_labeller.project.project import report_of
from alcore import read_table

CLASSES = ["delay", "staff", "price"]
LISTS = ["['delay' 'staff']", "['staff'\n 'delay']", "('delay', 'staff')", "{'delay', 'staff'}", 'c("delay", "staff")']
LISTS += ["array(['delay', 'staff'], dtype=object)", "[np.str_('delay'), np.str_('staff')]"]
LISTS += ['{"choices": ["delay", "staff"]}', "[delay, staff]", "{delay,staff}", "delay#staff"]
PUNCTUATED = ["delay / staff", "Delay + STAFF.", "delay staff", "[delay staff]", "#delay #staff", "'delay', 'staff'"]


@pytest.fixture
def labels_of(new_project):
    def read(cells, **settings):
        return new_project(pd.DataFrame({"x": range(len(cells)), "y": cells}), label_column="y", **settings).labels

    return read


def test_lists_need_no_typed_classes(labels_of):
    assert list(labels_of(LISTS[:-1], several=True).values()) == [["delay", "staff"]] * (len(LISTS) - 1)
    assert labels_of(["[1 2]", "[3]"], several=True) == {0: ["1", "2"], 1: ["3"]}


def test_typed_classes_and_punctuation_mean_those_classes(labels_of):
    cells = LISTS + PUNCTUATED
    assert list(labels_of(cells, classes=CLASSES, several=True).values()) == [["delay", "staff"]] * len(cells)
    with pytest.warns(UserWarning, match="'delay; staff' is taken as one class.*several=True"):
        assert set(labels_of([*LISTS[:8], "[price]"], classes=CLASSES).values()) == {"delay; staff", "price"}


@pytest.mark.parametrize("cell", ["C++;Java", "C#;Java", "C+|Java", "Java, -C", "['C++', Java]", "C++/Java", "C# Java"])
def test_a_sign_beside_a_separator_is_part_of_a_name(cell, labels_of):
    assert "C" not in labels_of([cell, ""], classes=["C", "Java"], several=True)[0]


def test_a_hash_parts_only_names_that_are_known_to_be_classes(labels_of):
    cells = ["PR#12", "delay#staff", "C#", "delay", "staff", "delay#2"]
    expected = [["PR#12"], ["delay", "staff"], ["C#"], ["delay"], ["staff"], ["delay#2"]]
    assert list(labels_of(cells, several=True).values()) == expected


@pytest.mark.filterwarnings("ignore:.*classes that you did not name")
def test_single_classes_that_are_made_of_typed_ones_stay_distinct(labels_of):
    cells = ["en>fr", "fr>en", "en-fr", "en>en", "en", "fr"]
    assert list(labels_of(cells, classes=["en", "fr"]).values()) == cells


@pytest.mark.parametrize("name", ["labels_as_numpy.csv", "labels_as_choices.csv"])
def test_no_class_is_invented(name, faults, new_project):
    project = new_project(read_table(faults / name), label_column="label", several=True)
    assert [one.lower() for one in project.classes] == sorted(CLASSES)


def test_signs_and_numbers_stay_whole_and_many_new_classes_get_a_warning(labels_of):
    cells = ["A+", "A-", "A#", "-1", "1.5", "1,5", "1-5", ">5", "AB", "not A"]
    with pytest.warns(UserWarning, match="brings 10 classes that you did not name: “A\\+”"):
        assert list(labels_of(cells, classes=["A", "B", "1", "5"], unlabelled=[]).values()) == cells


def export(*rows):
    frame = pd.DataFrame(rows, columns=["label", "label_source", "prediction", "final_label"])
    rest = [["a", "person", "a", "a"], ["b", "person", "b", "b"]] * 3 + [["", "model", "a", "a"]] * 9
    frame = pd.concat([frame, pd.DataFrame(rest, columns=frame.columns)], ignore_index=True)
    frame.insert(3, "confidence", "0.9")
    frame.insert(0, "x", frame.index * 1.5)
    return frame


@pytest.mark.parametrize(
    ("row", "label", "source", "said"),
    [
        (["a", "person", "a", "b"], "a", "person", 'pass label_column="final_label"'),
        (["a", "accepted", "a", "b"], "b", "person", "taken as your correction"),
        (["a", "imported", "a", " B"], "a", "imported", "labels is kept"),
        (["a", "check", "a", "new"], "a", "check", "labels is kept"),
        (["b", "person", "a", "a"], "b", "person", "labels is kept"),
        (["b", "accepted", "a", "a"], "b", "accepted", "“label” is kept.*says “person”"),
        (["a", "person", "a", ""], "a", "person", "“label” is kept"),
        (["", "person", "a", "a"], "", "model", "labels is kept"),
        (["b", "model", "a", "c"], "b", "person", "“label” is kept"),
        (["", "model", "a", "A "], "", "model", ""),
        (["a", "accepted", "b", "A"], "a", "accepted", ""),
    ],
)
def test_an_edit_to_the_final_label_is_used_or_named(row, label, source, said, new_project):
    with pytest.warns(UserWarning, match=f"row \\(number 1,.*{said}") if said else warnings.catch_warnings():
        if not said:
            warnings.simplefilter("error", UserWarning)
        project = new_project(export(row), model="logistic")
    assert project.to_frame().loc[0, ["label", "label_source"]].tolist() == [label, source]


@pytest.mark.filterwarnings("error::UserWarning")
def test_choosing_the_final_label_takes_its_corrections_and_resumes_the_export(new_project):
    rows = [
        (["b", "person", "a", "a"], ["a", "person"]),
        (["a", "imported", "a", "b"], ["b", "person"]),
        (["a", "check", "a", "b"], ["b", "check"]),
        (["a", "check", "b", "a"], ["a", "check"]),
        (["a", "accepted", "a", "a"], ["a", "accepted"]),
        (["", "skipped", "a", "a"], ["", "skipped"]),
        (["", "model", "a", "a"], ["", "model"]),
        (["", "model", "a", "b"], ["b", "person"]),
        (["a", "model", "a", "a"], ["a", "person"]),
    ]
    project = new_project(export(*(row for row, _ in rows)), label_column="final_label", model="logistic")
    assert project.to_frame()[["label", "label_source"]][: len(rows)].to_numpy().tolist() == [out for _, out in rows]


def test_edits_with_several_classes(new_project):
    rows = ["a; b", "accepted", "a; b", "b;a"], ["a", "accepted", "a", "b, a"], ["", "person", "", "b"]
    out = new_project(export(*rows), label_column="final_label", several=True, model="logistic").to_frame()[:3]
    assert out["label"].tolist() == ["a; b", "a; b", "b"]
    assert out["label_source"].tolist() == ["accepted", "person", "person"]


def test_without_the_predictions_no_guess_is_taken_for_an_edit(new_project):
    with pytest.warns(UserWarning, match="“prediction” is gone"):
        assert 0 not in new_project(export(["", "model", "a", "b"]).drop(columns="prediction")).labels


@pytest.mark.parametrize(("row", "kept"), [(["", "model", "a", "b"], False), (["b", "model", "a", "c"], True)])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_edited_final_label_is_not_shown_and_stays_only_if_an_edit_was_not_used(row, kept, new_project):
    project = new_project(export(row), model="logistic")
    assert [cell.column for cell in report_of(project).cells(0)] == ["x"]
    assert ("final_label_2" in project.to_frame(final=True)) == kept


def test_a_column_may_mix_ways_of_joining_classes(new_project):
    cells = ["a; b", "a|c", "b, c", "c", "late, again", ""]
    project = new_project(pd.DataFrame({"x": range(6), "codes": cells}), label_column="codes", several=True)
    assert list(project.labels.values()) == [["a", "b"], ["a", "c"], ["b", "c"], ["c"], ["late, again"]]
