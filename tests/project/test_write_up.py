"""The one-page report, its methods paragraph, and the summary in a notebook."""

import re

import pytest

from active_labeller.project.project import report_of
from active_labeller.reports.methods import methods
from alcore import InputError, read_table

SHARP = "<script>alert(1)</script>"


def page_of(project):
    project.export_report(path := project.path.with_suffix(".html"))
    return path.read_text(encoding="utf-8")


def test_the_report_says_what_was_done_and_needs_no_network(new_project, clouds, answer):
    table, truth = clouds(300)
    project = new_project(table, classes=[SHARP, "c1"], model="logistic", strategy="deal")
    answer(project, [name.replace("c0", SHARP) for name in truth], 30)
    project.switch(strategy="random")
    answer(project, [name.replace("c0", SHARP) for name in truth], 10)
    page, accuracy = page_of(project), project.accuracy()
    assert "<script" not in page and "&lt;script&gt;" in page and not re.search("https?:|src=|href=", page)
    assert page.count("<svg") == 3 and f"labelled rows, {accuracy.value:.0%} (95% interval" in page
    for fact in ("300 rows", "40 were given by hand", "8 by the strategy “Random", "of 8 rows drawn at random"):
        assert fact in page
    assert "The other 260 rows were labelled by the model" in page
    with pytest.raises(InputError, match="must end in"):
        project.export_report(project.path)


def test_each_goal_has_its_own_report_from_the_start(new_project, clouds, answer):
    table, truth = clouds(100)
    project = new_project(table, classes=["c0", "c1"], model="logistic")
    assert "No row was labelled" in page_of(project) and "0 of 100 rows" in repr(project)
    project.set_goal("find", "c1")
    answer(project, truth, 12)
    assert "We looked for “c1” rows" in page_of(project) and "Rows found" in page_of(project)
    checked = new_project(read_table(table.frame.assign(kind=truth)), label_column="kind", model="logistic")
    checked.set_goal("check")
    assert "In cross-validation" in page_of(checked) and "labels corrected" in repr(checked)


def test_a_notebook_shows_users_text_as_text(new_project, clouds):
    project = new_project(clouds()[0], classes=[SHARP, "c1"])
    project.set_label(3, SHARP)
    assert f"{SHARP} 1, c1 0" in repr(project)
    assert "<script" not in project._repr_html_() and "1 of 60 rows labelled" in project._repr_html_()


def test_the_methods_name_the_expert_that_really_chose(new_project, clouds, answer):
    table, truth = clouds()
    project = new_project(table, classes=["c0", "c1"], model="logistic", strategy="deal")
    answer(project, truth, 9)
    assert "Learned DQN" in page_of(project)
    for event in report_of(project).state.active_events[1:]:
        (event.why or {}).pop("q_network", None)
    assert "Learned DQN" not in methods(report_of(project)) and "Evolved" in methods(report_of(project))
    project.switch(strategy="albl")
    answer(project, truth, 2)
    assert len(report_of(project).expert_steps) == 1
