"""The one loop, ask -> answer -> refit, that serves people, simulations and training."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from alcore.strategies.base import Memory, Query, Strategy
from alcore.strategies.cold_start import cold_start_query
from alcore.view import View


@dataclass(frozen=True, eq=False)
class Learner:
    """A strategy at one moment of a run.

    Answering returns the next learner and leaves this one as it was, so undoing, looking ahead and
    asking "what if?" need no further machinery.
    """

    view: View
    strategy: Strategy
    memory: Memory = field(default_factory=dict)
    # How many classes the user expects. The opening looks for those that have not turned up.
    expected_classes: int = 2
    # A row that was on screen when the model changed, and so is still the next.
    pinned: int | None = None

    @cached_property
    def query(self) -> Query | None:
        """The row to label next, or None when no candidate is left."""
        if not len(self.view.candidates):
            return None
        if self.pinned is not None and self.view.open[self.pinned]:
            return Query(self.pinned, why={"pinned": True})
        opening = cold_start_query(self.view, self.expected_classes)
        return opening or self.strategy.select(self.view.about(self.view.turn), self.memory)

    def answer(self, label: int) -> "Learner":
        """Give the proposed row this class."""
        query = self.query
        assert query is not None
        if query.why.get("opening") or query.why.get("pinned"):
            return self.teach(query.row, label)
        after = self.view.with_label(query.row, label, 1 / (len(self.view.candidates) * query.probability))
        turn = self.view.turn
        memory = self.strategy.update(self.memory, query, self.view.about(turn), after.about(turn))
        return Learner(after, self.strategy, memory, self.expected_classes)

    def teach(self, row: int, label: int) -> "Learner":
        """Label a row that the strategy did not choose, which earns it no reward."""
        return replace(self, view=self.view.with_label(row, label), pinned=None)

    def skip(self, row: int) -> "Learner":
        return replace(self, view=self.view.without(row), pinned=None)
