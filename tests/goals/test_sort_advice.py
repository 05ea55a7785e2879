import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from active_labeller.project.project import report_of
from alcore import read_table


def export_right(project, truth):
    report = report_of(project)
    guesses = [report.classes[guess] for guess in report.guesses[0]]
    return np.mean([project.labels.get(row, guess) == truth[row] for row, guess in enumerate(guesses)])


def test_asking_only_checks_settles_the_target(clouds, new_project, answer):
    table, truth = clouds(400, classes=3)
    project = new_project(table, classes=["c0", "c1", "c2", "never"], model="logistic")
    answer(project, truth, 30)
    project.set_target(0.8)
    assert report_of(project).advice[:3] == (
        "too early",
        "too early to judge",
        "The figure rests on only 6 check rows.",
    )
    taught = report_of(project).state.training_rows
    project.ask_only_checks(True)
    answer(project, truth, 5)
    state, _, reason = report_of(project).advice[:3]
    assert state == "too early" and "not learning" in reason and "more check rows" in reason
    answer(project, truth, 55)
    report = report_of(project)
    assert (report.advice.state, report.state.training_rows, report.accuracy.rows) == ("reached", taught, 66)
    assert "too few check rows to judge 1 of" in report.goal.remarks and "1 class" in report.advice.reason
    by_class = report.class_report
    assert by_class["precision"][:3].tolist() == pytest.approx(precision_score(*report.goal.graded, average=None))
    assert by_class["recall"][:3].tolist() == pytest.approx(recall_score(*report.goal.graded, average=None))
    assert report.mistakes["rows"].sum() == np.not_equal(*report.goal.graded).sum() > 0
    assert by_class["too_rare"].tolist() == [False, False, False, True]
    project.set_target(0.999)
    assert "clearly below your target. Turn off “Ask only check rows”" in report_of(project).advice.text


def test_imported_labels_count_in_the_export_but_not_in_the_accuracy(clouds, new_project, answer):
    table, truth = clouds(400, classes=3)
    frame = table.frame.assign(given=truth[:300] + [""] * 100)
    project = new_project(read_table(frame), label_column="given", model="logistic")
    answer(project, truth, 20)
    report = report_of(project)
    share = (320 + 80 * project.accuracy().value) / 400
    assert report.headline.figure == f"{share:.0%}" and report.curve["value"].iloc[-1] == pytest.approx(share)
    assert report.grades.baseline == pytest.approx((320 + 80 / 3) / 400, abs=0.04)


@pytest.mark.parametrize("check_every", [0, 5])
def test_with_every_row_labelled_nothing_is_estimated(check_every, clouds, new_project, answer):
    table, truth = clouds(20)
    project = new_project(table, model="logistic", check_every=check_every)
    answer(project, truth, 19)
    assert check_every or report_of(project).headline == ("–", "Accuracy is not measured.")
    answer(project, truth, 1)
    report = report_of(project)
    assert (report.headline.figure, report.advice.state, report.advice.badge) == ("100%", "reached", "all labelled")
    assert not check_every or (project.accuracy().rows, report.curve["low"].iloc[-1]) == (4, 1)


def test_an_answer_key_knows_the_held_out_rows_exactly(clouds, new_project):
    table, truth = clouds(60, classes=5)
    project = new_project(read_table(table.frame.assign(key=truth)), answer_key="key", model="logistic")
    for _ in range(45):
        project.answer_from_key(project.ask())
    report = report_of(project)
    assert report.grades.export.low == report.grades.export.high == export_right(project, truth) < 1
    assert "likely" not in report.headline.detail and report.advice.reason.startswith("No row is left")


def test_skipped_check_rows_lower_the_range_and_are_named(clouds, new_project, answer):
    table, truth = clouds(400)
    project = new_project(table, model="logistic")
    answer(project, truth, 50)
    project.set_target(0.97)
    project.ask_only_checks(True)
    before = project.accuracy()
    for _ in range(3):
        project.skip(project.ask())
    assert project.accuracy().low < before.low - 0.05 and project.accuracy().rows == before.rows
    assert "3 skipped check rows" in report_of(project).advice.reason


def test_nothing_done_in_review_turns_a_miss_into_a_hit(clouds, new_project, answer):
    table, truth = clouds(200, classes=5)
    project = new_project(table, model="forest", check_every=2)
    answer(project, truth, 40)
    before = report_of(project)
    guess = {row: before.classes[before.guesses[0][row]] for row in sorted(before.evidence.check_rows)}
    missed = [row for row in guess if guess[row] != truth[row]]
    hit = next(row for row in guess if guess[row] == truth[row])

    def misses():
        report = report_of(project)
        assert report.accuracy.rows == 20
        return np.not_equal(*report.goal.graded).sum()

    project.set_label(missed[0], guess[missed[0]])
    project.set_label(missed[1], None)
    assert misses() == len(missed)
    project.set_label(hit, next(name for name in project.classes if name != truth[hit]))
    assert misses() == len(missed) + 1
    # Labelled again, the row teaches. It keeps the guess of the model that had not seen it.
    project.set_label(missed[1], truth[missed[1]])
    grades, place = report_of(project).grades, before.data.settings.holdout.index(missed[1])
    assert (grades.holdout_truth[place], grades.holdout_guesses[place]) == (
        before.grades.holdout_truth[place],
        before.grades.holdout_guesses[place],
    )


def test_holdout_rows_that_taught_while_finding_do_not_grade(clouds, new_project, answer):
    table, truth = clouds(200)
    project = new_project(table, classes=["c0", "c1"], model="logistic", find="c1")
    taught = set(answer(project, truth, 30))
    project.set_goal("sort")
    project.ask_only_checks(True)
    checks = answer(project, truth, 12)
    report = report_of(project)
    assert taught & set(report.data.settings.holdout)
    assert sorted(report.data.holdout[report.grades.graded]) == sorted(checks)
    assert report.grades.export.low <= export_right(project, truth) <= report.grades.export.high


def test_a_target_that_guessing_would_meet_is_not_called_reached(clouds, new_project, answer):
    table, truth = clouds(600)[0], ["rare" if row % 40 == 0 else "usual" for row in range(600)]
    project = new_project(table, classes=["rare", "usual"], model="logistic", check_every=2, target=0.8)
    project.set_label(0, "rare")
    answer(project, truth, 80)
    report = report_of(project)
    assert report.grades.export.low > 0.8 and project.advice() != "reached"
    assert "not yet prove that the model beats always guessing the commonest class. Until" in report.advice.reason
    assert "too few check rows to judge 1 of" in report.goal.remarks
