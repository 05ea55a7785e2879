"""A run on points in the plane, with everything needed to animate it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.estimation.label_quality import judge_labels
from alcore.evaluation.task import Task
from alcore.evaluation.trial import Run, note_choice, note_model
from alcore.learner import Learner
from alcore.strategies.base import Strategy
from alcore.strategies.ensemble import Ensemble

GRID = 40


@dataclass
class LessonRun:
    """Each list has an entry for each step, from the starting model on."""

    run: Run
    # Over the grid: the likeliest class, and its lead over the runner-up.
    regions: list[Ints] = field(default_factory=list)
    leads: list[Floats] = field(default_factory=list)
    # wishes[expert][step] ranks every point from 0 to 1 by how much it is wanted, with NaN once it is labelled. The
    # strategy itself is under "".
    wishes: dict[str, dict[int, Floats]] = field(default_factory=dict)


def bounds(task: Task) -> Floats:
    """The lower left and the upper right corner."""
    points = task.pool.features
    return np.array([points.min(axis=0) - 0.3, points.max(axis=0) + 0.3])


def replay_strategy(task: Task, strategy: Strategy, steps: int) -> LessonRun:
    learners = list(islice(task.play(strategy), steps + 1))
    replay = _models(task, learners)
    for step, learner in enumerate(learners):
        view = learner.view
        if learner.query is None:
            break
        note_choice(replay.run, view, learner.query)
        panel = strategy.panel(view) if isinstance(strategy, Ensemble) else {}
        scores = {name: scorer(view) for name, scorer in panel.items()}
        if "expert" not in learner.query.why:
            scores[""] = strategy.scores(view, learner.memory)
        for name, values in scores.items():
            wish = np.full(len(task.truth), np.nan)
            wish[view.candidates] = np.sort(values).searchsorted(values) / len(values)
            replay.wishes.setdefault(name, {})[step] = wish
    return replay


def replay_picks(task: Task, rows: Sequence[int]) -> LessonRun:
    """A person's own choice of points."""
    first = Learner(task.view(task.start), Strategy())
    replay = _models(task, accumulate(rows, lambda learner, row: learner.teach(row, task.truth[row]), initial=first))
    replay.run.rows = list(rows)
    return replay


def accuracy_on_picked(task: Task, rows: Sequence[int]) -> float:
    """Cross-validated accuracy on the labelled rows alone, which is biased by how they were chosen."""
    view = task.view(np.r_[task.start, rows].astype(np.int64))
    judged = judge_labels(view.pool.inputs, view.estimator, view.labelled, view.labels, view.labelled, view.pool.seed)
    return float((judged.guesses == judged.labels).sum() / max(1, len(judged.rows)))


def _models(task: Task, learners: Iterable[Learner]) -> LessonRun:
    (left, bottom), (right, top) = bounds(task)
    axes = np.meshgrid(np.linspace(left, right, GRID), np.linspace(top, bottom, GRID))
    grid = np.column_stack([axis.ravel() for axis in axes]).astype(np.float32)
    replay = LessonRun(Run(task.target))
    for learner in learners:
        note_model(replay.run, task, learner.view, states=True)
        probabilities = learner.view.fitted.probabilities(grid)
        ordered = np.sort(probabilities, axis=1)
        replay.regions.append(learner.view.fitted.classes[probabilities.argmax(axis=1)])
        replay.leads.append(ordered[:, -1] - ordered[:, -2])
    return replay
