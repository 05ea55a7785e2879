"""Trains `dqn`: uncertainty and the evolved scorer play practice episodes, and the network learns from rollouts."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from alcore.evaluation.protocols import LabelledData
from alcore.models import make_estimator
from alcore.strategies.dqn import SMALL, QNetwork
from alcore.strategies.dqn_paper import Weights
from alcore.strategies.policy import shipped_policy
from alcore.strategies.registry import make_strategy
from alcore.training.fitted_q import Fitting, fit
from alcore.training.practice import draw_practice, draw_project
from alcore.training.rollouts import Rollout, play_with_rollouts


class CurriculumStage(NamedTuple):
    # "pool", or the name of a project's model.
    kind: str
    episodes: int
    # They take turns.
    players: tuple[str, ...] = ("uncertainty", "evolved")
    # Up to how many labels later a rollout is judged.
    ahead: int = 0
    # How much of a gain in the model counts. Later labels would have brought much of an immediate one anyway.
    lasting: float = 1.0
    # For the small pools' weights only: a bonus for rows that the evolved scorer, tuned on such pools, prefers.
    distillation: float = 0.0


CURRICULUM = (
    CurriculumStage("pool", 1000, distillation=0.8),
    CurriculumStage("auto", 400, lasting=0.5),
    CurriculumStage("logistic", 60, lasting=0.5),
    CurriculumStage("forest", 20, lasting=0.5),
    CurriculumStage("auto", 480, ("uncertainty",), ahead=32),
)
VALIDATION_PROJECTS, VALIDATION_LABELS = 20, 80


def train(
    training: Sequence[LabelledData],
    validation: Sequence[LabelledData],
    seed: int,
    report: Callable[[dict[str, Any]], None] = lambda progress: None,
) -> Weights:
    """The last report has the mean wrong rows in projects on the validation tables."""
    # First, so that tables that will not do are refused before the work.
    rng, auto = np.random.default_rng((seed, 1)), make_estimator("auto")
    projects = [draw_project(validation, auto, rng, VALIDATION_LABELS) for _ in range(VALIDATION_PROJECTS)]
    episodes, distilled_episodes = list[list[Rollout]](), list[list[Rollout]]()
    total = sum(stage.episodes for stage in CURRICULUM) + 1
    for number, stage in enumerate(CURRICULUM):
        for episode in range(stage.episodes):
            rollouts = collect(training, stage, episode, np.random.default_rng((seed, 0, number, episode)))
            episodes.append(rollouts)
            distilled_episodes.append([distilled(rollout, stage.distillation) for rollout in rollouts])
            report({"iteration": len(episodes), "iterations": total})
    usual, small = (fit(one, Fitting(), np.random.default_rng(seed)) for one in (episodes, distilled_episodes))
    weights = {**usual, **{SMALL + name: value for name, value in small.items()}}

    players = {"validation": QNetwork(weights)} | {name: make_strategy(name) for name in ("uncertainty", "random")}
    wrong = {name: float(np.mean([one.outcome(player) for one in projects])) for name, player in players.items()}
    report({"iteration": total, "iterations": total, **wrong})
    return weights


def distilled(rollout: Rollout, weight: float) -> Rollout:
    """The evolved scorer's inputs are the first of the network's. Its scores are standardised within the rollout."""
    advantage = shipped_policy("evolved").weights["advantage"]
    scores = rollout.actions[:, : len(advantage)] @ advantage @ np.r_[1, rollout.situation[: advantage.shape[1] - 1]]
    return rollout._replace(rewards=rollout.rewards + weight * (scores - scores.mean()) / (scores.std() + 1e-6))


def collect(
    datasets: Sequence[LabelledData], stage: CurriculumStage, episode: int, rng: np.random.Generator
) -> list[Rollout]:
    player = make_strategy(stage.players[episode % len(stage.players)])
    return play_with_rollouts(draw_practice(datasets, stage.kind, rng), player, stage.ahead, stage.lasting, rng)
