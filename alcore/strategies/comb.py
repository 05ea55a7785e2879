"""COMB (Baram, El-Yaniv and Luz, 2004): EXP4 over the few rows that some expert strongly advises."""

from dataclasses import dataclass

import numpy as np

from alcore.arrays import Floats, Ints, softmax
from alcore.strategies.bandits import Exp4, theorem_gamma
from alcore.strategies.ensemble import Ensemble, from_0_to_1

SHARPNESS = 100
LEAST_ADVICE = 0.05


@dataclass(frozen=True)
class Comb(Ensemble):
    horizon: int = 100

    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        return softmax(SHARPNESS * from_0_to_1(scores, rng))

    def arms(self, advice: Floats) -> tuple[Ints, Floats]:
        strongest, least = advice.max(axis=0), LEAST_ADVICE
        while strongest.max() < least:
            least /= 2
        places = np.flatnonzero(strongest >= least)
        kept = advice[:, places] + 1e-300
        return places, kept / kept.sum(axis=1, keepdims=True)

    def bandit(self, experts: int, arms: int) -> Exp4:
        return Exp4(theorem_gamma(arms, experts, self.horizon))
