import numpy as np
import pandas as pd
import pytest

from active_labeller.project.project import report_of
from active_labeller.reports.shares import counted_shares
from alcore import InputError
from alcore.estimation.accuracy import interval
from alcore.estimation.shares import count_interval


@pytest.mark.parametrize(("rate", "recall"), [(0.01, 0.5), (0.14, 0.3), (0.4, 0.9)])
def test_the_interval_holds_and_is_narrower_than_the_check_rows_alone(rate, recall):
    rng = np.random.default_rng(0)
    has = rng.random(3000) < rate
    called, held, widths = rng.random(3000) < np.where(has, recall, 0.01), [], []
    for _ in range(400):
        checks, rest = np.split(rng.permutation(3000), [60])
        ends = count_interval(called[rest], np.ones(len(rest)), called[checks], has[checks])
        low, high = (has[checks].sum() + np.clip(ends, 0, len(rest))) / 3000
        held.append(low <= has.mean() <= high)
        widths.append((high - low) / np.ptp(interval(has[checks].sum(), 60)))
    assert np.mean(held) >= 0.93 and np.mean(widths) < (0.7 if recall > 0.8 else 0.95)


def test_the_check_rows_correct_what_counting_would_say(new_project, answer):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {"x": rng.normal(size=2000).round(3), "town": np.array(["north", "south"])[np.arange(2000) % 2]}
    )
    truth = np.where(rng.random(2000) < np.where(frame["town"] == "north", 0.35, 0.05), "angry", "calm")
    project = new_project(
        frame, classes=["angry", "calm"], model="logistic", strategy="random", columns={"town": "ignored"}
    )
    assert project.shares().loc["angry"].fillna(-1).tolist() == [-1, 0, 1]
    answer(project, truth, 50)
    project.ask_only_checks(True)
    answer(project, truth, 200)
    found, real = project.shares(), np.mean(truth == "angry")
    assert counted_shares(report_of(project))["angry"] < found.loc["angry", "low"] < real < found.loc["angry", "high"]
    assert found["value"].sum() == pytest.approx(1)
    towns = project.shares("town").xs("angry", level="class")
    assert towns.loc["south", "high"] < 0.2 < towns.loc["north", "low"]
    with pytest.raises(InputError, match="at most 30"):
        project.shares("x")
    project.set_labels(dict(enumerate(truth)))
    assert project.shares().loc["angry"].tolist() == [real] * 3


def noisy_table(rows=1500):
    rng = np.random.default_rng(2)
    x = rng.normal(size=rows).round(4)
    return pd.DataFrame({"x": x, "z": rng.normal(size=rows).round(4)}), np.where(
        x + rng.normal(size=rows) > 1, "yes", "no"
    )


def holds(project, truth):
    found = project.shares().loc["yes"]
    return found["low"] <= np.mean(truth == "yes") <= found["high"]


def test_many_copies_of_one_row_are_counted_and_not_corrected(new_project, answer):
    frame, truth = noisy_table()
    frame = frame.assign(z=[f"a comment about number {row} here" for row in range(1500)])
    frame.loc[:699], truth[:700] = (0.0, "no comment at all"), "no"
    project = new_project(frame, classes=["yes", "no"], model="logistic", strategy="random", check_every=2)
    answer(project, truth, 200)
    assert holds(project, truth) and np.ptp(project.shares().loc["yes"]) < 0.11


def test_accepted_guesses_are_corrected_as_the_model_now_sees_them(new_project, answer):
    frame, truth = noisy_table()
    project = new_project(frame, classes=["yes", "no"], model="logistic", strategy="random", check_every=2)
    answer(project, truth, 200)
    before = project.shares()
    project.set_labels({row: "no" for row in range(900) if row not in project.labels}, accepted=True)
    assert project.shares().equals(before) and holds(project, truth)


def test_imported_labels_do_not_speak_for_rows_that_came_blank(new_project, tmp_path):
    frame, truth = noisy_table(1000)
    truth[850:] = "yes"
    project = new_project(
        frame.assign(wave=np.arange(1000) // 850, y=np.where(frame.index < 850, truth, "")), label_column="y"
    )
    assert project.accuracy() is None and holds(project, truth)
    project.export_report(tmp_path / "report.html", by="wave")
    assert "(150 rows)</td><td>yes</td><td>(0.0% to 100.0%)" in (tmp_path / "report.html").read_text(encoding="utf-8")
