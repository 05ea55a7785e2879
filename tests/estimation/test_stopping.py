"""A check row may have been skipped for being hard, so it counts against stopping."""

from dataclasses import replace

import numpy as np

from alcore.estimation.grades import Grades
from alcore.estimation.stopping import checks_to_settle, meets, reached


def grades(right, skipped):
    """The model is right on every check row that was answered, and the next ones were skipped."""
    place = np.arange(400)
    guesses, confidence, answered = place % 2, np.full(400, 0.99), place < right
    truth = np.where(answered, guesses, -1)
    was_skipped = ~answered & (place < right + skipped)
    return Grades(100_000, right, [0, 1], truth, guesses, confidence, ~answered, was_skipped, guesses, confidence)


def ignoring_skips(found):
    return replace(found, skipped=np.zeros_like(found.skipped))


def test_skipped_rows_count_as_wrong_in_the_test_of_the_target():
    found = grades(right=60, skipped=1)
    # The interval on screen would allow it, so only the count of check rows can refuse.
    assert found.export.low >= 0.9
    assert not meets(found, 0.9) and not reached(found, 0.9)
    assert reached(ignoring_skips(found), 0.9)


def test_skipped_rows_lower_the_low_end_of_the_interval_and_not_the_estimate():
    found = grades(right=60, skipped=10)
    assert found.export.low < ignoring_skips(found).export.low - 0.05
    assert found.export.value == ignoring_skips(found).export.value


def test_skipped_rows_add_to_the_check_rows_still_needed():
    found = grades(right=40, skipped=5)
    assert checks_to_settle(found, 0.9, 1000)[0] > 3 * checks_to_settle(ignoring_skips(found), 0.9, 1000)[0]
