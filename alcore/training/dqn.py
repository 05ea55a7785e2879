"""Trains `dqn`. Fixed rules play the first practice episodes, and then the network plays rounds of its own.

After each round the network is fitted afresh to all the experience so far. The best round on left-out tables is kept.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from alcore.evaluation.parallel import run_jobs
from alcore.evaluation.protocols import LabelledData
from alcore.models import make_estimator
from alcore.strategies.base import Strategy
from alcore.strategies.dqn import QNetwork
from alcore.strategies.dqn_paper import Weights
from alcore.strategies.registry import make_strategy
from alcore.training.demonstrations import CoveredDoubt
from alcore.training.fitted_q import Fitting, fit
from alcore.training.practice import draw_practice, draw_project
from alcore.training.rollouts import Rollout, play_with_rollouts


class CurriculumStage(NamedTuple):
    # "pool", or the name of a project's model.
    kind: str
    episodes: int
    # Up to how many labels later a rollout is judged.
    ahead: int = 0
    # How much of a gain in the model counts. Later labels would have brought much of an immediate one anyway.
    lasting: float = 1.0


FIRST_ROUND = (
    CurriculumStage("pool", 700),
    CurriculumStage("logistic", 150, lasting=0.5),
    CurriculumStage("forest", 20, lasting=0.5),
    CurriculumStage("auto", 250, lasting=0.5),
    CurriculumStage("auto", 250, ahead=32),
)
OWN_ROUND = (
    CurriculumStage("pool", 200),
    CurriculumStage("logistic", 50, lasting=0.5),
    CurriculumStage("auto", 80, lasting=0.5),
    CurriculumStage("auto", 80, ahead=32),
)
CURRICULUM = (FIRST_ROUND, OWN_ROUND, OWN_ROUND)
VALIDATION_PROJECTS, VALIDATION_LABELS = 200, 80
# Each job is sent all the tables, so it plays several episodes.
EPISODES_A_JOB = 10


def train(
    training: Sequence[LabelledData],
    validation: Sequence[LabelledData],
    seed: int,
    report: Callable[[dict[str, Any]], None] = lambda progress: None,
) -> Weights:
    """There is a report for each episode, and one after each round with the wrong rows on the validation tables."""

    def wrong_rows(player: Strategy) -> float:
        """The geometric mean, so that small tables count as much as big ones."""
        outcomes = _in_parallel(partial(validate, validation, player, seed), VALIDATION_PROJECTS)
        return float(np.expm1(np.log1p(list(outcomes)).mean()))

    # First, so that tables that will not do are refused before the work.
    baselines = {name: wrong_rows(make_strategy(name)) for name in ("uncertainty", "random")}
    total = sum(stage.episodes for stages in CURRICULUM for stage in stages) + len(CURRICULUM)
    replay, networks, scores = list[list[Rollout]](), list[Weights](), list[float]()
    for number, stages in enumerate(CURRICULUM):
        for place, stage in enumerate(stages):
            player = QNetwork(networks[-1]) if networks else demonstrator(stage)
            play = partial(collect, training, stage, player, (seed, number, place))
            for episode in _in_parallel(play, stage.episodes):
                replay.append(episode)
                report({"iteration": len(replay) + number, "iterations": total})
        networks.append(fit(replay, Fitting(), np.random.default_rng(seed)))
        scores.append(wrong_rows(QNetwork(networks[-1])))
        report({"iteration": len(replay) + number + 1, "iterations": total, "validation": scores[-1], **baselines})
    return networks[int(np.argmin(scores))]


def validate(datasets: Sequence[LabelledData], player: Strategy, seed: int, projects: range) -> list[float]:
    """Every player gets the same projects."""
    rngs = (np.random.default_rng((seed, project)) for project in projects)
    return [draw_project(datasets, make_estimator("auto"), rng, VALIDATION_LABELS).outcome(player) for rng in rngs]


def collect(
    datasets: Sequence[LabelledData], stage: CurriculumStage, player: Strategy, key: tuple[int, ...], episodes: range
) -> list[list[Rollout]]:
    rngs = (np.random.default_rng((*key, episode)) for episode in episodes)
    return [
        play_with_rollouts(draw_practice(datasets, stage.kind, rng), player, stage.ahead, stage.lasting, rng)
        for rng in rngs
    ]


def demonstrator(stage: CurriculumStage) -> Strategy:
    """The best fixed rule that we know for the stage's model."""
    return make_strategy("evolved") if stage.kind in ("pool", "logistic") else CoveredDoubt()


def _in_parallel(play: Callable[[range], list[Any]], episodes: int) -> Iterator[Any]:
    jobs = (range(episodes)[top : top + EPISODES_A_JOB] for top in range(0, episodes, EPISODES_A_JOB))
    for results in run_jobs(play, jobs):
        yield from results
