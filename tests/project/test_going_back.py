"""Redo, and what a project remembers of its goals, models and skipped disagreements."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from active_labeller.people.disagreements import PUT_OFF_FOR
from active_labeller.project import OpenProject
from active_labeller.project.project import report_of
from alcore import Project, read_table


@pytest.fixture
def begun(new_project, clouds, answer):
    table, truth = clouds(80)
    project = new_project(table, classes=["c0", "c1"], model="logistic", strategy="deal")
    answer(project, truth, 12)
    return project, truth


def test_redo_restores_every_change_in_order_also_after_reopening(begun):
    project, _ = begun
    project.answer(question := project.ask(), "new")
    project.rename_class("c0", "zero")
    frame, following = project.to_frame(), project.ask()
    assert not project.redo() and project.undo() and project.undo()
    assert report_of(project).status == f"Undone: row {question.row + 1} as new"
    project = Project.open(project.path)
    assert project.redo() and report_of(project).status == f"Redone: row {question.row + 1} as new"
    assert project.redo() and not project.redo()
    assert project.to_frame().equals(frame) and project.ask() == following
    kinds = read_table(OpenProject.read(project.path).history_file()).frame["kind"]
    assert kinds.tolist()[-4:] == ["undo", "undo", "redo", "redo"]


def test_a_new_change_ends_redo(begun):
    project, _ = begun
    project.undo()
    project.set_note(0, "later")
    assert not project.redo() and len(project.labels) == 11


def test_a_goal_gets_its_strategy_and_target_back(begun):
    project = OpenProject.open(begun[0].path)
    project.set_target(0.8)
    project.change_goal("find", "c1")
    assert (report_of(project).choices.strategy, report_of(project).target) == ("likeliest", 0.95)
    project.set_target(0.7)
    project.change_goal("sort")
    assert (report_of(project).choices.strategy, report_of(project).target) == ("deal", 0.8)
    project.change_goal("find", "c0")
    assert report_of(project).target == 0.7


class Broken(LogisticRegression):
    def fit(self, X, y, sample_weight=None):
        raise RuntimeError("cannot fit")


def test_a_custom_model_follows_undo_and_a_failed_switch_leaves_nothing(begun):
    project, _ = begun
    project.switch(model=LogisticRegression())
    first = project.to_frame()["confidence"]
    project.switch(model=DummyClassifier())
    assert project.to_frame()["confidence"].nunique() == 1
    project.undo()
    with pytest.raises(Exception, match="cannot fit"):
        project.switch(model=Broken())
    project.set_note(0, "so that undo fits again")
    project.undo()
    assert project.ask() and np.allclose(project.to_frame()["confidence"], first)


def test_a_skipped_disagreement_stays_open_and_returns(begun, answer, tmp_path):
    project, truth = OpenProject.open(begun[0].path), begun[1]
    project.export_sample(tmp_path / "sample.csv", 1)
    sheet = read_table(tmp_path / "sample.csv").frame
    row = int(sheet["reference"][0].split("-")[1]) - 1
    project.import_opinion(sheet.assign(label="c1" if truth[row] == "c0" else "c0"), "Kim")
    project.skip(project.ask())
    assert report_of(project).disagreements_left == 1
    assert row not in answer(project, truth, PUT_OFF_FOR) and project.ask().row == row
    while question := project.ask():
        project.skip(question)
    assert "You skipped 1 disagreement" in report_of(project).farewell[1]
    project.ask_skipped_disagreements()
    assert answer(project, truth, 5) == [row] and report_of(project).disagreements_left == 0
