"""Dynamic Ensemble Active Learning (Pang, Dong, Wu and Hospedales, 2018), Algorithm 2."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from alcore.arrays import Floats, ranks, softmax
from alcore.strategies.bandits import Exp4, theorem_gamma
from alcore.strategies.base import Scorer
from alcore.strategies.coverage import coverage
from alcore.strategies.ensemble import Ensemble
from alcore.view import View

# Tuned on the training corpus. The surprise reward separates the experts well, so the weights move faster and are reset
# less often than in the paper.
SURPRISE_TUNING: dict[str, Any] = {"restart": 50, "gamma": 0.1, "rate": 3.0, "limit": 2.0, "centred": True}
# Starting log weights, tuned likewise. Equal weights would spend most of the first labels on the weaker experts.
HEAD_START = {"uncertainty": 2.0, "dqn": 2.0}


@dataclass(frozen=True)
class Deal(Ensemble):
    restart: int = 10
    # None takes the value of Theorem 1.
    gamma: float | None = None
    alpha: float = 0.1
    beta: float = 100.0
    # Follow the paper exactly. Its step 9 divides by the pool's size, so the weights barely move.
    as_printed: bool = False
    rate: float | None = None
    limit: float = np.inf

    def panel(self, view: View) -> dict[str, Scorer]:
        """On text, coverage stands in for representative, since furthest-first fails when all rows are far."""
        panel = super().panel(view)
        if self.as_printed or view.pool.text is None or "furthest-first" in self.experts:
            return panel
        return dict(("coverage", coverage) if name == "furthest-first" else (name, panel[name]) for name in panel)

    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        """Steps 2 and 3: exponential ranking, then the Gibbs measure."""
        return softmax(self.beta * np.exp(-self.alpha * ranks(scores, rng)))

    def bandit(self, experts: int, arms: int) -> Exp4:
        """Steps 4 to 10."""
        gamma = self.gamma or theorem_gamma(min(experts, arms), experts, self.restart)
        return Exp4(gamma, self.restart, not self.as_printed, self.rate, self.limit)
