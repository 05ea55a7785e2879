import pytest

from active_labeller.project import OpenProject
from active_labeller.project.project import report_of
from active_labeller.reports import captions
from active_labeller.titles import title_of
from alcore import InputError


def sure_rows(project, frame):
    return int((project.classifier().predict_proba(frame).max(axis=1) >= captions.SURE).sum())


def test_the_captions_give_the_present_figures(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table, model="logistic", strategy="deal")
    sample = table.frame.iloc[report_of(project).data.holdout[-30:]]
    while not report_of(project).has_model:
        answer(project, truth, 1)
    at_first = sure_rows(project, sample)
    answer(project, truth, 25)
    report, now = report_of(project), sure_rows(project, sample)
    assert f"sure of {now} of 30 sample rows, up from {at_first}." in captions.state_vector(report)
    assert f"is now about {report.headline.figure}. " in captions.learning_curve(report)
    name, weight = max(report.expert_steps[-1]["weights"].items(), key=lambda pair: pair[1])
    assert f"{title_of(name)} has the most say ({weight:.0%})" in captions.expert_weights(report)


def test_a_small_table_counts_each_sample_row_once(clouds, new_project, answer):
    table, truth = clouds(12)
    project = new_project(table, model="logistic")
    answer(project, truth, 8)
    assert f"sure of {sure_rows(project, table.frame)} of 12 sample rows" in captions.state_vector(report_of(project))


def test_a_search_says_how_many_rows_its_finds_took(clouds, new_project, answer):
    table, truth = clouds(60)
    project = new_project(table, classes=["c0", "c1"], model="logistic", find="c1")
    found = sum(truth[row] == "c1" for row in answer(project, truth, 10))
    assert captions.running_count(report_of(project)).startswith(f"You have found {found} by reading 10 rows.")


def test_a_search_gives_no_bound_while_it_is_too_low_to_mean_anything(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table, classes=["c0", "c1"], model="logistic", find="c1", target=0.95)
    answer(project, truth, 10)
    report = report_of(project)
    assert "too early to say how many are left" in report.headline.detail and "%" not in report.headline.detail
    assert "You may stop sooner" in report.advice.reason


def test_classes_are_added_together_or_not_at_all(clouds, new_project):
    project = OpenProject.open(new_project(clouds(20)[0], classes=["a"]).path)
    for bad in ({}, {"A": ""}, {"A": "ants"}, {"b": "", "A": "ants"}, {"b": "", "c": "long " * 500}):
        with pytest.raises(InputError):
            project.add_classes(bad)
    assert project.classes == ["a"]
    project.add_classes({"b": "bees", "c": "", "A": ""})
    assert project.report().descriptions == {"a": "", "b": "bees", "c": ""}
    assert project.report().status == "Saved: 2 new classes"


def test_a_class_and_its_description_are_one_change(clouds, new_project):
    project = OpenProject.open(new_project(clouds(20)[0], classes=["a"]).path)
    project.add_classes({"b": "bees"})
    assert project.report().status == "Saved: a new class with its description"
    assert b"new_classes" in project.history_file().splitlines()[-1]
    project.undo()
    assert project.classes == ["a"]
    project.redo()
    assert OpenProject.open(project.path).report().descriptions == {"a": "", "b": "bees"}
