import numpy as np
import pytest

from alcore.arrays import softmax
from alcore.estimation.label_quality import judge_labels
from alcore.models import make_estimator
from alcore.models.label_noise import label_quality


def noisy(similar, rate=0.1, rows=3000):
    """Probabilities of a model that is itself wrong on about a seventh of the rows, and labels with slips."""
    rng, truth = np.random.default_rng(0), np.arange(rows) % 6
    probabilities = softmax(2 * (rng.normal(size=(rows, 6)) + 2.5 * np.eye(6)[truth]))
    slips = (truth + (1 if similar else rng.integers(1, 6, rows))) % 6
    given = np.where(rng.random(rows) < rate, slips, truth)
    return probabilities, given, given != truth


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.2])
def test_it_counts_the_slips_and_not_the_models_mistakes(rate):
    probabilities, given, wrong = noisy(False, rate)
    assert (probabilities.argmax(axis=1) != given).mean() > rate + 0.08
    assert (1 - label_quality(probabilities, given)).mean() == pytest.approx(wrong.mean(), abs=0.02)


def test_slips_between_certain_classes_are_found_better_than_by_probability_alone():
    probabilities, given, wrong = noisy(True)
    plain, ours = probabilities[np.arange(len(given)), given], label_quality(probabilities, given)
    found = [wrong[np.argsort(quality)[: wrong.sum()]].mean() for quality in (plain, ours)]
    assert found[1] > found[0] + 0.05


def test_a_copy_does_not_vouch_for_its_twin():
    points = np.repeat(np.arange(40, dtype=np.float32), 3)[:, None]
    labels, rows = ((points[:, 0] >= 20) ^ (points[:, 0] == 5)).astype(int), np.arange(120)
    judged = judge_labels(points, make_estimator("forest"), rows, labels, rows // 3, 0)
    assert set(judged.rows[:3]) == {15, 16, 17} and not judged.suggestion[:3].any()
