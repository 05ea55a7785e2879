"""The shipped weights were trained on these inputs in this order. Whoever changes one has to train them again."""

from itertools import combinations

import numpy as np
import pytest

from alcore.arrays import softmax
from alcore.strategies.dqn_inputs import ROW_FEATURES, SITUATION, observe

# Other processors round differently.
TOLERANCE = 0.01
ROWS = [1, 9, 30]
EXPECTED_FEATURES = {
    "gap between its two likeliest classes": [0.034, 0.107, 0.46],
    "how much commoner the likeliest is than the runner-up among the labels": [-0.6, 1.05, -0.6],
    "the same among the predictions": [0.45, 0.943, 0.45],
    "mean similarity to the labelled rows": [-0.612, 0.353, -0.354],
    "similarity to the nearest labelled row": [0.836, 0.961, 0.183],
    "distance from the table's centre": [0.89, -0.104, 0.717],
    "how little the labels say about its direction": [-0.311, -0.991, -0.894],
    "how much its label would say about the other uncertain rows": [-0.534, -0.738, -0.903],
    "gap between its two likeliest classes, unscaled": [-0.911, -0.736, 0.145],
    "chance that the guess is wrong": [0.506, 0.552, -0.086],
    "place in the order of doubt": [-1.153, -0.301, 0.319],
    "labels that its two likeliest classes have": [-0.265, -0.024, -0.265],
    "share of the table that is guessed to be one of the two": [-0.341, 0.342, -0.341],
    "the nearby labels' vote between the two": [1.953, 1.934, 1.74],
    "the nearby guesses' vote between the two": [0.568, 0.995, 1.096],
    "doubt about the nearby rows": [0.895, 0.628, 0.238],
    "distance to the nearest label": [-0.883, -0.916, -0.024],
    "how many rows lie near it": [-1.482, -0.091, -1.377],
    "doubtful rows that are nearer to it than to any label": [-0.531, -0.471, -0.46],
    "a kernel's variance at it": [-0.364, -0.759, 0.189],
    "variance that its label would take from the doubtful rows": [0.408, 0.602, -0.249],
    "guesses that would change if the guess is right": [0.426, -0.144, 0.531],
    "guesses that would change if it is wrong": [-0.563, 0.141, -0.233],
    "expected rise in the other guesses' confidence": [0.8, 0.638, -0.161],
    "share of the table's doubt that its label would cover": [-0.746, -0.567, -0.454],
}
EXPECTED_SITUATION = {
    "labels": 0.511,
    "mean gap": -0.058,
    "fit to the labels": -0.949,
    "features": -1.386,
    "candidates": 0.221,
    "classes": 0.405,
    "how small the pool is": 0.875,
    "labels that their neighbours contradict": -0.750,
    "commonest guess": -0.036,
    "whether the model is a built-in linear one": -1,
}


@pytest.fixture(scope="module")
def seen(view_of):
    """The model is fixed, so that nothing here depends on a solver."""
    features = np.sin(np.arange(1, 160 * 4 + 1) ** 2).reshape(160, 4)
    labels = (features[:20, :3] + 0.6 * features[20:40, :3]).argmax(axis=1)
    return observe(view_of(features, labels, lambda rows: softmax(2 * rows[:, :3] + [0.6, 0, -0.4])))


def test_each_row_feature_has_its_place_and_its_values(seen):
    assert list(ROW_FEATURES) == list(EXPECTED_FEATURES)
    for name, values in zip(ROW_FEATURES, seen.actions[ROWS].T, strict=True):
        assert values == pytest.approx(EXPECTED_FEATURES[name], abs=TOLERANCE), name


def test_each_part_of_the_situation_has_its_place_and_its_value(seen):
    assert list(SITUATION) == list(EXPECTED_SITUATION)
    assert dict(zip(SITUATION, seen.situation, strict=True)) == pytest.approx(EXPECTED_SITUATION, abs=TOLERANCE)


def test_logistic_regression_counts_as_linear(view_of):
    assert observe(view_of(np.arange(50), [0, 1, 0, 1])).situation[-1] == 1


@pytest.mark.parametrize("expected", [EXPECTED_FEATURES, EXPECTED_SITUATION], ids=["features", "situation"])
def test_no_two_inputs_are_so_alike_here_that_a_swap_would_pass(expected):
    for one, other in combinations(expected, 2):
        assert np.abs(np.subtract(expected[one], expected[other])).max() > 2 * TOLERANCE, (one, other)


def test_a_copy_of_a_labelled_row_covers_no_doubt_even_where_most_rows_are_copies(view_of):
    distinct = np.random.default_rng(0).normal(size=(12, 7)) * 3 + 1
    kinds = np.r_[np.tile(np.arange(10), 7), 10, 11]
    view = view_of(distinct[kinds], np.arange(10) % 2)
    seen = observe(view)
    copies = kinds[view.candidates[seen.places]] < 10
    assert seen.actions[copies, -1].max() < -2.9
    assert seen.actions[~copies, -1].min() > -1
