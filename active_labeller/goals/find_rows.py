"""The goal of finding the rows of one class."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from active_labeller.goals.base import Advice, Goal, Headline, Tally
from active_labeller.storage.state import ProjectState
from alcore.estimation.recall import LEAST_ODDS, MOST_ODDS
from alcore.estimation.search import Recall, Search

USUAL_RECALL = 0.95
# So many rows without a find are a dry run.
DRY_RUN = 50
METHOD = (
    "a biased-urn form of the test of Callaghan and Müller-Hansen (2020), calibrated by simulation, which assumes that "
    f"an unread wanted row is at least {LEAST_ODDS} times as likely to be read next as any other "
    f"(up to {MOST_ODDS} times, where the ranking has done well)"
)


class FindRows(Goal):
    """Any row may be asked, and the work is done when a bound on recall says that few can be left."""

    title, strategy, needs_class = "Find the rows of one class", "likeliest", True
    measure, measure_help = "recall", "The share of all the wanted rows that you need to find."
    usual_target = USUAL_RECALL

    @classmethod
    def menu(cls, state: ProjectState) -> dict[str, str | None]:
        return {} if state.label_type.several else {_menu_title(name): name for name in state.classes.values()}

    @property
    def menu_title(self) -> str:
        return _menu_title(self.wanted)

    @property
    def wanted(self) -> str:
        assert self.state.wanted is not None
        return self.state.names[self.state.wanted]

    @cached_property
    def search(self) -> Search:
        state, wanted = self.state, self.state.wanted
        waved = sum(state.labels[row] != wanted for row in state.bulk)
        given = [label for row, label in state.labels.items() if row not in state.bulk]
        draws = np.array([state.labels[row] == wanted for row, sought in state.draws.items() if sought == wanted], bool)
        return Search(
            self.moment.rows, np.array(given) == wanted, draws, len(state.skipped), waved, len(state.bulk) - waved
        )

    @property
    def recall(self) -> Recall | None:
        return self.search.recall(self.state.choices.target)

    @property
    def tally(self) -> Tally:
        waiting = "" if self.search.found else "Appears when you have found the first."
        return Tally("Rows found", self.search.read, "rows read", waiting, self.moment.rows)

    def methods(self) -> Iterator[str]:
        if self.advice.statement:
            yield self.advice.statement
            return
        search = self.search
        yield f"We looked for “{self.wanted}” rows, and found {search.found:,} among {len(search.read):,} read."
        yield "The search had not been shown to reach a target recall."

    @property
    def headline(self) -> Headline:
        search = self.search
        swept = f". Another {search.swept:,} got that label in bulk" * bool(search.swept)
        if not search.found:
            return Headline("0", f"found in {_rows(len(search.read))} read{swept}")
        recall = (
            "No other is left"
            if search.low == 1 and not search.unread and not search.waved
            else (f"Recall is at least {_percent(search.low)} (95% sure)")
        )
        return Headline(f"{search.found:,}", f"found, {search.since_last:,} read since the last. {recall}{swept}")

    @cached_property
    def advice(self) -> Advice:
        search, target = self.search, self.state.choices.target
        if not search.found:
            reason = f"You have read no “{self.wanted}” row yet, so nothing can be said of how many are left."
            return Advice("too early", "too early", reason)
        if target is not None and search.low >= target:
            return Advice(
                "reached", "target reached", "You can stop, and quote this:", statement(search, self.wanted, target)
            )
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


def _menu_title(name: str) -> str:
    return f"Find the “{name}” rows"


def statement(search: Search, name: str, target: float) -> str:
    """What was done and how it is known, fit to be quoted."""
    done = f"We read {len(search.read):,} of {_rows(search.rows)} and found {search.found:,} that are “{name}”"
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
