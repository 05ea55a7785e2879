"""Linear Strategy Aggregation (after Chu and Lin, 2016): LinUCB learns a weighted sum of the experts' scores."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats
from alcore.strategies.base import Memory, Query, best_candidate
from alcore.strategies.ensemble import Ensemble, from_0_to_1
from alcore.view import View

# The upper confidence bound is used in place of a probability, so it must stay above zero.
LEAST_BOUND = 0.01


@dataclass(frozen=True)
class Lsa(Ensemble):
    # LinUCB's alpha: how much a row gains from being unlike those that were asked.
    optimism: float = 1.0

    def scores(self, view: View, memory: Memory) -> Floats:
        return self._bounds(view, memory)[0]

    def select(self, view: View, memory: Memory) -> Query:
        bounds, contexts, weights = self._bounds(view, memory)
        row = best_candidate(view, bounds).row
        why = {
            "weights": dict(zip(self.panel(view), weights[:-1].tolist(), strict=True)),
            # They are coefficients, not shares.
            "signed": True,
            "advised": contexts[view.candidates.searchsorted(row)].tolist(),
        }
        # Choose the probability so that the learner gives the row an importance of 1 / bound.
        return Query(row, min(1.0, max(float(bounds.max()), LEAST_BOUND) / len(bounds)), why)

    def update(self, memory: Memory, query: Query, before: View, after: View) -> Memory:
        context, reward = np.append(self.advised(query, before), query.why["advised"][-1]), self.reward(before, after)
        gram, earned = self._sums(before, memory)
        return {
            "experts": list(self.panel(before)),
            "gram": (gram + np.outer(context, context)).tolist(),
            "earned": (earned + reward * context).tolist(),
            "reward": reward,
        }

    def expert_weights(self, view: View, memory: Memory) -> dict[str, float]:
        return dict(zip(self.panel(view), np.linalg.solve(*self._sums(view, memory))[:-1].tolist(), strict=True))

    def _bounds(self, view: View, memory: Memory) -> tuple[Floats, Floats, Floats]:
        """Each candidate's upper bound on the reward and its context, and the weights."""
        contexts = np.column_stack([*self.advice(view), np.full(len(view.candidates), memory.get("reward", 0.0))])
        gram, earned = self._sums(view, memory)
        inverse = np.linalg.inv(gram)
        weights, widths = inverse @ earned, np.sqrt(np.einsum("ij,ij->i", contexts @ inverse, contexts))
        return contexts @ weights + self.optimism * widths, contexts, weights

    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        return from_0_to_1(scores, rng)

    def _sums(self, view: View, memory: Memory) -> tuple[Floats, Floats]:
        """LinUCB's A and b. They start afresh when a third class changes the experts."""
        names = list(self.panel(view))
        if memory.get("experts") != names:
            return np.eye(len(names) + 1), np.zeros(len(names) + 1)
        return np.array(memory["gram"]), np.array(memory["earned"])
