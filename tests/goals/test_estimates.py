import numpy as np
import pytest
from scipy.stats import binom, binomtest
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score

from alcore.goals.estimates import advise, has_levelled_off, interval, kappa, measure
from alcore.project.project import report_of


@pytest.mark.parametrize("rows", [1, 5, 20, 100])
def test_the_interval_covers_any_accuracy(rows):
    right = np.arange(rows + 1)
    low, high = interval(right, rows)
    assert (low[1], high[1]) == pytest.approx(tuple(binomtest(1, rows).proportion_ci()))
    for truth in np.linspace(0.01, 0.99, 50):
        assert binom.pmf(right, rows, truth)[(low <= truth) & (truth <= high)].sum() >= 0.95


def test_advice():
    perfect = measure(np.zeros(20), np.zeros(20))
    assert advise(perfect, 0.8, False, 100) == ("reached", 0)
    # 0.025 ** (1 / n) first passes 0.9 at n = 36.
    assert advise(perfect, 0.9, False, 100) == ("still improving", 16)
    assert advise(perfect, 0.9, True, 10) == ("levelled off", None)
    assert advise(measure(np.zeros(20), np.arange(20) % 2), 0.9, False, 100) == ("still improving", 0)


def test_levelling_off():
    rng, rising = np.random.default_rng(0), np.linspace(0.5, 0.9, 70)
    changing, steady = rng.integers(2, size=(70, 200)), np.tile(rng.integers(2, size=200), (70, 1))
    assert kappa(changing[0], changing[1]) == pytest.approx(cohen_kappa_score(changing[0], changing[1]))
    assert has_levelled_off(steady, rising, 5)
    assert has_levelled_off(changing, np.full(70, 0.75), 30)
    assert not has_levelled_off(changing, rising, 30)
    assert not has_levelled_off(changing, np.full(70, 0.75), 5)
    assert not has_levelled_off(0 * steady, np.full(70, 0.75), 30)


def test_asking_only_checks_settles_the_target(clouds, new_project, answer):
    table, truth = clouds(400, classes=3)
    project = new_project(table, classes=["c0", "c1", "c2", "never"], model="logistic")
    answer(project, truth, 30)
    project.set_target(0.7)
    assert report_of(project).advice.state == "still improving"
    taught = report_of(project).state.training_rows
    project.ask_only_checks(True)
    answer(project, truth, 60)
    report = report_of(project)
    assert (report.advice.state, report.state.training_rows, report.accuracy.rows) == ("reached", taught, 66)
    by_class = report.class_report
    assert by_class["precision"][:3].tolist() == pytest.approx(precision_score(*report.graded, average=None))
    assert by_class["recall"][:3].tolist() == pytest.approx(recall_score(*report.graded, average=None))
    assert report.mistakes["rows"].sum() == round(66 * (1 - report.accuracy.value)) > 0
    assert by_class["too_rare"].tolist() == [False, False, False, True]
