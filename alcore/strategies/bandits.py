"""Bandits with expert advice: they learn by trial which expert to follow. They know nothing of rows or labels.

An arm is one of the things to choose from. `advice` has a row for each of N experts, with its probabilities over the K
arms. `trust` is the probability of following each expert. Weights are kept as logarithms, so that they cannot overflow.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats, softmax


class Pull(NamedTuple):
    arm: int
    probability: float
    # None when the arm was drawn uniformly, on no expert's advice.
    expert: int | None


def theorem_gamma(arms: int, experts: int, horizon: int) -> float:
    """The exploration rate of the DEAL paper's Theorem 1.

    >>> round(theorem_gamma(4, 4, 10), 3)
    0.568
    """
    return min(1.0, math.sqrt(arms * math.log(experts) / ((math.e - 1) * horizon)))


def arm_probabilities(trust: Floats, advice: Floats) -> Floats:
    """Follow expert j with probability trust[j], and otherwise pull any arm."""
    return trust @ advice + max(0.0, 1 - trust.sum()) / advice.shape[1]


def pull(trust: Floats, advice: Floats, rng: np.random.Generator) -> Pull:
    """Draw an expert and then an arm, which is a draw from `arm_probabilities` that also says who proposed it."""
    expert = int(trust.cumsum().searchsorted(rng.random(), side="right"))
    if expert == len(trust):
        arm = int(rng.integers(advice.shape[1]))
    else:
        running = advice[expert].cumsum()
        arm = int(running.searchsorted(rng.random() * running[-1], side="right"))
    return Pull(arm, float(arm_probabilities(trust, advice)[arm]), expert if expert < len(trust) else None)


@dataclass(frozen=True)
class Exp4:
    """EXP4 (Auer and others, 2002). With `restart` it is REXP4, the DEAL paper's Algorithm 1."""

    gamma: float
    restart: int | None = None
    # Explore over the N experts instead of the K arms, in keeping with the theorem's A = min(N, K).
    over_experts: bool = False
    # How far a reward moves a weight. None ties it to gamma, as the paper does.
    rate: float | None = None
    # The most that one pull may move a log weight, however unlikely that pull was.
    limit: float = math.inf

    def trust(self, log_weights: Floats) -> Floats:
        floor = self.gamma / len(log_weights) if self.over_experts else 0.0
        return (1 - self.gamma) * softmax(log_weights) + floor

    def learn(self, log_weights: Floats, advised: Floats, probability: float, reward: float, arms: int) -> Floats:
        """`advised` is the probability that each expert gave the pulled arm."""
        rate = self.rate or self.gamma / (len(log_weights) if self.over_experts else arms)
        return log_weights + np.clip(rate * advised * reward / probability, -self.limit, self.limit)

    def restarts_after(self, pulls: int) -> bool:
        return self.restart is not None and pulls % self.restart == 0


@dataclass(frozen=True)
class Exp4P:
    """EXP4.P (Beygelzimer and others, 2011), over the experts, as ALBL uses it."""

    horizon: int
    delta: float = 0.1

    def floor(self, experts: int) -> float:
        return min(1 / experts, math.sqrt(math.log(experts) / (experts * self.horizon)))

    def trust(self, log_weights: Floats) -> Floats:
        floor = self.floor(len(log_weights))
        return (1 - len(log_weights) * floor) * softmax(log_weights) + floor

    def learn(self, log_weights: Floats, advised: Floats, probability: float, reward: float, arms: int) -> Floats:
        experts = len(log_weights)
        bonus = math.sqrt(math.log(experts / self.delta) / (experts * self.horizon)) / self.trust(log_weights)
        return log_weights + self.floor(experts) / 2 * (reward * advised / probability + bonus)

    def restarts_after(self, pulls: int) -> bool:
        return False


@dataclass(frozen=True)
class FadingWeights:
    """ALGD's rule: a weight is a running average of what its expert earned, and never reaches zero."""

    kept: float = 0.9
    floor: float = 0.01

    def trust(self, log_weights: Floats) -> Floats:
        return softmax(log_weights)

    def learn(self, log_weights: Floats, advised: Floats, probability: float, reward: float, arms: int) -> Floats:
        weights = self.kept * softmax(log_weights) + (1 - self.kept) * reward * advised / probability + self.floor
        return np.log(weights / weights.sum())

    def restarts_after(self, pulls: int) -> bool:
        return False
