"""The goal of finding the rows of one class."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from active_labeller.goals.base import Advice, Goal, Headline, Tally
from active_labeller.storage.provenance import Provenance, Selection
from active_labeller.storage.state import ProjectState
from active_labeller.wording import counted
from alcore.arrays import Floats, Ints
from alcore.estimation.recall import LEAST_ODDS, MOST_ODDS, expected_hits
from alcore.estimation.search import Recall, Search

USUAL_RECALL = 0.95
# After this many rows without a find, the advice says that finds have become rare.
DRY_RUN = 50
# A bound on recall below this says only that little has been read, and would be mistaken for an estimate.
TELLING_BOUND = 0.5
WHY_SO_LONG = (
    " Being sure that few are left takes much more reading than finding does, because only a long run with no find "
    "can show it. You may stop sooner, but without that guarantee."
)
METHOD = (
    "a biased-urn form of the test of Callaghan and Müller-Hansen (2020), calibrated by simulation, which assumes that "
    f"an unread wanted row is at least {LEAST_ODDS} times as likely to be read next as any other "
    f"(up to {MOST_ODDS} times, where the ranking has done well)"
)


class FindRows(Goal):
    """Any row may be asked, and the work is done when a bound on recall says that few can be left."""

    title, strategy, needs_class = "Find the rows of one class", "likeliest", True
    measure, measure_help = (
        "recall",
        "Recall is the share that you have found of all the rows that you are looking for.",
    )
    method = (
        "Recall is the share that you have found of all the rows that you are looking for. "
        "Nobody knows how many rows are left to find, so the app works out the lowest recall that fits the order of "
        "your finds, with 95% confidence. A long run with no find raises it, and it is shown once it reaches "
        f"{TELLING_BOUND:.0%} or your target. The method is {METHOD}."
    )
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
        assert self.state.wanted is not None
        return self.moment.evidence.search(self.state.wanted)

    @property
    def recall(self) -> Recall | None:
        return self.search.recall(self.state.choices.target)

    @property
    def tally(self) -> Tally:
        waiting = (
            "" if self.search.read.any() else "This chart appears when you make your first find on the Label page."
        )
        caption = "You have found {hits} by reading {seen}."
        return Tally("Rows found", self.search.read, "rows read", "row", caption, waiting, self.moment.rows)

    def label_source(self, provenance: Provenance) -> str:
        """Marks labels that were set in bulk, so that a project made from the export does not count them as read."""
        in_bulk = provenance.selection is Selection.BULK and not provenance.is_guess
        return "bulk" if in_bulk else provenance.label_source

    def methods(self) -> Iterator[str]:
        if self.advice.statement:
            yield self.advice.statement
            return
        search = self.search
        yield f"We looked for “{self.wanted}” rows, and found {search.found:,} among {search.seen:,} read."
        yield "The search had not been shown to reach a target recall."

    @cached_property
    def wanted_probabilities(self) -> Floats | None:
        """Each row's chance of being wanted: 1 or 0 if it has a label, and NaN if there is no estimate."""
        view, search, known = self.learner.view, self.search, self.moment.evidence.known
        if view.wanted_probabilities is None:
            return None
        probabilities = view.wanted_probabilities.astype(float)
        if view.pool.reads_terms:
            # The ranker is fitted to the top of the ranking, and is far too hopeful further down.
            unread = np.flatnonzero(known < 0)
            unread = unread[np.argsort(-probabilities[unread], kind="stable")]
            before = 0 if search.outdated else search.earlier
            expected = expected_hits(search.recent, before, len(unread)) if len(search.recent) else np.nan
            probabilities[unread] = np.minimum(probabilities[unread], expected)
        probabilities[known >= 0] = known[known >= 0] == self.state.wanted
        return probabilities

    @cached_property
    def guesses(self) -> tuple[Ints, Floats] | None:
        """These follow `wanted_probabilities`, because the ranker's own scores seldom reach 50% even for a find."""
        if (wanted := self.wanted_probabilities) is None or (sought := self.state.wanted) is None:
            return self.moment.guesses
        view, known = self.learner.view, self.moment.evidence.known
        wanted = np.where(np.isnan(wanted), view.fitted.class_probabilities(view.pool.inputs, sought), wanted)
        others = view.fitted.classes != sought
        shares = view.fitted.all_probabilities(view.pool.inputs)[:, others] + 1e-12
        other, confidence = (
            view.fitted.classes[others][shares.argmax(axis=1)],
            (1 - wanted) * shares.max(axis=1) / shares.sum(axis=1),
        )
        guesses = np.where(wanted > confidence, sought, other)
        return np.where(known < 0, guesses, known), np.where(known < 0, np.maximum(wanted, confidence), 1.0)

    @property
    def headline(self) -> Headline:
        search = self.search
        name = f"“{self.wanted}” row{'s' * (search.found != 1)}"
        swept = f" You also gave {_rows(search.swept)} that label in bulk." * bool(search.swept)
        if not search.found:
            return Headline("0", f"{name} found so far. You have read {_rows(search.seen)}.{swept}")
        if search.complete:
            recall = "No other is left."
        elif search.low >= TELLING_BOUND or search.reached(self.state.choices.target):
            recall = f"It is 95% certain that this is at least {_percent(search.low)} of them."
        else:
            recall = "It is too early to say how many are left."
        # If the last find was imported, only the rows read here are known to have come after it.
        least = "" if search.read.any() else "at least "
        since = f" You have read {least}{_rows(search.since_last)} since the last find."
        since *= bool(len(search.read) and search.since_last)
        return Headline(f"{search.found:,}", f"{name} found. {recall}{since}{swept}")

    @cached_property
    def advice(self) -> Advice:
        search, target = self.search, self.state.choices.target
        if search.reached(target):
            badge, reason = (
                ("none left", "Every row has been read" + ", or was labelled in bulk" * bool(search.swept) + ".")
                if search.complete
                else ("target reached", "The share that you have found (recall) has reached your target.")
            )
            return Advice(
                "reached",
                badge,
                reason,
                "You can stop and export. If you need to report what you did, you can quote this:",
                statement(search, self.wanted, target),
            )
        reason, step = _unread_rows(search), self._next_step()
        if not search.unread:
            return Advice("levelled off", "no rows left", f"No row is left to ask.{reason}", step)
        if not search.found:
            said = f"You have not found a “{self.wanted}” row yet, so there is no telling how many are left."
            return Advice("too early", "too early to judge", said + reason, step)
        if not len(search.draws):
            said = (
                "How many are left is judged from rows that were asked likeliest first or at random, and you have not "
                "read any of those yet."
            )
            if search.outdated:
                said = "Rows have been added, so the estimate of recall starts again with the rows that you read next."
            return Advice("too early", "too early to judge", said + reason, step)
        reason += WHY_SO_LONG * (target is not None)
        if min(search.since_last, len(search.recent)) >= DRY_RUN:
            said = f"You found none in the last {_rows(search.since_last)}, but more may be left."
            return Advice("levelled off", "no recent finds", said + reason, step)
        recent = search.recent[-DRY_RUN:]
        return Advice(
            "still improving",
            "still finding",
            f"You found {recent.sum()} in the last {_rows(len(recent))}.{reason}",
            step,
        )

    def _next_step(self) -> str:
        search, target = self.search, self.state.choices.target
        more = search.rows_to_reach(target) if target and search.found else search.unread
        if not search.unread or more is None:
            if search.skipped:
                return "Label the skipped rows on the Review page."
            return (
                "To have those rows asked, remove their labels on the Review page. If you have read them, you can "
                "export now."
            )
        if not search.found:
            return "Keep reading, or use “Search or describe” to find a first example."
        if self.strategy_in_use(self.state)[0] not in ("likeliest", "random", "deal"):
            return (
                "Switch the strategy to “Likeliest first”. Rows that the present strategy chooses cannot show that few "
                "are left."
            )
        if target is None:
            return "Keep reading."
        no_find = "it is not" if more == 1 else "none of them is"
        return f"Keep reading. You will reach your target after {counted(more, 'more row')}, if {no_find} a find."


def _menu_title(name: str) -> str:
    return f"Find the “{name}” rows"


def statement(search: Search, name: str, target: float | None) -> str:
    """What was done and how it was measured, for quoting in a paper."""
    done = f"We read {search.seen:,} of {_rows(search.rows)} and found {search.found:,} that are “{name}”"
    if search.swept:
        done += f" (not counting {search.swept:,} that we labelled so in bulk)"
    if search.complete or target is None:
        return f"{done}."
    said = [f"{done}, with none in the last {search.since_last:,}." if search.since_last else f"{done}."]
    if search.earlier:
        said.append(f"Of those, {search.earlier:,} were imported, and their order of reading is not known.")
    if search.outdated:
        said.append(f"The bound rests on the {len(search.recent):,} that we read after last adding rows to the table.")
    said.append(
        f"With 95% confidence, recall is at least {_percent(search.low)} (the target was {100 * target:g}%), "
        f"by {METHOD}."
    )
    if search.skipped:
        said.append(f"{_rows(search.skipped).capitalize()} that we skipped counted as missed.")
    if search.set_aside:
        said.append(
            f"{_rows(search.set_aside).capitalize()} that we ruled out in bulk or left to the model counted as unread."
        )
    return " ".join(said)


def _unread_rows(search: Search) -> str:
    skipped = f" Skipped rows ({search.skipped:,}) count as missed until you label them."
    aside = f" Rows that you ruled out in bulk or left to the model ({search.set_aside:,}) count as unread."
    return skipped * bool(search.skipped) + aside * bool(search.set_aside)


def _percent(low: float) -> str:
    """A lower bound is rounded down."""
    return f"{math.floor(1000 * low + 1e-9) / 10:g}%" if low < 0.01 or low > 0.9 else f"{math.floor(100 * low + 1e-9)}%"


def _rows(count: int) -> str:
    return counted(count, "row")
