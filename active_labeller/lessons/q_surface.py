"""A map of the Q-values that the DQN paper's network gives, at one moment of a run."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats
from alcore.evaluation.task import Task
from alcore.strategies.dqn_paper import PaperDqn, observe, q_values
from alcore.strategies.policy import shipped_policy

# Not 0: the two starting points often lie on opposite sides of the centre, which puts every point at the same distance.
EARLY, LATE = 1, 30


class Surface(NamedTuple):
    scores: Floats
    distances: Floats
    # Shape (distances, scores).
    values: Floats
    # Each unlabelled point's (score, distance), and the index of the one that is asked next.
    points: Floats
    asked: int
    # How many labels were asked (fewer than `step` in a small table).
    labels: int


def q_surface(task: Task, step: int) -> Surface:
    """Q against a row's score and its distance to the labelled rows, in the state after `step` labels."""
    weights = shipped_policy("dqn-paper").weights
    *_, learner = islice(task.play(PaperDqn(weights)), min(step + 1, len(task.truth) - len(task.start)))
    state, actions = observe(learner.view)
    # The distances draw together as labels are added, so the map spans only those that occur.
    near, far = actions[:, 1].min(), actions[:, 1].max()
    margin = max(0.15 * (far - near), 1e-3)
    scores, distances = np.linspace(0, 1, 41), np.linspace(near - margin, far + margin, 25)
    grid = np.stack(np.broadcast_arrays(scores, distances[:, None], actions[:, 2].mean()), axis=-1)
    return Surface(
        scores,
        distances,
        q_values(weights, state, grid),
        actions[:, :2],
        int(q_values(weights, state, actions).argmax()),
        learner.view.step,
    )
