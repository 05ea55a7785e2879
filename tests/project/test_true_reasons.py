"""The words about check rows, missing figures and experts are true of the project that they describe."""

import numpy as np
import pytest

from active_labeller.project.project import report_of
from active_labeller.reports import captions, html_report, shares


def test_the_rows_of_an_answer_key_are_not_called_check_rows(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table.frame.assign(key=truth), answer_key="key", model="logistic")
    answer(project, truth, 8)
    report = report_of(project)
    assert "rows of the answer key" in report.goal.remarks
    assert "check row" not in html_report.page(report, "clouds", False, None).lower()


def test_random_labels_that_teach_are_not_called_check_rows(clouds, new_project, answer):
    table, truth = clouds(60)
    project = new_project(table.frame.assign(given=truth), label_column="given", model="logistic")
    project.set_goal("check")
    project.ask_only_checks(True)
    for count in (1, 10):
        answer(project, truth, count)
        report = report_of(project)
        said = " ".join([report.question.reason, report.headline.detail, report.advice.text, *report.goal.methods()])
        assert "random row" in said and "check row" not in said.lower()


@pytest.mark.parametrize("settings", [{"check_every": 0}, {"answer_key": "key"}])
def test_no_figure_is_promised_where_no_check_row_can_come(settings, clouds, new_project, answer):
    table, truth = clouds(24)
    project = new_project(table.frame.assign(key=truth), model="logistic", **settings)
    answer(project, truth, 8)
    assert report_of(project).needs_review.endswith("is not measured.")


def test_shares_say_that_check_rows_are_off(clouds, new_project, answer):
    table, truth = clouds(60)
    project = new_project(table, model="logistic", check_every=0)
    answer(project, truth, 8)
    said = shares.basis(report_of(project))
    assert "sets no random rows aside" in said and "yet" not in said and "Keep labelling" not in said


def test_shares_say_that_the_check_rows_have_lapsed(clouds, new_project, answer):
    table, truth = clouds(300)
    project = new_project(table, model="logistic")
    answer(project, truth, 15)
    project.set_labels({int(row): truth[row] for row in np.argsort(table.frame["x"].astype(float))[:220]})
    assert "no longer a fair sample" in shares.basis(report_of(project))


def test_experts_that_were_switched_off_are_spoken_of_in_the_past(clouds, new_project, answer):
    table, truth = clouds(60)
    project = new_project(table, model="logistic", strategy="deal")
    answer(project, truth, 10)
    project.switch(model="auto")
    assert "share the choice" in captions.expert_weights(report_of(project))
    project.switch(strategy="uncertainty")
    said = captions.expert_weights(report_of(project))
    assert "shared the choice" in said and " had " in said
