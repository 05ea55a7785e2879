"""What the DQN paper's network has learned, over the actions that it meets in a run."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats
from alcore.evaluation.task import Task
from alcore.strategies.dqn_paper import PaperDqn, observe, q_values
from alcore.strategies.policy import shipped_policy

EARLY, LATE = 0, 30


class Surface(NamedTuple):
    scores: Floats
    distances: Floats
    # Shape (distances, scores).
    values: Floats
    # Each unlabelled point's score and distance, and the place of the one that is asked next.
    points: Floats
    asked: int
    # The labels so far, which a small table cuts short, and the probability of each point's likeliest class.
    labels: int
    sureness: Floats


def q_surface(task: Task, step: int) -> Surface:
    """Q against a row's score and its distance to the labelled rows, in the state after `step` labels."""
    weights = shipped_policy("dqn-paper").weights
    *_, learner = islice(task.play(PaperDqn(weights)), min(step + 1, len(task.truth) - len(task.start)))
    state, actions = observe(learner.view)
    scores, distances = (
        np.linspace(0, 1, 41),
        np.linspace(min(0.7, actions[:, 1].min()), max(1.3, actions[:, 1].max()), 25),
    )
    grid = np.stack(np.broadcast_arrays(scores, distances[:, None], actions[:, 2].mean()), axis=-1)
    return Surface(
        scores,
        distances,
        q_values(weights, state, grid),
        actions[:, :2],
        int(q_values(weights, state, actions).argmax()),
        learner.view.step,
        learner.view.probabilities.max(axis=1),
    )
