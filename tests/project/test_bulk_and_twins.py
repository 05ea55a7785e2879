import numpy as np
import pandas as pd
import pytest

from active_labeller.project import creation
from active_labeller.project.project import report_of
from active_labeller.reports import export
from alcore import InputError, Project, read_table


def test_many_labels_are_one_change_and_never_check_rows(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table, model="logistic")
    answer(project, truth, 20)
    before, checks = project.labels, report_of(project).evidence.check_rows
    project.set_labels({np.int64(row): truth[row] for row in range(150)} | {199: "new", 198: " NEW"})
    assert Project.open(project.path).labels == before | dict(enumerate(truth[:150])) | {198: "new", 199: "new"}
    assert report_of(project).evidence.check_rows == checks != set()
    assert project.undo() and (project.labels, project.classes) == (before, project.classes[:2])
    project.set_labels(dict.fromkeys(before))
    assert project.labels == {}


@pytest.mark.parametrize("labels", [{0: "c0", 60: "c0"}, {0: "c0", 1: " "}, {0: "c0", 1: float("nan")}, ["c0"]])
def test_one_bad_label_refuses_them_all(clouds, new_project, labels):
    project = new_project(clouds(60)[0], classes=["c0", "c1"])
    with pytest.raises(InputError):
        project.set_labels(labels)
    assert project.labels == {} and not project.undo()


def test_accepting_every_guess_does_not_make_the_export_right(clouds, new_project, answer):
    table, truth = clouds(600, classes=6)
    project = new_project(table, model="logistic", check_every=2, target=0.9)
    answer(project, truth, 80)
    before, guesses = report_of(project).grades.export, export.results(report_of(project))["prediction"]
    project.set_labels({row: guesses[row] for row in range(580) if row not in project.labels}, accepted=True)
    after = report_of(project)
    assert before.value < 0.8 and after.grades.export.value == pytest.approx(before.value, abs=0.01)
    assert project.advice() != "reached" and "accepted in bulk" in after.headline.detail
    assert after.curve["value"].max() < 0.85
    project.set_labels({row: guesses[row] for row in range(580, 600) if row not in project.labels}, accepted=True)
    out = project.to_frame(final=True)
    assert project.advice() != "reached" and out["needs_review"].sum() > 50
    assert (out["label_source"] == "accepted").sum() == 520 == report_of(new_project(out, model="logistic")).accepted


def test_ruling_rows_out_in_bulk_does_not_raise_the_recall(clouds, new_project, answer):
    table, truth = clouds(300, classes=6)
    project = new_project(table, classes=["c0", "other"], find="c0", model="logistic", target=0.95)
    answer(project, [name if name == "c0" else "other" for name in truth], 30)
    before = project.recall()
    project.set_labels({row: "other" for row in range(300) if row not in project.labels})
    assert project.recall() == before and not before.reached
    project.undo()
    project.set_labels({row: "c0" for row in range(100) if row not in project.labels})
    assert project.recall().found > before.found and project.recall().low < before.low + 0.1


def test_only_so_many_labels_in_bulk_teach(clouds, new_project, monkeypatch):
    monkeypatch.setattr(creation, "MAX_IMPORTED", 30)
    table, truth = clouds(200)
    project = new_project(table, model="logistic")
    project.set_labels(dict(enumerate(truth)) | {7: "rare"})
    taught = report_of(project).state.training_rows
    assert len(project.labels) == 200 and len(taught) <= 31 and 7 in taught


@pytest.fixture(scope="module")
def repeated(faults):
    table = read_table(faults / "duplicate_rows.csv")
    return table, list(table.frame["text"]), ["ab"[len(text) % 2] for text in table.frame["text"]]


@pytest.mark.parametrize("strategy", ["uncertainty", "deal", "density"])
def test_identical_rows_wait_until_no_other_is_left(repeated, new_project, strategy):
    table, texts, truth = repeated
    project, asked = new_project(table, classes=["a", "b"], strategy=strategy, model="logistic"), []
    for count in range(25):
        question = project.ask()
        assert Project.open(project.path).ask() == question if count % 8 == 5 else question
        project.skip(question) if count in (4, 6) else project.answer(question, truth[question.row])
        asked.append(texts[question.row])
    assert len(set(asked[:20])) == len(set(texts)) == 20


def test_a_twin_takes_the_label_and_counts_as_known(repeated, new_project, answer):
    table, texts, truth = repeated
    project = new_project(table, classes=["a", "b"], model="logistic")
    rows = answer(project, truth, 20)
    assert list(export.results(report_of(project)).query("label == ''")["prediction"]) == [
        name for row, name in enumerate(truth) if row not in rows
    ]
    assert report_of(project).headline.figure == "100%" and not len(report_of(project).conflicts)
    twin = next(row for row, text in enumerate(texts) if text == texts[rows[0]] and row != rows[0])
    project.set_label(twin, "other")
    assert list(report_of(project).conflicts) == sorted([rows[0], twin])
    assert report_of(project).grades is None or report_of(project).grades.export.low < 1


def test_rows_that_only_look_alike_are_still_checked(new_project, answer):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"deck": rng.choice(list("abc"), 300), "sex": rng.choice(list("fm"), 300)})
    project = new_project(read_table(frame), classes=["y", "n"], model="logistic", check_every=2)
    answer(project, rng.choice(["y", "n"], 300).tolist(), 80)
    assert project.accuracy().rows == 40 and project.accuracy().value < 0.7
