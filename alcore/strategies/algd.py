"""ALGD (after Hospedales, Gong and Xiang, 2013): shifts between finding new classes and refining the known ones."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from alcore.arrays import Floats, softmax, squared_distances
from alcore.strategies.bandits import FadingWeights
from alcore.strategies.ensemble import Ensemble, from_0_to_1
from alcore.strategies.rewards import entropy_gain
from alcore.view import View

SHARPNESS = 100


def novelty(view: View) -> Floats:
    """Minus a row's log likelihood under the known class that fits it best, with a Gaussian on each labelled row."""
    variance = view.pool.sample.var(axis=0).mean() + 1e-9
    logs = squared_distances(view.candidate_features, view.labelled_features) / (-2 * variance)
    members = view.labels == np.unique(view.labels)[:, None]
    return -np.max([logsumexp(logs[:, own], axis=1) - np.log(own.sum()) for own in members], axis=0)


def discovery(before: View, after: View) -> float:
    """The reward: half for finding a new class, and half COMB's entropy gain."""
    return (float(after.labels[-1] not in before.labels) + entropy_gain(before, after)) / 2


@dataclass(frozen=True)
class Algd(Ensemble):
    def advise(self, scores: Floats, rng: np.random.Generator) -> Floats:
        return softmax(SHARPNESS * from_0_to_1(scores, rng))

    def bandit(self, experts: int, arms: int) -> FadingWeights:
        return FadingWeights()
