import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binom, binomtest

from active_labeller.goals.trend import trend
from alcore.estimation.accuracy import calibrated, interval
from alcore.estimation.grades import Grades
from alcore.estimation.stopping import FIRST_LOOK, beats_baseline, checks_to_settle, passes, reached


def graded(checks, wrong=0, *, rows=100_000, labelled=200, skipped=0, confidence=0.9, guesses=None):
    """Two even classes, unless the `guesses` say otherwise. The first check rows are the wrong ones."""
    place = np.arange(1000)
    guesses = place % 2 if guesses is None else guesses
    truth = np.where(place < checks, np.where(place < wrong, 1 - guesses, guesses), -1)
    sure, unanswered = np.full(1000, confidence), place >= 1000 - skipped
    return Grades(rows, labelled, [0, 1], truth, guesses, sure, truth < 0, unanswered, guesses, sure)


@pytest.mark.parametrize("rows", [1, 5, 20, 100])
def test_the_exact_interval_covers_any_accuracy(rows):
    right = np.arange(rows + 1)
    low, high = interval(right, rows)
    assert (low[1], high[1]) == pytest.approx(tuple(binomtest(1, rows).proportion_ci()))
    for truth in np.linspace(0.01, 0.99, 50):
        assert binom.pmf(right, rows, truth)[(low <= truth) & (truth <= high)].sum() >= 0.95


def test_confidence_narrows_the_interval():
    rng, held, widths = np.random.default_rng(0), [], []
    for _ in range(40):
        confidence = rng.uniform(0.5, 1, 1000)
        right = rng.random(1000) < expit(rng.normal(0, 0.7) + logit(confidence))
        found = calibrated(right[:20], confidence[:20], confidence[20:], 980)
        held.append(found.low <= right[20:].mean() <= found.high)
        widths.append([found.high - found.low, np.diff(interval(right[:20].sum(), 20))[0]])
    ours, exact = np.mean(widths, axis=0)
    assert np.mean(held) >= 0.9 and ours < 0.82 * exact


@pytest.mark.parametrize(("confidence", "accuracy"), [(1.0, 0.3), (0.03, 0.8), (0.5, 0.99)])
def test_check_rows_overrule_a_confidence_that_is_far_off(confidence, accuracy):
    for checks, error in ((20, 0.12), (400, 0.01)):
        right = np.arange(checks) < accuracy * checks
        found = calibrated(right, np.full(checks, confidence), np.full(500, confidence), 10**6)
        assert found.low < accuracy < found.high and found.value == pytest.approx(accuracy, abs=error)


@pytest.mark.parametrize("target", [0.5, 0.7, 0.9, 0.97])
def test_looking_after_every_check_row_errs_in_under_5_percent(target):
    """Exactly, for a truth at the target: `going` is the chance of each count of right rows, with no stop so far."""
    going = np.ones(1)
    for checks in range(1, 1001):
        going = np.convolve(going, [1 - target, target])
        if checks >= FIRST_LOOK:
            going[passes(np.arange(checks + 1), checks, target * 1e9, 1e9)] = 0
    assert 0.015 < 1 - going.sum() < 0.05


def test_what_reaching_a_target_takes():
    assert reached(graded(60), 0.9)
    assert graded(40).export.low > 0.9 and not reached(graded(40), 0.9)
    assert reached(graded(40, rows=2000, labelled=1000), 0.9)
    assert not reached(graded(60, skipped=3), 0.9)
    assert graded(60, skipped=3).export.low < graded(60).export.low - 0.03


def test_guessing_the_commonest_class_is_never_enough():
    lazy = graded(400, 12, guesses=np.zeros(1000, dtype=int))
    assert lazy.export.low > 0.9 and lazy.baseline == pytest.approx(lazy.export.value)
    assert not beats_baseline(lazy) and not reached(lazy, 0.9)
    assert graded(400, 12).baseline == pytest.approx(0.5, abs=0.01)


def test_an_estimate_at_the_target_can_still_be_settled():
    few, _ = checks_to_settle(graded(20, 2), 0.9, 580)
    assert 20 < few < 580
    few, many = checks_to_settle(graded(20, 1), 0.8, 580)
    assert few < 60 < many
    assert checks_to_settle(graded(400, 40), 0.9, 5) == (None, None)


def test_each_trend_rests_on_what_it_says():
    rng, grades = np.random.default_rng(0), graded(200)

    def models(errors):
        return grades.holdout_guesses ^ (rng.random((len(errors), 1000)) < np.array(errors)[:, None])

    assert trend(grades, models(np.linspace(0.4, 0.1, 28)))[0] == "still improving"
    assert trend(grades, models(np.linspace(0.4, 0.1, 15)))[0] == "too early"
    assert trend(grades, models(np.linspace(0.1, 0.2, 28)))[0] == "too early"
    state, reason = trend(grades, models(np.linspace(0.1, 0.2, 70)))
    assert state == "levelled off" and "no more of them right" in reason
    state, reason = trend(grades, models([0] * 28))
    assert state == "levelled off" and "almost none" in reason
    assert "the same class" in trend(grades, 0 * models([0] * 28))[1]
    # With thousands of labels, a model is seldom refitted, and identical ones say nothing.
    assert trend(graded(200, labelled=5000), models([0] * 28))[0] == "too early"


def test_the_curve_follows_earlier_models_and_ends_at_the_headline():
    grades = graded(400, 40)
    # Before the last model, one that had another 30% of the rows wrong.
    earlier = grades.holdout_guesses ^ (np.arange(1000) % 10 >= 7) & (np.arange(1000) >= 40)
    curve = pd.DataFrame(grades.curve([10, 150], np.array([earlier, grades.holdout_guesses])))
    assert curve["low"][0] < 0.62 < curve["high"][0] < 0.7
    assert curve.iloc[-1].tolist() == [200, grades.export.value, grades.export.low, grades.export.high]
