"""Active Learning by Learning (Hsu and Lin, 2015): EXP4.P over experts who each advise their top row."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats
from alcore.strategies.bandits import Exp4P
from alcore.strategies.ensemble import Ensemble


@dataclass(frozen=True)
class Albl(Ensemble):
    # The number of labels that the bandit is tuned for. It keeps working beyond that.
    horizon: int = 100

    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        """Ties share the advice, so the random expert advises uniformly."""
        top = scores == scores.max()
        return top / top.sum()

    def bandit(self, experts: int, arms: int) -> Exp4P:
        return Exp4P(self.horizon)
