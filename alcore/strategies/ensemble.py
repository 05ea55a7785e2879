"""What the ensembles share: experts advise, a bandit draws a row, and a reward moves the weights."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from alcore.arrays import Floats, Ints, softmax
from alcore.strategies.bandits import Exp4, Exp4P, FadingWeights, arm_probabilities, pull
from alcore.strategies.base import Memory, Query, Scorer, Strategy
from alcore.strategies.rewards import Reward
from alcore.view import View


def from_0_to_1(scores: Floats, rng: np.random.Generator) -> Floats:
    """Rescales scores to run from 0 to 1. Equal scores become random ones, so that the expert still picks a row."""
    if np.ptp(scores) == 0:
        scores = rng.random(len(scores))
    return (scores.astype(float) - scores.min()) / (np.ptp(scores) or 1)


@dataclass(frozen=True)
class Ensemble(Strategy):
    experts: Mapping[str, Scorer]
    reward: Reward
    # Subtract the recent average from each reward. Otherwise an expert gains weight just by being chosen.
    centred: bool = field(default=False, kw_only=True)
    # The log weights at the start and after a restart. Any other expert's is 0.
    head_start: Mapping[str, float] = field(default_factory=dict, kw_only=True)

    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        """One expert's scores as advice: for a bandit that draws, probabilities over the candidates."""
        raise NotImplementedError

    def bandit(self, experts: int, arms: int) -> Exp4 | Exp4P | FadingWeights:
        raise NotImplementedError

    def arms(self, advice: Floats) -> tuple[Ints, Floats]:
        """The candidates that may be drawn, and the advice on them."""
        return np.arange(advice.shape[1]), advice

    def panel(self, view: View) -> dict[str, Scorer]:
        """The experts by name. Beyond two classes, representative acts as furthest-first, and so takes that name."""
        renamed = {"representative": "furthest-first"} if view.model and len(view.model.classes) > 2 else {}
        return {renamed.get(name, name): scorer for name, scorer in self.experts.items()}

    def advice(self, view: View) -> Floats:
        rng = view.rng(3)
        return np.array([self.advise(scorer(view), rng) for scorer in self.panel(view).values()])

    def log_weights(self, view: View, memory: Memory) -> Floats:
        known = memory.get("log_weights", self.head_start)
        return np.array([known.get(name, 0.0) for name in self.panel(view)])

    def expert_weights(self, view: View, memory: Memory) -> dict[str, float]:
        return dict(zip(self.panel(view), softmax(self.log_weights(view, memory)).tolist(), strict=True))

    def advised(self, query: Query, view: View) -> Floats:
        """Each expert's advice on the query's row. An expert that has joined since the query gets 0."""
        said = dict(zip(query.why.get("weights") or self.panel(view), query.why["advised"], strict=False))
        return np.array([said.get(name, 0.0) for name in self.panel(view)])

    def scores(self, view: View, memory: Memory) -> Floats:
        places, advice = self.arms(self.advice(view))
        probabilities = np.zeros(len(view.candidates))
        probabilities[places] = arm_probabilities(
            self.bandit(*advice.shape).trust(self.log_weights(view, memory)), advice
        )
        return probabilities

    def select(self, view: View, memory: Memory) -> Query:
        names, log_weights = list(self.panel(view)), self.log_weights(view, memory)
        places, advice = self.arms(self.advice(view))
        drawn = pull(self.bandit(*advice.shape).trust(log_weights), advice, view.rng())
        why = {
            "expert": "exploration" if drawn.expert is None else names[drawn.expert],
            "weights": dict(zip(names, softmax(log_weights).tolist(), strict=True)),
            "restarted": memory.get("restarted", False),
            "advised": advice[:, drawn.arm].tolist(),
            "arms": len(places),
        }
        return Query(int(view.candidates[places[drawn.arm]]), drawn.probability, why)

    def update(self, memory: Memory, query: Query, before: View, after: View) -> Memory:
        advised, arms = self.advised(query, before), query.why["arms"]
        bandit, pulls = self.bandit(len(advised), arms), memory.get("pulls", 0) + 1
        reward, usual = self.reward(before, after), memory.get("usual_reward")
        kept = {
            "pulls": pulls,
            "usual_reward": reward if usual is None else usual + (reward - usual) / min(pulls, 10),
        }
        if bandit.restarts_after(pulls):
            return kept | {"restarted": True}
        if self.centred:
            reward = 0.0 if usual is None else reward - usual
        learned = bandit.learn(self.log_weights(before, memory), advised, query.probability, reward, arms)
        return kept | {"log_weights": dict(zip(self.panel(before), learned.tolist(), strict=True))}
