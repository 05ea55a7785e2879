"""Each sample opens on its own job, and only those with one true class a row are offered for study."""

import pytest

from active_labeller import read_table
from active_labeller.project import OpenProject
from pages.ui.projects import new_project
from pages.ui.projects.welcome import DRAWINGS
from pages.ui.samples import ALL_SAMPLES, JOBS, SAMPLES


@pytest.fixture
def opened(monkeypatch, tmp_path):
    def open_sample(title):
        def create(name, table, exact, **settings):
            made.append(OpenProject.create(tmp_path / "sample.alcore", table, **settings))

        made = []
        monkeypatch.setattr(new_project, "start", create)
        new_project.start_sample(title, ALL_SAMPLES[title])
        return made[0]

    return open_sample


def test_every_sample_has_one_job_and_a_drawing():
    assert sorted(title for titles in JOBS.values() for title in titles) == sorted(ALL_SAMPLES)
    assert all((DRAWINGS / f"{sample.path.stem}.svg").is_file() for sample in ALL_SAMPLES.values())


def test_samples_with_wrong_labels_or_several_classes_are_not_offered_for_study():
    assert set(SAMPLES) == {title for title, sample in ALL_SAMPLES.items() if not (sample.check or sample.several)}


def test_penguin_labels_opens_on_checking_and_asks_about_a_wrong_label(opened):
    project, truth = opened("Penguin labels"), read_table(SAMPLES["Penguins"].path).frame["species"]
    wrong = {row for row, label in project.labels.items() if label != truth[row]}
    assert project.report().goal.needs_labels and len(project.labels) == 344 and len(wrong) == 12
    asked = set()
    for _ in range(3):
        question = project.ask()
        asked.add(question.row)
        project.answer(question, truth[question.row])
    assert asked & wrong


def test_customer_comments_opens_with_several_classes_and_an_answer_key(opened):
    project = opened("Customer comments")
    assert project.report().several and len(project.classes) == 6 and not project.labels
    question = project.ask()
    project.answer_from_key(question)
    key = read_table(ALL_SAMPLES["Customer comments"].path).frame["topics"]
    assert sorted(project.labels[question.row]) == key[question.row].split("; ")
    assert key.str.contains(";").mean() == pytest.approx(1 / 3, abs=0.01)
