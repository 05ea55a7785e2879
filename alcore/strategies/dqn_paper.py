"""The learned strategy of Konyushkova, Sznitman and Fua, "Discovering General-Purpose Active Learning Strategies".

The network is a few small matrices, so it runs in NumPy and labelling never waits for torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from alcore.arrays import Floats
from alcore.pool import STATE_SIZE
from alcore.strategies.base import Memory, Query, Strategy, best_candidate
from alcore.strategies.reasons import DOUBT, LIKE_LABELLED, deciding
from alcore.view import View

Weights = Mapping[str, Floats]
# Figure 2(b): the state is compressed, joined with an action, and mapped to one value.
SHAPES = {
    "state": (STATE_SIZE, 10),
    "state_bias": (10,),
    "summary": (10, 5),
    "action": (3, 5),
    "joint_bias": (5,),
    "value": (5,),
    "value_bias": (),
}
TRAITS = (DOUBT, LIKE_LABELLED[::-1], ("near unlabelled", "far from unlabelled"))


def observe(view: View, column: int = 0) -> tuple[Floats, Floats]:
    """Section 3.2. The state is the probes' sorted scores; an action is a row's score and two mean distances."""
    norms = view.pool.norms
    units = view.candidate_features / norms[view.candidates, None]
    # The mean cosine distance to a set is one minus the product with its mean unit row.
    labelled_mean = (1 / norms[view.labelled]) @ view.labelled_features / len(view.labelled)
    actions = np.empty((len(units), 3))
    actions[:, 0] = view.probabilities[:, column]
    actions[:, 1] = 1 - units @ labelled_mean
    actions[:, 2] = 1 - units @ (units.sum(axis=0) / len(units))
    return np.sort(view.probe_probabilities[:, column]), actions


def q_values(weights: Weights, state: Floats, actions: Floats) -> Floats:
    """Each action's Q-value: minus the number of labels that the network expects to need if it is taken."""
    summary = expit(state @ weights["state"] + weights["state_bias"])
    joint = expit(actions @ weights["action"] + (summary @ weights["summary"] + weights["joint_bias"]))
    return joint @ weights["value"] + weights["value_bias"]


@dataclass(frozen=True)
class PaperDqn(Strategy):
    """Beyond two classes, the classes take turns at being "one against the rest"."""

    weights: Weights

    def column(self, view: View) -> int:
        classes = len(view.fitted.classes)
        return 0 if classes == 2 else len(view.labelled) % classes

    def scores(self, view: View, memory: Memory) -> Floats:
        return q_values(self.weights, *observe(view, self.column(view)))

    def select(self, view: View, memory: Memory) -> Query:
        values, classes = self.scores(view, memory), view.fitted.classes
        turn = {"against_rest": int(classes[self.column(view)])} if len(classes) > 2 else {}
        return best_candidate(view, values, **turn)

    def reasons(self, view: View, row: int) -> list[str]:
        state, actions = observe(view, self.column(view))
        # The network prefers scores near 0.5, so explain its choice by the distance from 0.5 instead.
        best = int(view.candidates.searchsorted(row))
        scale = [1 if actions[best, 0] >= 0.5 else -1, 1, 1]
        actions[:, 0] = np.abs(actions[:, 0] - 0.5)
        return deciding(lambda rows: q_values(self.weights, state, rows * scale + [0.5, 0, 0]), actions, best, TRAITS)
