"""The interface of a strategy: `select` chooses a row, and `update` learns from its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from alcore.arrays import Floats
from alcore.view import View

# What a strategy remembers between steps. It must survive a trip through JSON.
Memory = dict[str, Any]
# One score for each of view.candidates. A higher score means "ask first".
Scorer = Callable[[View], Floats]
# The key in `Query.why` that marks a row chosen by the cold start. Project files store it, so never change it.
COLD_START = "opening"


@dataclass(frozen=True)
class Query:
    row: int
    # The probability with which the row was drawn.
    probability: float = 1.0
    # JSON-able facts about the choice, such as the expert who proposed it.
    why: dict[str, Any] = field(default_factory=dict)

    @property
    def cold_start(self) -> bool:
        return bool(self.why.get(COLD_START))


class Strategy:
    # False if it depends only on the model and on which rows are labelled, so that its next query can be reused.
    reads_labels = True

    def scores(self, view: View, memory: Memory) -> Floats:
        """How much it wants each candidate."""
        raise NotImplementedError

    def select(self, view: View, memory: Memory) -> Query:
        return best_candidate(view, self.scores(view, memory))

    def update(self, memory: Memory, query: Query, before: View, after: View) -> Memory:
        """The memory once the answer is known."""
        return memory

    @property
    def learns(self) -> bool:
        """Whether answers change its memory."""
        return type(self).update is not Strategy.update

    def expert_weights(self, view: View, memory: Memory) -> dict[str, float] | None:
        """For an ensemble: each expert's weight now."""
        return None

    def reasons(self, view: View, row: int) -> list[str]:
        """For a learned strategy: the traits that set the row that it chose apart from the others."""
        return []


@dataclass(frozen=True)
class Greedy(Strategy):
    """Always asks for the candidate with the highest score."""

    scorer: Scorer
    reads_labels: bool = True

    def scores(self, view: View, memory: Memory) -> Floats:
        return self.scorer(view)


def best_candidate(view: View, scores: Floats, **why: Any) -> Query:
    """The candidate with the highest score. Ties are broken by the view's seeded generator."""
    top = scores.max()
    tied = (scores == top).nonzero()[0]
    place = tied[0] if len(tied) == 1 else tied[view.rng().integers(len(tied))]
    return Query(int(view.candidates[place]), 1 / len(tied), {"score": float(top), **why})
