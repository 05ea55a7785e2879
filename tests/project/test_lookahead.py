import threading

import pytest

from active_labeller.project import lookahead
from active_labeller.project.open_project import OpenProject


def seen(question):
    return question, question.reason, question.probabilities


@pytest.mark.parametrize("strategy", ["uncertainty", "deal"])
def test_the_questions_ahead_are_those_that_are_then_asked(strategy, clouds, tmp_path):
    table, truth = clouds(classes=3)
    project = OpenProject.create(
        tmp_path / "p.alcore", table, classes=["c0", "c1", "c2"], strategy=strategy, model="logistic", check_every=3
    )
    for _ in range(14):
        question = project.ask()
        project.look_ahead(project.report().version)
        lookahead._THREAD.submit(int).result()
        ahead, more = project.questions_ahead()
        (expected,) = (following for names, following, _ in ahead if not names or truth[question.row] in names)
        project.answer(question, truth[question.row])
        assert (seen(project.ask()), more) == (seen(expected), False)


def test_in_a_long_project_the_next_row_is_known_whatever_the_answer(clouds, tmp_path):
    """A class's first few labels change the model, so the rare class has an outcome of its own."""
    table, truth = clouds(400, classes=6)
    frame = table.frame.assign(known=["rare", *truth[1:152], *[""] * 248])
    project, plain = (
        OpenProject.create(tmp_path / name, frame, label_column="known", model="logistic", check_every=0)
        for name in ("ahead.alcore", "plain.alcore")
    )
    for _ in range(8):
        question = project.ask()
        unlikeliest = min(set(truth), key=question.probabilities.get)
        project.look_ahead(project.report().version)
        lookahead._THREAD.submit(int).result()
        ((names, expected, _),) = (one for one in project.questions_ahead()[0] if unlikeliest in one.after)
        assert sorted(names) == sorted(set(truth))
        for one in (project, plain):
            one.answer(one.ask(), unlikeliest)
        assert seen(project.ask()) == seen(expected) == seen(plain.ask())
    assert project.report().learner.view.labels.tolist() == plain.report().learner.view.labels.tolist()
    assert project.report().states.tolist() == plain.report().states.tolist()


def test_asking_for_them_does_not_wait_for_the_work(clouds, tmp_path):
    project, go_on = (
        OpenProject.create(tmp_path / "p.alcore", clouds()[0], classes=["c0", "c1"], check_every=0),
        threading.Event(),
    )
    lookahead._THREAD.submit(go_on.wait, 10)
    project.look_ahead(project.report().version)
    found = project.questions_ahead()
    go_on.set()
    assert found == ([], True)
