import numpy as np
import pandas as pd
import pytest

from active_labeller.project import creation
from active_labeller.project.project import report_of
from alcore import Project, read_table

NAMES = ["billing", "delivery", "returns"]


def tickets(rows=300, flips=20):
    rng, truth = np.random.default_rng(0), np.arange(rows) % 3
    frame = pd.DataFrame((rng.normal(size=(rows, 3)) + 6 * np.eye(3)[truth]).round(3), columns=list("xyz"))
    flipped = rng.permutation(rows)[:flips]
    given = np.where(np.isin(np.arange(rows), flipped), (truth + 1) % 3, truth)
    return frame.assign(team=np.array(NAMES)[given]), [NAMES[one] for one in truth], set(flipped.tolist())


@pytest.fixture
def checking(new_project):
    def make(frame):
        project = new_project(read_table(frame), label_column="team", model="logistic")
        project.set_goal("check")
        return project

    return make


def test_the_wrong_labels_come_first_and_a_verdict_reorders_nothing(checking, answer):
    frame, truth, flipped = tickets()
    project = checking(frame)
    doubts, accuracy, question = project.doubts(), project.accuracy(), project.ask()
    assert list(doubts) == ["label", "belief", "suggestion"] and set(doubts.index[:20]) == flipped
    assert (question.label, question.suggestion) == (frame["team"][question.row], truth[question.row])
    assert accuracy.value == pytest.approx(280 / 300, abs=0.01)
    assert answer(project, truth, 5) == list(doubts.index[:5])
    assert project.advice() == "still improving"
    assert answer(Project.open(project.path), truth, 99)[:15] == list(doubts.index[5:20])
    assert [project.labels[row] for row in range(300)] == truth
    assert (project.accuracy(), project.advice()) == (accuracy, "reached")
    assert report_of(project).headline.figure == "20" and "perhaps none" in report_of(project).headline.detail


def test_a_kept_label_does_not_return_but_a_skipped_one_does_in_a_new_check(checking):
    project = checking(tickets()[0])
    project.answer(kept := project.ask(), kept.label)
    project.skip(skipped := project.ask())
    assert project.ask().row not in (kept.row, skipped.row)
    assert report_of(project).state.provenance[kept.row].source == "imported" and not report_of(project).skipped
    project.set_goal("sort")
    assert project.ask() is None and kept.row not in project.doubts().index
    project.set_goal("check")
    assert project.ask().row == skipped.row
    for _ in range(4):
        project.undo()
    assert project.ask() == kept


def test_a_verdict_fits_no_model(checking, monkeypatch):
    project = checking(tickets()[0])
    question = project.ask()
    monkeypatch.setattr("alcore.models.linear.solve", None)
    project.answer(question, question.suggestion)
    assert project.ask().row != question.row and report_of(project).headline.figure == "1"


def test_it_says_when_the_finds_have_dried_up(checking):
    project = checking(tickets(flips=45)[0])
    for count in range(26):
        assert project.advice() != "levelled off"
        project.answer(question := project.ask(), question.suggestion if count < 6 else question.label)
        assert question.check == (count == 24)
    assert project.advice() == "levelled off"
    assert "You corrected 1 of the last 20" in report_of(project).advice.reason


def test_it_covers_labels_that_do_not_teach_and_the_only_row_of_a_class(checking, monkeypatch):
    monkeypatch.setattr(creation, "MAX_IMPORTED", 60)
    frame, _, flipped = tickets()
    frame.loc[1, "team"] = "biling"
    project = checking(frame)
    assert flipped - set(report_of(project).state.training_rows)
    assert set(project.doubts().index[:21]) == flipped | {1}
    question = project.ask()
    assert (question.row, question.suggestion) == (1, "billing") and "No other row" in question.reason


def test_a_merge_or_a_correction_elsewhere_takes_a_row_off_the_card(checking):
    frame, truth, _ = tickets()
    frame.loc[0, "team"] = "invoices"
    project = checking(frame)
    project.rename_class("invoices", "billing")
    row = project.ask().row
    assert row != 0
    project.set_label(row, truth[row])
    assert project.ask().row != row and row not in project.doubts().index


def test_a_misspelt_class_is_not_vouched_for_by_its_name(new_project):
    kinds = np.array(["late parcel", "wrong refund"])[np.arange(80) % 2]
    frame = pd.DataFrame({"text": [f"about my {kind} number {row} please help" for row, kind in enumerate(kinds)]})
    frame["team"] = np.where(np.arange(80) == 8, "late parcels", kinds)
    frame.loc[[8, 10], "text"] = ["late parcels", "my parcels and their parcels"]
    project = new_project(frame, label_column="team")
    project.set_goal("check")
    assert (project.ask().row, project.ask().suggestion, project.doubts()["belief"][8]) == (8, "late parcel", 0)


def test_too_few_labels_to_check(new_project, clouds):
    project = new_project(clouds()[0], classes=["a", "b"])
    project.set_goal("check")
    assert (project.ask(), project.accuracy(), project.advice(), len(project.doubts())) == (None, None, "too early", 0)


def test_skipped_doubts_are_not_taken_for_right(checking):
    project = checking(tickets()[0])
    while question := project.ask():
        project.answer(question, question.label) if question.check else project.skip(question)
    assert report_of(project).goal.wrong_left.high >= 20 and project.advice() == "levelled off"


def test_imported_labels_do_not_measure_the_rows_that_came_blank(new_project):
    frame, _, _ = tickets(1000, flips=200)
    frame.loc[:3, "team"] = ""
    project = new_project(read_table(frame), label_column="team", model="logistic", target=0.99)
    assert (project.accuracy(), project.advice()) == (None, "reached")
