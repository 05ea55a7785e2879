"""The one loop, ask -> answer -> refit, that serves people, simulations and training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from alcore.batches import Batch
from alcore.strategies.base import Memory, Query, Strategy
from alcore.strategies.cold_start import cold_start_query
from alcore.view import View


@dataclass(frozen=True, eq=False)
class Learner:
    """A strategy, with its view and memory at one step of a run.

    A learner is immutable: answering returns a new one. To undo or to look ahead, keep the old one.
    """

    view: View
    strategy: Strategy
    memory: Memory = field(default_factory=dict)
    # How many classes the user expects. The cold start looks for those that have not turned up.
    expected_classes: int = 2
    # A row that must be asked next, because it was on screen when the model changed.
    pinned: int | None = None

    @cached_property
    def query(self) -> Query | None:
        """The row to label next, or None when no candidate is left."""
        if not len(self.view.candidates):
            return None
        if self.pinned is not None and self.view.open[self.pinned]:
            return Query(self.pinned, why={"pinned": True})
        first = cold_start_query(self.view, self.expected_classes)
        return first or self.strategy.select(self.view.about(self.view.turn), self.memory)

    def answer(self, label: int) -> "Learner":
        """Give the proposed row this class."""
        query = self.query
        assert query is not None
        if not _earns_reward(query):
            return self.teach(query.row, label)
        after = self.view.with_label(query.row, label, 1 / (len(self.view.candidates) * query.probability))
        turn = self.view.turn
        memory = self.strategy.update(self.memory, query, self.view.about(turn), after.about(turn))
        return Learner(after, self.strategy, memory, self.expected_classes)

    @cached_property
    def equal_answers(self) -> list[int]:
        """The labels for which the next model and query would be the same, because no refit is due yet."""
        view = self.view
        if self.strategy.reads_labels or view.wanted is not None or view.label_type.several:
            return []
        return view.pool.labels_that_wait(view.labels)

    def answer_like(self, label: int, other: "Learner") -> "Learner":
        """Like `answer`, but reuses the next query of `other`, the learner after another of the `equal_answers`."""
        after = self.answer(label)
        after.__dict__["query"] = other.query
        return after

    def batch(self, count: int, waiting: Sequence[int] = ()) -> list[Query]:
        """Up to `count` rows to label together, unlike each other and unlike the rows `waiting` for an answer.

        With none waiting, the first row is that of `query`.
        Keep each query, and give it to `answer_batch` with its label.
        """
        queries: list[Query] = []
        if count and not waiting and self.query:
            queries.append(_to_keep(self.query, self.view))
        if len(queries) == count:
            return queries
        taken, view = [*waiting, *(query.row for query in queries)], self.view
        while len(queries) < count and len(view.candidates):
            batch = Batch(view)
            batch.add_all(taken)
            while len(queries) < count and batch.free.any():
                queries.append(self._next_in(batch))
                batch.add(queries[-1].row)
            # A batch can outgrow the shortlist, and then needs another.
            taken, still_open = batch.rows, view.open.copy()
            still_open[taken] = False
            view = replace(view, open=still_open)
            view.__dict__["model"] = self.view.model
        return queries

    def beside(self, waiting: Sequence[int]) -> "Learner":
        """A copy whose `query` is chosen to differ from the `waiting` rows. Pass its answer to `answer_batch`."""
        learner = replace(self)
        learner.__dict__["query"] = next(iter(self.batch(1, waiting)), None)
        return learner

    def _next_in(self, batch: Batch) -> Query:
        if first := cold_start_query(batch.as_if_labelled(), self.expected_classes):
            return first
        view = batch.narrowed()
        return _to_keep(self.strategy.select(view.about(view.turn), self.memory), view)

    def answer_batch(self, labels: Mapping[int, int], queries: Mapping[int, Query]) -> "Learner":
        """Label these rows, or replace their labels. `queries` maps each row that `batch` chose to its query.

        Each query is rewarded as if it were the only new answer, so the order of the answers does not affect the
        rewards.
        """
        start = view = self.view
        memory = self.memory
        for row, label in labels.items():
            query = queries.get(row)
            if not start.open[row] and row in start.labelled:
                view = replace(view, labels=np.where(view.labelled == row, label, view.labels), step=view.step + 1)
            elif query is None or not _earns_reward(query) or start.model is None:
                view = view.with_label(row, label)
            else:
                importance = 1 / (query.why["candidates"] * query.probability)
                alone, view = view is start, view.with_label(row, label, importance)
                if self.strategy.learns:
                    after = view if alone else start.with_label(row, label, importance)
                    turn = query.why["turn"]
                    memory = self.strategy.update(memory, query, start.about(turn), after.about(turn))
        return Learner(view, self.strategy, memory, self.expected_classes)

    def teach(self, row: int, label: int) -> "Learner":
        """Label a row that the strategy did not choose, which earns it no reward."""
        return replace(self, view=self.view.with_label(row, label), pinned=None)

    def skip(self, row: int) -> "Learner":
        return replace(self, view=self.view.without(row), pinned=None)


def _to_keep(query: Query, view: View) -> Query:
    """Copies into the query what its reward will need from the view, which may be gone when the answer comes."""
    return Query(query.row, query.probability, query.why | {"candidates": len(view.candidates), "turn": view.turn})


def _earns_reward(query: Query) -> bool:
    return not (query.cold_start or query.why.get("pinned"))
