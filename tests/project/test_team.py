"""Several people on one project."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from active_labeller import InputError, Project
from active_labeller.errors import StaleError
from active_labeller.people.members import clean_person
from active_labeller.project import OpenProject, team
from active_labeller.project.project import report_of
from active_labeller.reports.methods import methods

PEOPLE = ("Ana", "Ben", "Chen")


@pytest.fixture
def shared(clouds, new_project):
    def make(rows=200, **settings):
        table, truth = clouds(rows)
        return new_project(table, **{"classes": ["c0", "c1"], "model": "logistic"} | settings), truth

    return make


def rounds(project, truth, count, people=PEOPLE):
    """Everyone is asked, and then they answer in the opposite order. Returns the questions."""
    asked = []
    for _ in range(count):
        questions = [project.ask(person=person) for person in people]
        for question in reversed(questions):
            project.answer(question, truth[question.row])
        asked += questions
    return asked


@pytest.mark.parametrize("strategy", ["uncertainty", "dqn", "deal"])
def test_each_gets_other_rows_and_every_label_says_who_gave_it(shared, strategy):
    project, truth = shared(strategy=strategy)
    assert project.ask(person="Ana") == project.ask(person="Ana") != project.ask(person="Ben")
    asked = rounds(project, truth, 10, (*PEOPLE, None))
    assert len({question.row for question in asked}) == 40 and sum(question.check for question in asked) == 8
    again = Project.open(project.path)
    by = again.to_frame(people=True)["labelled_by"].fillna("")
    assert by[by != ""].to_dict() == {question.row: question.person or "me" for question in asked}
    assert "labelled_by" not in project.to_frame() and again.ask() == Project.open(project.path).ask()
    assert bool(report_of(again).expert_steps) == (strategy == "deal")
    assert "4 people shared the work" in methods(report_of(again))


def test_the_row_on_the_owners_screen_stays_theirs_when_others_come(shared, answer):
    project, truth = shared()
    answer(project, truth, 6)
    own = project.ask()
    assert own.row not in [question.row for question in rounds(project, truth, 4)]
    assert project.ask() == own
    project.answer(own, truth[own.row])
    assert report_of(project).team["labels"].to_dict() == {"me": 7, "Chen": 4, "Ben": 4, "Ana": 4}


def test_undo_takes_back_only_ones_own_answer_and_the_model_forgets_it(shared):
    project, truth = shared()
    asked = rounds(project, truth, 6)
    before, bens = project.labels, [question.row for question in asked if question.person == "Ben"]
    assert not project.undo() and not project.undo(person="Dara")
    assert project.undo(person="Ben") and project.undo(person="ben ")
    left = {row: label for row, label in before.items() if row not in bens[-2:]}
    again = report_of(Project.open(project.path))
    assert project.labels == left and set(again.state.labels) == set(left)
    assert not set(bens[-2:]) & set(again.learner.view.labelled)
    assert again.curve.iloc[-1]["labels"] == 16 and again.curve.iloc[-1]["value"] == pytest.approx(
        again.grades.export.value
    )
    assert project.ask(person="Ben").row == bens[-2]
    assert not project.redo(person="Ana") and project.redo(person="Ben") and project.redo(person="Ben")
    assert project.labels == before == Project.open(project.path).labels
    history = OpenProject.open(project.path).history_file().decode()
    assert history.count("withdraw") == 2 and "Chen" in history


def test_a_class_that_came_with_an_undone_answer_stays_for_those_who_used_it(shared):
    project, _ = shared()
    first, second = project.ask(person="Ana"), project.ask(person="Ben")
    project.answer(first, "odd")
    project.answer(second, "odd")
    project.undo(person="Ana")
    assert Project.open(project.path).labels == {second.row: "odd"}


def test_a_change_that_others_have_built_on_is_not_undone(shared):
    project, truth = shared()
    asked = rounds(project, truth, 2)
    project.set_label(asked[3].row, None)
    with pytest.raises(InputError, match=f"row {asked[3].row + 1} since"):
        project.undo(person="Ana")
    project.rename_class("c1", "c0")
    rounds(project, ["c0"] * 200, 1)
    with pytest.raises(InputError, match="two classes merged"):
        project.undo()
    assert len(project.labels) == 8 and project.classes == ["c0"]


def test_a_row_goes_back_after_a_while_and_the_late_answer_is_kept_beside_the_first(shared, monkeypatch):
    project, _ = shared(2)
    late, other = project.ask(person="Ana"), project.ask(person="Ben")
    assert project.ask(person="Chen") is None
    project.answer(other, "c0")
    now = team.time.monotonic()
    monkeypatch.setattr(team.time, "monotonic", lambda: now + team.HOLD_SECONDS + 1)
    taken = project.ask(person="Chen")
    assert taken.row == late.row
    project.answer(taken, "c1")
    project.answer(late, "c0")
    assert project.labels[late.row] == "c1" and project.ask().opinions == {"Chen": "c1", "Ana": "c0"}


def test_an_answer_outlives_its_hold_but_is_never_saved_twice(shared):
    project, truth = shared()
    question = project.ask(person="Ana")
    (restarted := Project.open(project.path)).answer(question, truth[question.row])
    restarted.undo(person="Ana")
    for one in (project, restarted):
        with pytest.raises(StaleError):
            one.answer(question, truth[question.row])
    assert project.labels == {}


def test_an_answer_never_lands_on_another_files_row(shared, clouds):
    project, _ = shared(3, check_every=0)
    project.set_labels(dict(enumerate(["c0", "c1", "c0"])))
    project.add_rows(clouds(3, seed=1)[0])
    question = project.ask(person="Ana")
    project.undo()
    project.add_rows(clouds(3, seed=2)[0])
    with pytest.raises(StaleError):
        project.answer(question, "c0")


def test_a_row_that_was_asked_before_the_goal_changed_does_not_raise_the_bound_on_recall(shared):
    project, truth = shared()
    rounds(project, truth, 2)
    question = project.ask(person="Ana")
    project.set_goal("find", "c1")
    project.answer(question, truth[question.row])
    assert question.row in project.labels and not len(report_of(project).goal.search.draws)
    rounds(project, truth, 2)
    assert len(report_of(project).goal.search.draws) == 6


def test_a_share_of_the_rows_goes_blind_to_a_second_person(shared):
    project, truth = shared(400)
    project.set_overlap(0.25)
    first, seconds = {}, []
    for _ in range(50):
        for question in [project.ask(person=person) for person in PEOPLE]:
            if question.row in first:
                assert first[question.row] != question.person and not question.probabilities
                seconds.append(question.row)
            first.setdefault(question.row, question.person)
            # The first three of the second answers differ.
            differs = question.row in seconds[:3]
            project.answer(question, {"c0": "c1", "c1": "c0"}[truth[question.row]] if differs else truth[question.row])
    assert 0.15 < len(seconds) / len(first) < 0.35 and len(set(seconds)) == len(seconds)
    assert project.labels == {row: truth[row] for row in first}
    found = Project.open(project.path).agreement()
    assert (found.rows, set(found.people)) == (len(seconds), set(PEOPLE))
    assert found.percent.value == pytest.approx(1 - 3 / len(seconds))
    assert not project.ask(person="Ana").opinions
    for _ in range(3):
        disputed = project.ask()
        assert disputed.row in seconds[:3] and len(set(disputed.opinions.values())) == 2
        project.answer(disputed, truth[disputed.row])
    assert not project.ask().opinions


def test_a_team_checks_labels(clouds, new_project):
    table, truth = clouds(150)
    given = np.where(np.arange(150) % 15 == 0, "c1", truth)
    project = new_project(table.frame.assign(given=given), label_column="given", model="logistic")
    project.set_goal("check")
    asked = rounds(project, truth, 2)
    assert len({question.row for question in asked}) == 6
    by = project.to_frame(people=True)["labelled_by"].fillna("")
    corrected = {one.row: one.person for one in asked if given[one.row] != truth[one.row]}
    assert corrected and by[by != ""].to_dict() == corrected


def test_the_column_of_names_is_no_feature_when_the_export_comes_back(shared, new_project):
    project, truth = shared()
    rounds(project, truth, 4)
    again = new_project(project.to_frame(people=True, final=True))
    assert again.labels == project.labels and set(report_of(again).data.settings.columns) == {"x", "y"}


@pytest.mark.parametrize("name", ["", " \u200b", "\u3164", "x" * 41, 7])
def test_a_name_that_cannot_be_read_is_refused(shared, name):
    with pytest.raises(InputError, match="name"):
        shared(10)[0].ask(person=name)


@given(st.text(st.sampled_from("me=Jos \u200b\u0338\u0301\u00a8\u1100\u1161\uff21"), max_size=8))
@example("Jose\u200b\u0301")
def test_a_clean_name_stays_as_it_is(name):
    """Or a guest could join under one name, and act under another."""
    with suppress(InputError):
        assert clean_person(clean_person(name)) == clean_person(name)


def test_agreement_is_of_first_answers_though_the_owner_corrected_one(shared):
    project, _ = shared()
    project.set_overlap(1)
    first = project.ask(person="Ana")
    project.answer(first, "c0")
    alone = Project.open(project.path)
    second = alone.ask()
    assert second.row == first.row
    project.set_label(first.row, "c1")
    project.answer(Project.open(project.path).ask(person="Ben"), "c1")
    assert (project.agreement().people, project.agreement().percent.value) == (["Ana", "Ben"], 0)


def test_a_setting_that_no_answer_rests_on_can_be_undone_under_them(shared):
    project, truth = shared()
    project.set_target(0.9)
    rounds(project, truth, 1)
    assert project.undo() and report_of(project).target is None and len(project.labels) == 3


def test_an_undone_row_is_shown_again_even_after_a_restart(shared):
    project, truth = shared()
    anas = [question for question in rounds(project, truth, 5) if question.person == "Ana"]
    restarted = Project.open(project.path)
    for before in reversed(anas):
        restarted.undo(person="Ana")
        again = restarted.ask(person="Ana")
        assert (again.row, again.check) == (before.row, before.check)
    restarted.answer(again, "c0")
    assert any(question.check for question in anas) and project.labels[anas[0].row] == "c0"
