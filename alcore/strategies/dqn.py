"""`dqn`: a Q-network. Q rates a row by the fall in wrong rows that is to come, if it is asked now.

It is a few small matrices, so it runs in NumPy and labelling never waits for torch.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from alcore.arrays import Floats
from alcore.pool import STATE_SIZE
from alcore.strategies.base import Memory, Strategy
from alcore.strategies.dqn_inputs import ROW_FEATURES, SITUATION, observe
from alcore.strategies.dqn_paper import Weights
from alcore.strategies.experts import margin
from alcore.strategies.reasons import deciding
from alcore.view import View

SUMMARY, CONTEXT, HIDDEN = 4, 12, 32
LAYERS = {
    "state": (STATE_SIZE, SUMMARY),
    "summary": (SUMMARY, CONTEXT),
    "situation": (len(SITUATION), CONTEXT),
    "context_bias": (CONTEXT,),
    "context": (CONTEXT, HIDDEN),
    "action": (len(ROW_FEATURES), HIDDEN),
    "hidden_bias": (HIDDEN,),
    "advantage": (HIDDEN,),
    "gate": (CONTEXT, len(ROW_FEATURES)),
    "gate_bias": (len(ROW_FEATURES),),
    "value": (CONTEXT,),
    "value_bias": (),
}
# Policy files of version 1 know fewer inputs, and hold a second set of weights for pools of up to 100 rows.
SMALL_POOL, SMALL = 100, "small_"
_FIRST_LAYERS = LAYERS | {"situation": (9, CONTEXT), "action": (24, HIDDEN), "gate": (CONTEXT, 24), "gate_bias": (24,)}
TWO_SETS = {prefix + name: shape for prefix in ("", SMALL) for name, shape in _FIRST_LAYERS.items()}


def q_values(weights: Mapping[str, Any], state: Any, situation: Any, actions: Any, tanh: Callable = np.tanh) -> Any:
    """One value for each action. With torch's `tanh` it takes tensors, and a batch as a first axis."""
    situation, actions = situation[..., : len(weights["situation"])], actions[..., : len(weights["action"])]
    summary = tanh((state - 0.6) @ weights["state"])
    context = tanh(summary @ weights["summary"] + situation @ weights["situation"] + weights["context_bias"])
    context = context[..., None, :]
    hidden = tanh(actions @ weights["action"] + (context @ weights["context"] + weights["hidden_bias"]))
    direct = (actions * (context @ weights["gate"] + weights["gate_bias"])).sum(-1)
    return context @ weights["value"] + weights["value_bias"] + hidden @ weights["advantage"] + direct


@dataclass(frozen=True)
class QNetwork(Strategy):
    weights: Weights

    def in_use(self, view: View) -> Weights:
        if SMALL + "value" in self.weights and np.count_nonzero(view.open) + len(view.labelled) <= SMALL_POOL:
            return {name: self.weights[SMALL + name] for name in LAYERS}
        return self.weights

    def scores(self, view: View, memory: Memory) -> Floats:
        """The rows that were not rated come after those that were, in the order of doubt."""
        seen = observe(view)
        values = q_values(self.in_use(view), seen.state, seen.situation, seen.actions)
        scores = margin(view).astype(float) + values.min() - 1e-3
        scores[seen.places] = values
        return scores

    def reasons(self, view: View, row: int) -> list[str]:
        state, situation, actions, places = observe(view)
        best = int((view.candidates[places] == row).argmax())
        rate = partial(q_values, self.in_use(view), state, situation)
        return deciding(rate, actions, best, list(ROW_FEATURES.values()))
