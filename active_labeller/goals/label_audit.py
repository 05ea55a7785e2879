"""The goal of finding the wrong labels among those already given."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Evidence, Headline
from active_labeller.goals.checking import DRY_RUN
from active_labeller.goals.sort_rows import SortRows
from alcore.arrays import Ints

WEAK = 0.6


class LabelAudit:
    """The labels that a model doubts are shown, the most doubtful first, until few of them turn out wrong."""

    title, measure, strategy, checks, audits = "Check my labels", "corrections", "uncertainty", False, True

    def holdout(self, rows: Ints, every: int, rng: np.random.Generator) -> Ints:
        return SortRows().holdout(rows, every, rng)

    def candidates(self, rows: int, holdout: Collection[int], done: Collection[int]) -> NDArray[np.bool_]:
        return np.zeros(rows, dtype=bool)

    def check_due(self, answers: int, every: int) -> bool:
        return False

    def headline(self, evidence: Evidence) -> Headline:
        checking = evidence.checking
        assert checking is not None
        if (found := checking.accuracy) is None:
            return Headline("–", "there are too few labels to check one against the others")
        corrected, count = int(checking.changed.sum()), checking.look_wrong
        more = " more" * bool(corrected)
        look = f"About {count:,}{more} look{'s' * (count == 1)} wrong" if count else f"Hardly any{more} look wrong"
        done = f" You have corrected {corrected:,}." * bool(corrected)
        share = min(found.value, 0.99) if found.value < 1 else 1
        detail = (
            f"cross-validated accuracy, on {found.rows:,} labels as they stood when this check began.{done} {look}."
        )
        if found.value < WEAK and count:
            detail += " With so weak a model, many of those may be its own mistakes."
        return Headline(f"{share:.0%}", detail)

    def advice(self, evidence: Evidence) -> Advice:
        checking = evidence.checking
        assert checking is not None
        if checking.accuracy is None:
            return Advice("too early", "too early", "Label several rows of two classes or more, then check again.")
        unseen = "A wrong label that the model agrees with is not found this way."
        if not checking.left and checking.skipped:
            reason = f"You skipped {checking.skipped:,} of the doubtful labels. Review lists them."
            return Advice("levelled off", "some skipped", reason)
        if not checking.left:
            return Advice("reached", "all checked", f"No label that the model disagrees with is left. {unseen}")
        seen = min(len(checking.finds), DRY_RUN)
        left = f"The model disagrees with {checking.left:,} that you have not seen"
        if not seen:
            return Advice("too early", "not started", f"{left}. The most doubtful come first.")
        recent = f"You corrected {checking.recent_finds} of the last {seen}."
        if checking.dried_up:
            reason = f"{recent} {left}, but it doubts those less, so you can stop. {unseen}"
            return Advice("levelled off", "dried up", reason)
        if not checking.recent_finds:
            return Advice("too early", "too early", f"{recent} {left}.")
        return Advice("still improving", "still finding", f"{recent} {left}.")
