"""The goal of giving every row its class."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Ints
from alcore.goals import estimates
from alcore.goals.base import Advice, Evidence, Headline

MAX_HOLDOUT = 1000
# As in the DQN paper.
GOOD_ENOUGH = 0.98
REASONS = {
    "reached": "The whole interval is above your target, so you can stop and export.",
    "still improving": "The model's predictions are changing as you label.",
    "levelled off": "Recent labels changed little. Try another model, or review doubtful labels.",
}


class SortRows:
    """Random rows that the model never learns from measure it, and the work is done when they say so."""

    title, measure, strategy, checks = "Sort every row", "accuracy", "uncertainty", True

    def holdout(self, rows: Ints, every: int, rng: np.random.Generator) -> Ints:
        return rng.permutation(rows)[: min(len(rows) // every, MAX_HOLDOUT) if every else 0]

    def candidates(self, rows: int, holdout: Collection[int], done: Collection[int]) -> NDArray[np.bool_]:
        still_open = np.ones(rows, dtype=bool)
        still_open[[*holdout, *done]] = False
        return still_open

    def check_due(self, answers: int, every: int) -> bool:
        return bool(every) and (answers + 1) % every == 0

    def headline(self, evidence: Evidence) -> Headline:
        if (found := evidence.accuracy) is None:
            return Headline("–", "accuracy is not known yet")
        rows = f"{found.rows:,} {evidence.measured_on}{'s' * (found.rows != 1)}"
        return Headline(f"{found.value:.0%}", f"right, likely {found.low:.0%} to {found.high:.0%}, on {rows}")

    def advice(self, evidence: Evidence) -> Advice | None:
        accuracy, curve, target = evidence.accuracy, evidence.curve, evidence.target
        if accuracy is None or curve.empty:
            return None
        levelled = estimates.has_levelled_off(evidence.holdout_predictions, curve["value"].to_numpy(), accuracy.rows)
        state, needed = estimates.advise(accuracy, target, levelled, evidence.check_rows_left)
        if state == "reached":
            return Advice(state, "target reached", REASONS[state])
        if target is None:
            outlook = "Set a target to be told when you can stop."
        elif needed is None:
            outlook = "Too few check rows are left to tell whether the target is met."
        elif needed == 0:
            outlook = "The model is clearly below the target."
        else:
            outlook = f"About {needed:,} more check row{'s' * (needed != 1)} would settle whether the target is met."
        return Advice(state, state, f"{REASONS[state]} {outlook}")

    def good_enough(self, best: float) -> float:
        return GOOD_ENOUGH * best
