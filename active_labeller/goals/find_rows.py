"""The goal of finding the rows of one class."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from active_labeller.goals.base import Advice, Evidence, Headline
from active_labeller.goals.sort_rows import SortRows
from alcore.arrays import Ints
from alcore.estimation.recall import LEAST_ODDS, MOST_ODDS
from alcore.estimation.search import Search

USUAL_RECALL = 0.95
# So many rows without a find are a dry run.
DRY_RUN = 50
METHOD = (
    "a biased-urn form of the test of Callaghan and Müller-Hansen (2020), calibrated by simulation, which assumes that "
    f"an unread wanted row is at least {LEAST_ODDS} times as likely to be read next as any other "
    f"(up to {MOST_ODDS} times, where the ranking has done well)"
)


class FindRows:
    """Any row may be asked, and the work is done when a bound on recall says that few can be left."""

    title, measure, strategy, checks, audits = "Find the rows of one class", "recall", "likeliest", False, False

    def holdout(self, rows: Ints, every: int, rng: np.random.Generator) -> Ints:
        """None is withheld. Those that stay unread are still a random sample, should the goal change to sorting."""
        return SortRows().holdout(rows, every, rng)

    def candidates(self, rows: int, holdout: Collection[int], done: Collection[int]) -> NDArray[np.bool_]:
        return SortRows().candidates(rows, (), done)

    def check_due(self, answers: int, every: int) -> bool:
        return False

    def headline(self, evidence: Evidence) -> Headline:
        search = evidence.search
        assert search is not None
        swept = f". Another {search.swept:,} got that label in bulk" * bool(search.swept)
        if not search.found:
            return Headline("0", f"found in {_rows(len(search.read))} read{swept}")
        recall = (
            "No other is left"
            if search.low == 1 and not search.unread and not search.waved
            else (f"Recall is at least {_percent(search.low)} (95% sure)")
        )
        return Headline(f"{search.found:,}", f"found, {search.since_last:,} read since the last. {recall}{swept}")

    def advice(self, evidence: Evidence) -> Advice:
        search, target = evidence.search, evidence.target
        assert search is not None
        if not search.found:
            reason = f"You have read no “{search.name}” row yet, so nothing can be said of how many are left."
            return Advice("too early", "too early", reason)
        if target is not None and search.low >= target:
            return Advice("reached", "target reached", "You can stop, and quote this:", statement(search, target))
        outlook = _outlook(search, target)
        if not search.unread:
            return Advice("levelled off", "no rows left", f"No row is left to ask. {outlook}")
        if not len(search.draws):
            reason = "The bound on recall rests on rows asked likeliest first or at random, and there are none yet."
            return Advice("too early", "too early", f"{reason} {outlook}")
        if search.since_last >= DRY_RUN:
            reason = f"None of the last {_rows(search.since_last)} was wanted, but more may be left."
            return Advice("levelled off", "drying up", f"{reason} {outlook}")
        recent = search.read[-DRY_RUN:]
        reason = f"You wanted {recent.sum()} of the last {_rows(len(recent))}."
        return Advice("still improving", "still finding", f"{reason} {outlook}")


def statement(search: Search, target: float) -> str:
    """What was done and how it is known, fit to be quoted."""
    done = f"We read {len(search.read):,} of {_rows(search.rows)} and found {search.found:,} that are “{search.name}”"
    if search.swept:
        done += f" (not counting {search.swept:,} that we labelled so in bulk)"
    if search.low == 1 and not search.unread and not search.waved:
        return f"{done}."
    skipped = f" {_rows(search.skipped).capitalize()} that we skipped counted as missed." if search.skipped else ""
    if search.waved:
        skipped += f" {_rows(search.waved).capitalize()} that we ruled out in bulk counted as unread."
    return (f"{done}, with none in the last {search.since_last:,}. " if search.since_last else f"{done}. ") + (
        f"With 95% confidence, recall is at least {_percent(search.low)} (the target was {100 * target:g}%), "
        f"by {METHOD}.{skipped}"
    )


def _outlook(search: Search, target: float | None) -> str:
    skipped = f"Skipped rows ({search.skipped:,}) count as missed until you label them in Review."
    waved = f"Rows ruled out in bulk ({search.waved:,}) count as unread, and are not asked."
    aside = " ".join([skipped] * bool(search.skipped) + [waved] * bool(search.waved))
    if target is None:
        return "Set a target to be told when you can stop." if search.unread else aside
    if (more := search.rows_to_reach(target)) is None:
        return f"The target cannot be reached with what is found so far. {aside}"
    return f"If no other turns up, {more:,} more, asked likeliest first, will reach the target. {aside}".strip()


def _percent(low: float) -> str:
    """A lower bound is rounded down."""
    return f"{math.floor(1000 * low + 1e-9) / 10:g}%" if low < 0.01 or low > 0.9 else f"{math.floor(100 * low + 1e-9)}%"


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
