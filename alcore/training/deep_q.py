"""Trains `dqn`: uncertainty and the evolved scorer play practice episodes, and the network learns from their forks."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from alcore.models import make_trainer
from alcore.simulation.dataset import Dataset
from alcore.strategies.dqn import Weights
from alcore.strategies.policy import shipped_policy
from alcore.strategies.q_network import SMALL, QNetwork
from alcore.strategies.registry import make_strategy
from alcore.training.fitted_q import Fitting, fit
from alcore.training.forks import Fork, play_with_forks
from alcore.training.practice import draw_practice, draw_project


class Drill(NamedTuple):
    # "pool", or the name of a project's model.
    kind: str
    episodes: int
    # They take turns.
    players: tuple[str, ...] = ("uncertainty", "evolved")
    # Up to how many labels later a fork is judged.
    ahead: int = 0
    # How much of a gain in the model counts. Later labels would have brought much of an immediate one anyway.
    lasting: float = 1.0
    # For the small pools' weights only: a bonus for rows that the evolved scorer, tuned on such pools, prefers.
    tutoring: float = 0.0


DRILLS = (
    Drill("pool", 1000, tutoring=0.8),
    Drill("auto", 400, lasting=0.5),
    Drill("logistic", 60, lasting=0.5),
    Drill("forest", 20, lasting=0.5),
    Drill("auto", 480, ("uncertainty",), ahead=32),
)
VALIDATION_PROJECTS, VALIDATION_LABELS = 20, 80


def train(
    training: Sequence[Dataset],
    validation: Sequence[Dataset],
    seed: int,
    report: Callable[[dict[str, Any]], None] = lambda progress: None,
) -> Weights:
    """The last report has the mean wrong rows in projects on the validation tables."""
    # First, so that tables that will not do are refused before the work.
    rng, auto = np.random.default_rng((seed, 1)), make_trainer("auto")
    projects = [draw_project(validation, auto, rng, VALIDATION_LABELS) for _ in range(VALIDATION_PROJECTS)]
    episodes, taught = list[list[Fork]](), list[list[Fork]]()
    total = sum(drill.episodes for drill in DRILLS) + 1
    for number, drill in enumerate(DRILLS):
        for episode in range(drill.episodes):
            forks = collect(training, drill, episode, np.random.default_rng((seed, 0, number, episode)))
            episodes.append(forks)
            taught.append([tutored(fork, drill.tutoring) for fork in forks])
            report({"iteration": len(episodes), "iterations": total})
    usual, small = (fit(one, Fitting(), np.random.default_rng(seed)) for one in (episodes, taught))
    weights = {**usual, **{SMALL + name: value for name, value in small.items()}}

    players = {"validation": QNetwork(weights)} | {name: make_strategy(name) for name in ("uncertainty", "random")}
    wrong = {name: float(np.mean([one.outcome(player) for one in projects])) for name, player in players.items()}
    report({"iteration": total, "iterations": total, **wrong})
    return weights


def tutored(fork: Fork, weight: float) -> Fork:
    """The evolved scorer's inputs are the first of the network's. Its scores are standardised within the fork."""
    advantage = shipped_policy("evolved").weights["advantage"]
    scores = fork.actions[:, : len(advantage)] @ advantage @ np.r_[1, fork.situation[: advantage.shape[1] - 1]]
    return fork._replace(rewards=fork.rewards + weight * (scores - scores.mean()) / (scores.std() + 1e-6))


def collect(datasets: Sequence[Dataset], drill: Drill, episode: int, rng: np.random.Generator) -> list[Fork]:
    player = make_strategy(drill.players[episode % len(drill.players)])
    return play_with_forks(draw_practice(datasets, drill.kind, rng), player, drill.ahead, drill.lasting, rng)
