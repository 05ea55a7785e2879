"""Trains `evolved`: evolution strategies tune its weights on whole episodes.

One label changes an episode's length by far less than chance does.
Comparing two nearby policies on the same task measures just that difference.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from alcore.arrays import Floats
from alcore.evaluation.protocols import LabelledData
from alcore.evaluation.task import Task
from alcore.models import make_estimator
from alcore.strategies.base import Greedy, Strategy
from alcore.strategies.dqn_paper import Weights
from alcore.strategies.evolved import SHAPES, Evolved
from alcore.strategies.experts import margin, random
from alcore.training.episodes import draw_task

GENERATIONS, PAIRS = 240, 200
NOISE, STEP, MOMENTUM, PULL_BACK = 0.3, 0.05, 0.8, 0.01
# (model, pool size, grouped into two classes) -> share of the practice tasks.
MIX = {
    ("logistic", 100, True): 0.86,
    ("logistic", 600, True): 0.06,
    ("logistic", 600, False): 0.05,
    ("forest", 300, False): 0.02,
    ("auto", 300, False): 0.01,
}
# On bigger pools the aim is a high curve over this many labels, a point of accuracy being worth five labels.
BUDGET, LABELS_PER_ACCURACY = 40, 500
CHECKPOINTS, VALIDATION_TASKS = 8, 1200


def train(
    training: Sequence[LabelledData],
    validation: Sequence[LabelledData],
    seed: int,
    report: Callable[[dict[str, Any]], None] = lambda progress: None,
    generations: int = GENERATIONS,
    validation_tasks: int = VALIDATION_TASKS,
) -> Weights:
    rng = np.random.default_rng(seed)
    start = np.zeros(SHAPES["advantage"])
    start[0, 0] = -4  # Uncertainty sampling.
    # The first column applies in every situation, so it matters most and moves most.
    scales = np.where(np.arange(start.shape[1]) == 0, 1.0, 0.5)
    advantage, average, velocity = start.copy(), start.copy(), np.zeros_like(start)
    tasks = [mixed_task(validation, rng) for _ in range(validation_tasks)]

    def validate(strategy: Strategy) -> float:
        return float(np.mean([cost(task, strategy) for task in tasks]))

    baselines = {"random": validate(Greedy(random)), "uncertainty": validate(Greedy(margin))}
    checkpoints = []
    for generation in range(1, generations + 1):
        noise = rng.normal(size=(PAIRS, *start.shape))
        gains = np.zeros(PAIRS)
        for pair, nudge in enumerate(NOISE * scales * noise):
            task = mixed_task(training, rng)
            gains[pair] = cost(task, _policy(advantage - nudge)) - cost(task, _policy(advantage + nudge))
        # Clipping keeps one lucky episode from steering a whole generation.
        gains = gains.clip(-40, 40)
        slope = np.tensordot(gains, noise, 1) / (np.linalg.norm(gains) + 1e-9)
        velocity = MOMENTUM * velocity + (1 - MOMENTUM) * slope
        advantage += STEP * scales * velocity - PULL_BACK * (advantage - start) * (scales < 1)
        average += 0.05 * (advantage - average)
        progress: dict[str, Any] = {"iteration": generation, "iterations": generations}
        if (generations - generation) % max(1, generations // CHECKPOINTS) == 0:
            checkpoints.append((validate(_policy(average)), average.copy()))
            progress |= {"validation": checkpoints[-1][0], **baselines}
        report(progress)
    return {"advantage": min(checkpoints, key=lambda pair: pair[0])[1]}


def mixed_task(datasets: Sequence[LabelledData], rng: np.random.Generator) -> Task:
    model, pool_size, binary = list(MIX)[rng.choice(len(MIX), p=list(MIX.values()))]
    return draw_task(datasets, make_estimator(model), rng, pool_size, binary)


def cost(task: Task, strategy: Strategy) -> float:
    """In labels. On a small pool it is the episode's length, where a near miss counts as part of an arrival."""
    if len(task.truth) > 100:
        return LABELS_PER_ACCURACY * float(task.target - task.curve(strategy, BUDGET).mean())
    labels, best = 1.0, 0.0
    for learner in task.play(strategy):
        score = task.score(learner.view.fitted)
        if task.ends_episode(learner.view, score):
            break
        best = max(best, score) if learner.view.step else 0.0
        labels += 2 * float(expit((task.target - best) / 0.005)) - 1
    return labels


def _policy(advantage: Floats) -> Evolved:
    return Evolved({"advantage": advantage})
