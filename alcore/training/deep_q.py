"""Trains `dqn`: uncertainty and the evolved scorer play practice episodes, and the network learns from their forks."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from alcore.models import make_trainer
from alcore.simulation.dataset import Dataset
from alcore.strategies.dqn import Weights
from alcore.strategies.q_network import QNetwork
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


DRILLS = (
    Drill("pool", 1000),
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
    episodes, total = list[list[Fork]](), sum(drill.episodes for drill in DRILLS) + 1
    for number, drill in enumerate(DRILLS):
        for episode in range(drill.episodes):
            episodes.append(collect(training, drill, episode, np.random.default_rng((seed, 0, number, episode))))
            report({"iteration": len(episodes), "iterations": total})
    weights = fit(episodes, Fitting(), np.random.default_rng(seed))

    rng, auto = np.random.default_rng((seed, 1)), make_trainer("auto")
    projects = [draw_project(validation, auto, rng, VALIDATION_LABELS) for _ in range(VALIDATION_PROJECTS)]
    players = {"validation": QNetwork(weights)} | {name: make_strategy(name) for name in ("uncertainty", "random")}
    wrong = {name: float(np.mean([one.outcome(player) for one in projects])) for name, player in players.items()}
    report({"iteration": total, "iterations": total, **wrong})
    return weights


def collect(datasets: Sequence[Dataset], drill: Drill, episode: int, rng: np.random.Generator) -> list[Fork]:
    player = make_strategy(drill.players[episode % len(drill.players)])
    return play_with_forks(draw_practice(datasets, drill.kind, rng), player, drill.ahead, drill.lasting, rng)
