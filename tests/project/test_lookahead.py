import threading

import pytest

from active_labeller.project import lookahead
from active_labeller.project.ahead import look_ahead, questions_ahead


def seen(question):
    return question, question.reason, question.probabilities


@pytest.mark.parametrize("strategy", ["uncertainty", "deal"])
def test_the_questions_ahead_are_those_that_are_then_asked(strategy, clouds, new_project):
    table, truth = clouds(classes=3)
    project = new_project(table, classes=["c0", "c1", "c2"], strategy=strategy, model="logistic", check_every=3)
    for _ in range(14):
        look_ahead(project, question := project.ask())
        lookahead._THREAD.submit(int).result()
        ahead, more = questions_ahead(project, question)
        (expected,) = (following for name, following, _ in ahead if name in (None, truth[question.row]))
        project.answer(question, truth[question.row])
        assert (seen(project.ask()), more) == (seen(expected), False)


def test_asking_for_them_does_not_wait_for_the_work(clouds, new_project):
    project, go_on = new_project(clouds()[0], classes=["c0", "c1"], check_every=0), threading.Event()
    lookahead._THREAD.submit(go_on.wait, 10)
    look_ahead(project, project.ask())
    found = questions_ahead(project, project.ask())
    go_on.set()
    assert found == ([], True)
