"""One simulated labelling job: a pool with hidden labels, starting rows, and test rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.evaluation.metrics import Metric, accuracy, grade
from alcore.learner import Learner
from alcore.models.base import Estimator, InformedEstimator, Model
from alcore.pool import Pool
from alcore.strategies.base import Strategy
from alcore.view import View

# The target comes from a model fitted on at most this many rows of the pool.
TARGET_ROWS = 5000
# The target is this share of that model's score, as in the DQN paper.
GOOD_ENOUGH = 0.98


@dataclass(eq=False)
class Task:
    pool: Pool
    truth: Ints
    test_features: Floats
    test_truth: Ints
    estimator: Estimator | InformedEstimator
    metric: Metric = accuracy
    # The pool is shuffled, so the first row of each class is a random one.
    start: Ints = field(init=False)
    _target: float | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.start = np.unique(self.truth, return_index=True)[1]

    def view(self, rows: Ints) -> View:
        still_open = np.ones(len(self.truth), dtype=bool)
        still_open[rows] = False
        return View(self.pool, self.estimator, still_open, rows, self.truth[rows], np.zeros(len(rows)))

    def score(self, model: Model) -> float:
        return grade(model, self.test_features, self.test_truth, self.metric)

    @property
    def target(self) -> float:
        """The score to reach: nearly that of the model that has every label in the pool."""
        if self._target is None:
            rows = np.union1d(self.start, np.arange(min(len(self.truth), TARGET_ROWS)))
            self._target = GOOD_ENOUGH * self.score(self.view(rows).fitted)
        return self._target

    def play(self, strategy: Strategy) -> Iterator[Learner]:
        """The learner at the start and after each answer, until the pool is empty."""
        learner = Learner(self.view(self.start), strategy)
        yield learner
        while learner.query is not None:
            learner = learner.answer(self.truth[learner.query.row])
            yield learner

    def ends_episode(self, view: View, score: float) -> bool:
        """The DQN paper stops at the first query that reaches the target, or when one row is left."""
        return view.step > 0 and (score >= self.target or len(self.truth) - len(view.labelled) <= 1)

    def duration(self, strategy: Strategy) -> int:
        """The DQN paper's measure: queries to the end of the episode, plus one."""
        for learner in self.play(strategy):
            if self.ends_episode(learner.view, self.score(learner.view.fitted)):
                break
        return learner.view.step + 1

    def curve(self, strategy: Strategy, budget: int) -> Floats:
        """The score after 0, 1, ... `budget` queries."""
        steps = zip(range(budget + 1), self.play(strategy), strict=False)
        return np.array([self.score(learner.view.fitted) for _, learner in steps])
