"""Where two features meet, a figure must stay true or be withheld."""

import numpy as np
import pandas as pd
import pytest

from active_labeller.comparisons.dataset import Dataset
from active_labeller.project.project import report_of
from active_labeller.reports import shares
from alcore import InputError, read_table


def accept_all(project):
    project.set_labels(project.to_frame()["prediction"].to_dict(), accepted=True)


def exported(project, tmp_path, **options):
    project.export(tmp_path / "export.csv", **options)
    return read_table(tmp_path / "export.csv")


def apart(truth, gap, seed=0):
    """Two columns, in which the classes lie so far apart."""
    points = np.random.default_rng(seed).normal(size=(len(truth), 2)) + gap * pd.factorize(np.array(truth))[0][:, None]
    return pd.DataFrame(points.round(3), columns=["x", "y"])


@pytest.fixture
def guessed(clouds, new_project, answer):
    """A weak model's guesses, all accepted after 100 answers."""
    table, truth = clouds(600, classes=6)
    project = new_project(table, model="logistic")
    answer(project, truth, 100)
    accept_all(project)
    return project, np.array(truth)


def test_a_guess_replaces_no_answer_and_never_becomes_one(guessed):
    project, truth = guessed
    before = project.to_frame()
    assert before["label_source"].value_counts().to_dict() == {"accepted": 500, "person": 80, "check": 20}
    project.set_labels(dict.fromkeys(range(600), "c0"), accepted=True)
    after, own = project.to_frame(), before["label_source"] != "accepted"
    assert after["label_source"].equals(before["label_source"]) and (after["label"][own] == truth[own]).all()


def test_confirming_a_guess_in_bulk_makes_it_the_persons(guessed):
    project, _ = guessed
    rows = project.to_frame().query("label_source == 'accepted'")["label"][:30]
    project.set_labels(rows.to_dict())
    assert set(project.to_frame()["label_source"][rows.index]) == {"person"}


def test_the_model_does_not_grade_its_own_guesses(guessed, new_project, tmp_path):
    project, truth = guessed
    right = (project.to_frame()["label"] == truth).mean()
    again = new_project(exported(project, tmp_path, final=True), model="logistic")
    assert report_of(again).accepted == 500
    for one in (project, again):
        grades = report_of(one).grades
        assert right < 0.7 and (grades is None or grades.export.low <= right <= grades.export.high)
        one.set_goal("check")
        assert len(report_of(one).goal.judged.rows) == 100
        assert "500 guesses that you accepted" in report_of(one).headline.detail


def test_guesses_are_neither_an_answer_key_nor_the_truth_of_a_comparison(guessed, new_project, tmp_path):
    table = exported(guessed[0], tmp_path, final=True)
    assert len(Dataset.from_table(table, "label").labels) == 100
    for column in ("label", "final_label"):
        with pytest.raises(InputError, match="written by the model"):
            new_project(table, answer_key=column)


def test_check_rows_lapse_when_most_rows_are_picked_and_fresh_ones_bring_the_figure_back(clouds, new_project, answer):
    table, truth = clouds(1000)
    project = new_project(table, model="logistic")
    answer(project, truth, 100)
    project.set_labels({int(row): truth[row] for row in np.argsort(table.frame["x"].astype(float))[:700]})
    assert project.accuracy() is None and project.shares()["value"].isna().all()
    assert report_of(project).advice.step.endswith("answer 20 more check rows.")
    project.ask_only_checks(True)
    answer(project, truth, 20)
    assert project.accuracy().rows == 20


def test_labels_that_the_model_agrees_with_are_counted_on_random_rows(new_project, answer):
    frame = apart(["a"] * 600, 0)
    given, truth = np.where(frame["x"] > 0, "a", "b"), np.where(frame["x"] + frame["y"] > 0, "a", "b")
    project = new_project(frame.assign(given=given), label_column="given", model="logistic")
    project.set_goal("check")
    assert report_of(project).goal.wrong_left is None and "takes more random rows" in report_of(project).headline.detail
    answer(project, truth, 600)
    wrong, found = (project.to_frame()["label"] != truth).sum(), report_of(project).goal.wrong_left
    assert wrong > 100 and 0 < found.low <= wrong <= found.high and project.advice() != "reached"


def test_labels_of_a_class_that_the_model_cannot_recognise_are_not_doubted(new_project):
    given = np.where(np.arange(600) % 20, "irrelevant", "relevant")
    project = new_project(apart(given, 0.3).assign(given=given), label_column="given", model="logistic")
    project.set_goal("check")
    assert project.ask().check and "poor at recognising “relevant”" in report_of(project).advice.reason


def test_labels_that_alone_pass_the_target_reach_it(new_project):
    truth = np.array(["ham"] * 800 + ["spam"] * 12)
    project = new_project(apart(truth, 0), classes=["ham", "spam"], target=0.9)
    project.set_labels(dict.fromkeys(range(730), "ham"))
    assert project.advice() == "too early"
    project.set_label(730, "ham")
    assert project.advice() == "reached"


def test_a_good_model_of_a_rare_class_is_sent_for_check_rows(new_project, answer):
    truth = np.where(np.arange(3000) % 33, "ham", "spam")
    project = new_project(apart(truth, 5), classes=["ham", "spam"], model="logistic", target=0.9)
    project.set_labels({row: truth[row] for row in range(70)})
    answer(project, truth, 100)
    project.ask_only_checks(True)
    while project.advice() != "reached":
        assert "more check row" in report_of(project).advice.step
        answer(project, truth, 20)


def test_with_many_classes_a_good_models_shares_stay_near_its_counts(new_project, answer):
    rng, truth = np.random.default_rng(0), np.arange(1500) % 25
    frame = pd.DataFrame(rng.normal(size=(1500, 25)) + 5 * np.eye(25)[truth]).round(2).add_prefix("x")
    project = new_project(frame, model="logistic")
    project.set_labels({row: f"topic {truth[row]}" for row in range(100)})
    answer(project, [f"topic {one}" for one in truth], 150)
    table, counted = shares.shares_to_show(report_of(project)), shares.counted_shares(report_of(project))
    assert (table["value"] - counted).abs().sum() < 0.01
    assert table["count"].is_monotonic_decreasing and table["count"].sum() == pytest.approx(1500, abs=12)


@pytest.fixture
def searched(new_project, answer):
    truth = np.where(np.arange(500) % 50, "rest", "hit")
    words = np.random.default_rng(0).choice(["door", "lamp", "desk", "floor", "wall", "roof", "stairs"], (500, 6))
    notes = [
        f"{'smoke' if name == 'hit' else 'dust'} by the {' '.join(line)}"
        for name, line in zip(truth, words, strict=True)
    ]
    project = new_project(pd.DataFrame({"note": notes}), classes={"hit": "smoke", "rest": ""}, find="hit")
    answer(project, truth, 100)
    return project, truth


def test_an_exports_order_is_not_taken_for_the_order_of_reading(searched, new_project, tmp_path):
    project, _ = searched
    again = new_project(exported(project, tmp_path, ranked=True), find="hit")
    assert again.recall().found == project.recall().found == 10 and again.recall().low < project.recall().low
    assert "since the last" in report_of(project).headline.detail
    assert "since the last" not in report_of(again).headline.detail


def test_chances_add_up_to_what_is_left_and_found_rows_are_predicted_as_found(searched):
    project, truth = searched
    export = project.to_frame(ranked=True)
    assert export["chance_wanted"][export["label"].isna()].sum() < 2
    assert (export["prediction"] == truth[export.index]).all()


@pytest.mark.parametrize("found", [0, 3])
def test_reading_every_row_is_reached_with_no_target_and_no_find(new_project, answer, found):
    truth = ["hit"] * found + ["rest"] * (30 - found)
    project = new_project(apart(truth, 1), classes=["hit", "rest"], find="hit")
    project.set_target(None)
    answer(project, truth, 29)
    assert project.advice() != "reached"
    answer(project, truth, 1)
    assert project.advice() == "reached"


def test_papers_marked_as_not_seen_are_unread(faults, new_project):
    table = read_table(faults / "unread_marked.ris")
    column = next(name for name in table.frame if table.frame[name].str.startswith("ASReview").all())
    project = new_project(table, label_column=column, find="ASReview_relevant")
    assert (len(project.labels), len(project.classes), project.advice()) == (30, 2, "too early")


def test_mostly_empty_lists_are_rows_that_nobody_has_seen(new_project):
    frame = apart(["a"] * 100, 0).assign(label=['["a"]', '["a", "b"]'] * 5 + ["[]"] * 90)
    with pytest.warns(UserWarning, match="not labelled yet"):
        project = new_project(frame, label_column="label", several=True)
    assert len(project.labels) == 10 and project.advice() != "reached"
    assert len(new_project(frame, label_column="label", several=True, unlabelled=[]).labels) == 100


def test_predictions_pasted_into_an_export_stay_guesses_but_for_those_corrected(clouds, new_project, answer, tmp_path):
    table, truth = clouds(400, classes=6)
    answer(project := new_project(table, model="logistic"), truth, 30)
    frame = exported(project, tmp_path, final=True).frame
    row = frame.index[frame["final_label"] != truth][0]
    frame.loc[row, "final_label"] = truth[row]
    pasted = frame.assign(label=frame["final_label"]).drop(columns="final_label")
    for again in (new_project(pasted), new_project(frame.drop(columns="label"), label_column="final_label")):
        assert report_of(again).accepted == 369 and again.advice() != "reached"
    assert new_project(frame, label_column="final_label").labels == project.labels | {row: truth[row]}
    assert len(Dataset.from_table(read_table(frame), "final_label").labels) == 30


def test_an_exports_columns_for_each_class_bring_no_guess_as_a_label(clouds, new_project, answer, tmp_path):
    table, truth = clouds(200)
    answer(project := new_project(table, model="logistic", several=True), [[one] for one in truth], 20)
    table = exported(project, tmp_path, indicators=True)
    assert report_of(new_project(table, several=True, label_column=["label_is_c0", "label_is_c1"])).accepted == 180


def test_rows_ruled_out_in_bulk_are_still_unread_after_an_upload(searched, new_project, tmp_path):
    project, _ = searched
    project.set_labels({row: "rest" for row in range(500) if row not in project.labels})
    again = new_project(exported(project, tmp_path), find="hit")
    assert report_of(again).goal.search.set_aside == 400 and again.advice() != "reached"


def test_searching_after_the_check_rows_biases_no_figure(new_project, answer):
    truth, held, errors = np.where(np.arange(1200) % 4, "ham", "spam"), [], []
    for seed in range(5):
        project = new_project(apart(truth, 1, seed), model="logistic", check_every=2, seed=seed)
        answer(project, truth, 160)
        # The hits are the spam that the model misses, so the rows left are unlike the check rows.
        hits = np.flatnonzero((truth == "spam") & (project.to_frame()["prediction"] == "ham"))
        project.set_labels(dict.fromkeys(hits.tolist(), "spam"))
        right, shown = (project.to_frame(final=True)["final_label"] == truth).mean(), report_of(project).grades.export
        spam = project.shares().loc["spam"]
        held += [spam["low"] <= 0.25 <= spam["high"], shown.low <= right <= shown.high]
        errors.append(spam["value"] - 0.25)
    assert sum(held) >= 9 and abs(np.mean(errors)) < 0.03
