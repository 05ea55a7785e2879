"""Trained networks as files. A policy is plain JSON, so opening one cannot run code."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from alcore.errors import InputError
from alcore.strategies import dqn, dqn_paper, evolved
from alcore.strategies.base import Strategy

FORMAT, VERSION = "alcore-policy", 2
MAX_BYTES = 1_000_000
MAX_WEIGHT = 1e6
NETWORKS: dict[str, tuple[Any, Any]] = {
    "paper": (dqn_paper.SHAPES, dqn_paper.PaperDqn),
    # Released files call the evolved scorer this. Their "value" weights chose no row, and are not read.
    "dueling": (evolved.SHAPES, evolved.Evolved),
    "deep": (dqn.TWO_SETS, dqn.QNetwork),
    "q-network": (dqn.LAYERS, dqn.QNetwork),
}
LEARNED = tuple(kind for _, kind in NETWORKS.values())


@dataclass(frozen=True)
class Policy:
    network: str
    weights: dqn_paper.Weights
    # The command, data and seed that made it.
    made_by: dict[str, Any]

    def strategy(self) -> Strategy:
        return NETWORKS[self.network][1](self.weights)

    def to_json(self) -> str:
        weights = {name: np.asarray(value).tolist() for name, value in self.weights.items()}
        # Older releases can still open the kinds of network that they know.
        version = VERSION if self.network == "q-network" else 1
        head = {"format": FORMAT, "version": version, "network": self.network, "made_by": self.made_by}
        return json.dumps(head | {"weights": weights}) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> "Policy":
        try:
            saved = json.loads(text) if len(text) <= MAX_BYTES else {}
            if saved["format"] != FORMAT:
                raise ValueError
            if saved["version"] > VERSION:
                raise InputError("This policy was saved by a newer Active Labeller. Upgrade to use it.")
            shapes = NETWORKS[saved["network"]][0]
            weights = {name: np.array(saved["weights"][name], dtype=float) for name in shapes}
            for name, value in weights.items():
                if value.shape != shapes[name] or not (np.abs(value) < MAX_WEIGHT).all():
                    raise ValueError
            return cls(saved["network"], weights, dict(saved["made_by"]))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
            raise InputError(
                "This is not a policy file, or it is damaged. Use a .json file from the Train page or `alcore train`."
            ) from None


@cache
def shipped_policy(name: str) -> Policy:
    return Policy.from_json((files("alcore") / "policies" / f"{name}.json").read_bytes())
