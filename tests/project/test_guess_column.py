"""A project that starts from a column of a machine's guesses."""

import pickle

import numpy as np
import pandas as pd
import pytest

from active_labeller.project.project import report_of
from active_labeller.reports import guesses
from active_labeller.reports.methods import methods
from alcore import InputError, Project


@pytest.fixture
def guessed(clouds):
    """A fifth of the guesses slip, all from c0 to c1."""
    table, truth = clouds(600, classes=3)
    slips = (np.array(truth) == "c0") & (np.random.default_rng(1).random(600) < 0.6)
    return table.frame.assign(gpt=np.where(slips, "c1", truth)), np.array(truth)


def test_guesses_start_the_model_and_are_never_labels(guessed, new_project):
    frame, truth = guessed
    project = new_project(frame, guesses="gpt", model="logistic")
    export = project.to_frame(final=True)
    assert (project.classes, project.labels, project.guess_accuracy()) == (["c0", "c1", "c2"], {}, None)
    assert export["final_label"].equals(frame["gpt"]) and set(export["label_source"]) == {"model"}
    assert not export["differs_from_gpt"].any() and "gpt" not in report_of(project).data.settings.columns
    for _ in range(100):
        question = project.ask()
        assert ("guess is “" in question.reason) != question.check and not (question.check and question.probabilities)
        project.answer(question, truth[question.row])
    export, column = project.to_frame(final=True), (frame["gpt"] == truth).mean()
    assert (export["final_label"] != truth).mean() < (1 - column) / 2
    assert export["differs_from_gpt"].tolist() == (export["final_label"] != frame["gpt"]).tolist()
    found, report = project.guess_accuracy(), report_of(project)
    assert found.low < column < found.high < 1 and found.rows == 20
    assert guesses.confusions(report)[["really", "guessed"]].to_numpy().tolist() == [["c0", "c1"]]
    assert "none of them was counted as a label" in methods(report) and "From 20 rows drawn" in methods(report)
    assert Project.open(project.path).to_frame(final=True).equals(export)

    unlabelled = export["label"] == ""
    model = pickle.loads(pickle.dumps(project.classifier()))
    for predicted in (model.predict(frame), project.predict(frame)["prediction"]):
        assert (predicted == export["prediction"])[unlabelled].mean() > 0.97
    assert model.score(frame.drop(columns="gpt"), truth) > 0.8 < model.fit(frame, truth).score(frame, truth)

    again = new_project(export, model="logistic")
    assert again.labels == project.labels and list(again.to_frame(final=True)) == list(export)
    assert list(report_of(again).data.settings.columns) == ["x", "y"]


def test_labels_picked_by_hand_do_not_move_the_columns_grade(guessed, new_project, answer):
    frame, truth = guessed
    project = new_project(frame, guesses="gpt", model="logistic")
    project.set_labels({int(row): truth[row] for row in np.flatnonzero(frame["gpt"] != truth)})
    project.ask_only_checks(True)
    answer(project, truth, 40)
    found = project.guess_accuracy()
    assert found.low < (frame["gpt"] == truth).mean() <= found.high and found.rows > 40
    project.set_labels(dict(enumerate(truth)))
    assert project.guess_accuracy().low == project.guess_accuracy().high == (frame["gpt"] == truth).mean()


def test_blanks_spellings_and_refusals_are_counted(new_project):
    cells = ["lost card", "Lost_Card.", "Label: refund", "refund", "refund", "lost card", "", "I cannot say"]
    frame = pd.DataFrame({"x": range(0, 16, 2), "gpt": cells})
    with pytest.warns(UserWarning, match="1 is blank, and 1 names no class, such as “I cannot say”"):
        project = new_project(frame, guesses="gpt", model="logistic")
    assert project.classes == ["lost card", "refund"]
    assert report_of(project).guess_labels.tolist() == [0, 0, 1, 1, 1, 0, -1, -2]
    assert "2 guesses have another spelling" in guesses.cell_notes(report_of(project))
    project.rename_class("refund", "money")
    project.add_class("I cannot say")
    assert project.to_frame()["prediction"][[3, 7]].tolist() == ["money", "I cannot say"]


def test_guesses_cannot_be_labels_or_name_no_class(guessed, new_project):
    frame, _ = guessed
    with pytest.raises(InputError, match="cannot be labels"):
        new_project(frame, guesses="gpt", label_column="gpt")
    with pytest.raises(InputError, match="No guess in the column “gpt” names one of the classes"):
        new_project(frame, guesses="gpt", classes=["yes", "no"])
    project = new_project(frame.rename(columns={"gpt": "label"}), guesses="label", model="logistic")
    assert project.labels == {}


def test_finding_reads_the_guessed_rows_first(new_project, answer):
    rng = np.random.default_rng(0)
    truth = np.where(np.arange(400) % 20 == 7, "fraud", "fine")
    texts = [" ".join(f"w{one}" for one in rng.integers(200, size=8)) for _ in truth]
    said = np.where(np.arange(400) % 100 == 3, "fraud", truth)
    project = new_project(pd.DataFrame({"text": texts, "rule": said}), guesses="rule", find="fraud")
    assert (truth[answer(project, truth, 28)] == "fraud").sum() >= 18
    assert "guesses “fraud” for 24 rows" in guesses.verdict(report_of(project)) and project.guess_accuracy() is None
    assert report_of(project).reads_terms and len(project.to_frame(ranked=True)) == 400


def test_several_classes_a_row_and_added_rows(new_project, answer):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)).round(2), columns=["x", "y"])
    truth = [["a"] * (x > 0) + ["b"] * (y > 0) for x, y in frame.to_numpy().tolist()]
    frame["gpt"] = [str(names if row % 5 else names[:1]) for row, names in enumerate(truth)]
    project = new_project(frame[:200], guesses="gpt", several=True)
    answer(project, truth, 30)
    assert project.guess_accuracy().rows == 6
    project.add_rows(frame[200:])
    assert project.guess_accuracy() is None and project.labels.keys() <= set(range(200))
    project.ask_only_checks(True)
    answer(project, truth, 40)
    found, right = (
        project.guess_accuracy(),
        np.mean([cell == str(names) for cell, names in zip(frame["gpt"], truth, strict=True)]),
    )
    assert found.low < right < found.high
    assert guesses.confusions(report_of(project))[["really", "guessed"]].to_numpy().tolist() == [["b", "not b"]]


def test_a_rule_that_marks_one_of_two_classes_guesses_the_other_by_a_blank(clouds, new_project):
    table, truth = clouds(100)
    frame = table.frame.assign(rule=["c1" * (name == "c1") for name in truth])
    with pytest.warns(UserWarning, match="a blank is read as a guess of “c0”"):
        project = new_project(frame, classes=["c0", "c1"], guesses="rule", model="logistic")
    assert project.to_frame()["prediction"].tolist() == truth
    assert project.classifier().predict(frame[frame["rule"] == ""]).tolist() == ["c0"] * 50
    with pytest.warns(UserWarning, match="no column “rule”"):
        project.predict(table)
