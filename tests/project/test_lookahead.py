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
        (expected,) = (following for name, following, _ in ahead if name in (None, truth[question.row]))
        project.answer(question, truth[question.row])
        assert (seen(project.ask()), more) == (seen(expected), False)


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
