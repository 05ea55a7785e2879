"""Fits `dqn`'s network to stored rollouts by temporal differences: fitted Q-iteration (Riedmiller, 2005)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from alcore.strategies.dqn import LAYERS, q_values
from alcore.strategies.dqn_paper import Weights
from alcore.training.rollouts import Rollout

CHUNK = 16


@dataclass(frozen=True)
class Fitting:
    discount: float = 0.5
    # The targets are worked out afresh for each sweep over the rollouts.
    sweeps: int = 8
    batch: int = 128
    learning_rate: float = 3e-3
    decay: float = 1e-3
    # Only the differences between a rollout's rows choose a row, so their shared error counts for less.
    shared_error: float = 0.1
    # Rewards are noisy, so some untried row would always look best by chance. This penalty keeps other rows'
    # values below that of the player's favourite, unless the rewards disagree. It is conservative Q-learning (Kumar
    # and others, 2020).
    caution: float = 0.03
    temperature: float = 0.1


def fit(episodes: Sequence[Sequence[Rollout]], fitting: Fitting, rng: np.random.Generator) -> Weights:
    torch.set_num_threads(1)
    episodes = [episode for episode in episodes if episode]
    rollouts = [rollout for episode in episodes for rollout in episode]
    states, situations, rated, actions, continues = (
        _stacked(rollouts, name) for name in ("state", "situation", "rated", "actions", "continues")
    )
    earned = [np.array([rollout.rewards for rollout in episode]) for episode in episodes]
    # Without this, the few tasks with the wildest rewards would do all the teaching.
    trust = np.concatenate([np.full(len(one), 1 / (np.sqrt(one.var(axis=1).mean()) + 0.3)) for one in earned])
    reward, weight = (torch.tensor(part, dtype=torch.float32) for part in (np.vstack(earned), trust / trust.mean()))
    network = _new_network(rng)
    optimiser = torch.optim.Adam(network.values(), fitting.learning_rate, weight_decay=fitting.decay)
    for sweep in range(fitting.sweeps):
        optimiser.param_groups[0]["lr"] = fitting.learning_rate * (1 - sweep / fitting.sweeps)
        targets = reward + fitting.discount * continues * best_next_values(network, rollouts)
        for batch in torch.from_numpy(rng.permutation(len(rollouts))).split(fitting.batch):
            errors = q_values(network, states[batch], situations[batch], actions[batch], torch.tanh) - targets[batch]
            loss = weight[batch] * (errors.var(dim=1) + fitting.shared_error * errors.mean(dim=1).square())
            values = q_values(network, states[batch], situations[batch], rated[batch], torch.tanh)
            loss = loss - fitting.caution * (values / fitting.temperature).log_softmax(dim=1)[:, 0]
            optimiser.zero_grad()
            loss.mean().backward()
            optimiser.step()
    return {name: tensor.detach().numpy().astype(float).round(5) for name, tensor in network.items()}


@torch.no_grad()
def best_next_values(network: dict[str, torch.Tensor], rollouts: Sequence[Rollout]) -> torch.Tensor:
    values = []
    for top in range(0, len(rollouts), CHUNK):
        seen = [
            _stacked(rollouts[top : top + CHUNK], name) for name in ("next_state", "next_situation", "next_actions")
        ]
        values.append(q_values(network, seen[0], seen[1], seen[2], torch.tanh).amax(dim=-1))
    return torch.cat(values)


def _new_network(rng: np.random.Generator) -> dict[str, torch.Tensor]:
    """The hidden layers start at random, and all that feeds the output starts at zero."""
    hidden = ("state", "summary", "situation", "context", "action")
    return {
        name: torch.tensor(rng.normal(size=shape) / np.sqrt(shape[0]) if name in hidden else np.zeros(shape))
        .float()
        .requires_grad_()
        for name, shape in LAYERS.items()
    }


def _stacked(rollouts: Sequence[Rollout], name: str) -> torch.Tensor:
    return torch.from_numpy(np.array([getattr(rollout, name) for rollout in rollouts])).float()
