"""One trial of a comparison: every strategy on the same task."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.evaluation.metrics import accuracy
from alcore.evaluation.task import Task
from alcore.learner import Learner
from alcore.strategies.base import Query, Strategy, best_candidate
from alcore.strategies.ensemble import Ensemble
from alcore.view import View

# Is called at each label, to show that a slow trial is moving.
Tick = Callable[[], None]


def no_tick() -> None:
    pass


@dataclass
class Run:
    """The record of one strategy on one task.

    `scores`, `accuracies` and `states` have an entry for the starting model and one after each label. The other lists
    have one for each label.
    """

    target: float
    scores: list[float] = field(default_factory=list)
    accuracies: list[float] = field(default_factory=list)
    states: list[Floats] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    # The model's score for each chosen row, when it was chosen.
    chosen: list[float] = field(default_factory=list)
    whys: list[dict[str, Any]] = field(default_factory=list)
    # What each expert's favourite row would have added to the test score.
    gains: list[dict[str, float]] = field(default_factory=list)


def row_scores(probabilities: Floats) -> Floats:
    """The first class's probability, or with more than two classes the likeliest's."""
    return probabilities[..., 0] if probabilities.shape[-1] == 2 else probabilities.max(axis=-1)


def record(
    task: Task,
    strategy: Strategy,
    budget: int,
    stop_at_target: bool = False,
    states: bool = False,
    oracle: bool = False,
    tick: Tick = no_tick,
    batch: int = 1,
) -> Run:
    """Runs a strategy on a task. Within a batch, the scores repeat those of the model that chose the batch."""
    run, learner = Run(task.target), Learner(task.view(task.start), strategy)
    while True:
        view = learner.view
        note_model(run, task, view, states)
        ended = view.step >= budget or (stop_at_target and task.ends_episode(view, run.scores[-1]))
        if ended or not (queries := next_queries(learner, min(batch, budget - view.step), batch)):
            return run
        for query in queries:
            note_choice(run, view, query)
            tick()
        for entries in (run.scores, run.accuracies, run.states):
            entries += entries[-1:] * (len(queries) - 1)  # type: ignore[operator]
        if oracle and isinstance(strategy, Ensemble):
            run.gains += [_gains(task, strategy, view, run.scores[-1])] * len(queries)
        learner = answered(learner, queries, task.truth, batch)


def next_queries(learner: Learner, count: int, batch: int) -> list[Query]:
    return learner.batch(count) if batch > 1 else [learner.query] if learner.query else []


def answered(learner: Learner, queries: list[Query], truth: Ints, batch: int) -> Learner:
    if batch == 1:
        return learner.answer(truth[queries[0].row])
    return learner.answer_batch({one.row: truth[one.row] for one in queries}, {one.row: one for one in queries})


def note_model(run: Run, task: Task, view: View, states: bool) -> None:
    graded = (task.test_truth, view.fitted.classes, view.fitted.probabilities(task.test_features))
    run.accuracies.append(accuracy(*graded))
    run.scores.append(run.accuracies[-1] if task.metric is accuracy else task.metric(*graded))
    if states:
        run.states.append(np.sort(row_scores(view.probe_probabilities)))


def note_choice(run: Run, view: View, query: Query) -> None:
    run.rows.append(query.row)
    run.chosen.append(float(row_scores(view.fitted.probabilities(view.pool.features[[query.row]])[0])))
    run.whys.append(query.why)


def _gains(task: Task, ensemble: Ensemble, view: View, score: float) -> dict[str, float]:
    """How much each expert's favourite row would raise the test score: the DEAL paper's oracle (section II.D)."""
    rows = {name: best_candidate(view, scorer(view)).row for name, scorer in ensemble.panel(view).items()}
    return {name: task.score(view.with_label(row, task.truth[row]).fitted) - score for name, row in rows.items()}
