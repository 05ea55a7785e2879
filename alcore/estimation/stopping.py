"""Tests whether the share of rows with the right class has reached a target.

The tests count check rows, and do not rely on the model's confidence.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, betainc

from alcore.estimation.accuracy import Z
from alcore.estimation.grades import Grades

# Nothing is judged on fewer check rows.
FIRST_LOOK = 10
# Armitage's repeated significance test. Testing at this level after each of up to 1,000 check rows keeps the overall
# chance of a false "reached" under 5%.
LOOK_LEVEL = 0.004
BASELINE_LEVEL = 0.025
FUTURES, STOPS = 100, 30


def passes(right: ArrayLike, checks: ArrayLike, needed: ArrayLike, unknown: ArrayLike) -> NDArray[np.bool_]:
    """Whether `right` of so many `checks` show that at least `needed` of the `unknown` rows are right.

    >>> passes([52, 53], [52, 53], 0.9e6, 1e6).tolist()
    [False, True]
    """
    right, checks, needed, unknown = (np.asarray(one, dtype=float) for one in (right, checks, needed, unknown))
    # Allow for sampling variance when few rows are unknown, by reducing the effective number of check rows.
    worth = unknown / (unknown + checks)
    share = np.clip(needed / np.maximum(unknown, 1e-9), 0, 1)
    chance = betainc(np.maximum(right * worth, 1e-9), (checks - right) * worth + 1, share)
    return (needed <= 1e-6) | (chance <= LOOK_LEVEL)


def reached(grades: Grades, target: float) -> bool:
    return len(grades.truth) >= FIRST_LOOK and meets(grades, target) and beats_baseline(grades)


def meets(grades: Grades, target: float) -> bool:
    """Whether the test passes, with skipped check rows counted as wrong, and the interval shown agrees."""
    checks, needed = len(grades.truth) + grades.skipped.sum(), target * grades.rows - grades.sure
    # The check rows also represent the rows picked by hand since, so assume the worst: those were the right ones.
    needed, unknown = needed + grades.picked + grades.unvouched, grades.unknown + grades.picked
    return bool(passes(grades.right.sum(), checks, needed, unknown)) and grades.export.low >= target


def beats_baseline(grades: Grades) -> bool:
    """A sign test against always guessing one class, whichever that is."""
    right, truth = grades.right, np.unique(grades.truth, return_inverse=True)[1]
    wins = right.sum() - np.bincount(truth[right], minlength=truth.max() + 1)
    losses = np.bincount(truth[~right], minlength=truth.max() + 1)
    return bool((bdtr(losses, wins + losses, 0.5) <= BASELINE_LEVEL).all())


def checks_to_beat_baseline(grades: Grades) -> int | None:
    """About how many more check rows would show that the model beats the commonest class. None if it seems not to."""
    values, counts = np.unique(grades.holdout_guesses, return_counts=True)
    commonest = values[counts.argmax()]
    differing = float((grades.holdout_guesses != commonest).mean())
    differs = grades.guesses != commonest
    wins, losses = int((differs & grades.right).sum()), int((differs & (grades.truth == commonest)).sum())
    if not differing or losses > wins:
        return None
    needed = next(
        count for count in range(wins + 1, wins + losses + 1000) if bdtr(losses, count + losses, 0.5) <= BASELINE_LEVEL
    )
    return int(np.ceil((needed - wins) / differing))


def checks_to_settle(grades: Grades, target: float, left: int) -> tuple[int | None, int | None]:
    """The lower and upper quartile of how many more check rows would show that the target is met or missed.

    It simulates possible futures. A quartile is None if it is more than the check rows that are `left`.
    """
    if not left:
        return None, None
    rng, checks, start = np.random.default_rng(0), len(grades.truth), grades.on_random_rows.value
    more = np.unique(np.geomspace(1, left, STOPS).round().astype(int))
    probabilities = rng.beta(start * (checks + 2), (1 - start) * (checks + 2), (FUTURES, 1))
    gained = rng.binomial(np.diff(more, prepend=0), probabilities).cumsum(axis=1)
    needed, unknown = target * grades.rows - grades.sure - more, np.maximum(grades.unknown - more, 0)
    met = passes(grades.right.sum() + gained, checks + grades.skipped.sum() + more, needed, unknown)
    # The interval's high end follows the new rows, and narrows with the square root of their number.
    now, part = grades.accuracy, more / (checks + more + 2)
    value = now.value + part * (gained / more - start)
    spread = Z * np.sqrt(np.clip(value * (1 - value), 0, None) * (1 / (checks + more + 2) + 1 / np.maximum(unknown, 1)))
    settled = (met | ((value + spread) * unknown < needed)).cumsum(axis=1).astype(bool).mean(axis=0)
    few, many = (int(more[(settled >= share).argmax()]) if settled[-1] >= share else None for share in (0.25, 0.75))
    return few, many
