"""The tasks that `dqn` practises on: projects as people meet them, and pools that are scored on test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.evaluation.protocols import LabelledData, first_probes
from alcore.evaluation.task import Task
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.models.base import Estimator
from alcore.models.text import informed
from alcore.pool import Pool
from alcore.strategies.base import Strategy
from alcore.training.episodes import draw_task, two_classes
from alcore.view import View

ATTEMPTS = 1000
FEWEST_ROWS, MOST_ROWS = 170, 3000
SMALLEST_POOL, LARGEST_POOL, POOL_LABELS = 50, 2000, 80
# Check rows are never asked, but their wrong guesses count.
CHECK_SHARE = 0.2
# With more classes than this, the cold start would ask nearly every question.
MOST_TEXT_CLASSES = 16
# A guess that is right or wrong by less than this counts as partly so, which steadies the reward.
SOFTNESS = 0.04


@dataclass(frozen=True)
class PracticeProject:
    """It starts with no labels, and its mistakes are the wrong guesses among the rows that were not labelled."""

    start: View
    truth: Ints
    labels: int

    def play(self, strategy: Strategy) -> Iterator[Learner]:
        learner = Learner(self.start, strategy, {}, len(np.unique(self.truth)))
        while True:
            yield learner
            if self.ended(learner.view):
                return
            assert learner.query is not None
            learner = learner.answer(self.truth[learner.query.row])

    def ended(self, view: View) -> bool:
        return view.step >= self.labels or len(view.candidates) <= 1

    def outcome(self, strategy: Strategy) -> float:
        *_, last = self.play(strategy)
        return self.mistakes(last.view)

    def mistakes(self, view: View) -> float:
        unasked = np.flatnonzero(~self.start.open)
        if view.model is None:
            return float(np.sum(self.truth != view.labels[0]))
        probabilities = np.vstack([view.probabilities, view.probabilities_of(unasked)])
        return soft_mistakes(probabilities, self.truth[np.r_[view.candidates, unasked]], view.fitted.classes)


@dataclass(frozen=True)
class PracticePool:
    """A task by the DQN paper's protocol. Its mistakes are on the test rows, and it ends at the target score."""

    task: Task

    @property
    def truth(self) -> Ints:
        return self.task.truth

    def play(self, strategy: Strategy) -> Iterator[Learner]:
        for learner in self.task.play(strategy):
            yield learner
            if self.ended(learner.view):
                return

    def ended(self, view: View) -> bool:
        return view.step >= POOL_LABELS or self.task.ends_episode(view, self.task.score(view.fitted))

    def mistakes(self, view: View) -> float:
        model = view.fitted
        return soft_mistakes(model.probabilities(self.task.test_features), self.task.test_truth, model.classes)


Practice = PracticeProject | PracticePool


def draw_practice(datasets: Sequence[LabelledData], kind: str, rng: np.random.Generator) -> Practice:
    """`kind` is "pool", or the name of a project's model."""
    if kind == "pool":
        tables = [dataset for dataset in datasets if dataset.text is None] or datasets
        size = round(SMALLEST_POOL * (LARGEST_POOL / SMALLEST_POOL) ** rng.random())
        return PracticePool(draw_task(tables, make_estimator("logistic"), rng, size, binary=rng.random() < 0.75))
    # A hundred answers teach 80 labels. One project in five goes on.
    return draw_project(datasets, make_estimator(kind), rng, 80 if rng.random() < 0.8 else 140)


def draw_project(
    datasets: Sequence[LabelledData], estimator: Estimator, rng: np.random.Generator, labels: int
) -> PracticeProject:
    """Some rows of a random table. Leaving out classes and columns, and grouping classes, makes a few tables many."""
    for attempt in range(2 * ATTEMPTS):
        dataset = datasets[int(rng.integers(len(datasets)))]
        rows, seed = rng.permutation(len(dataset.labels)), int(rng.integers(2**31))
        kept = np.arange(dataset.labels.max() + 1)
        if dataset.text is not None or rng.random() < 0.25:
            kept = np.sort(rng.permutation(kept)[: rng.integers(2, MOST_TEXT_CLASSES + 1)])
            rows = rows[np.isin(dataset.labels[rows], kept)]
        # A table of many small classes may never give enough.
        enough = len(rows) >= min(FEWEST_ROWS, len(dataset.labels)) or attempt >= ATTEMPTS
        rows = rows[: round(FEWEST_ROWS * (MOST_ROWS / FEWEST_ROWS) ** rng.random())]
        truth: Ints = kept.searchsorted(dataset.labels[rows])
        askable = np.arange(len(rows)) >= max(1, CHECK_SHARE * len(rows))
        if enough and len(np.unique(truth[askable])) > 1:
            break
    else:
        raise InputError("These tables have too few rows of each class to practise on. Add a bigger one.")
    matrix, text = dataset.matrix[rows], dataset.text
    if text is not None:
        names = dataset.names[kept] if rng.random() < 0.7 and dataset.names is not None else None
        reader = informed(estimator, matrix, text, names, dataset.only_text, seed)
        pool = Pool(matrix, seed, first_probes(matrix), text=text)
        return PracticeProject(View(pool, reader, askable), truth, labels)
    if rng.random() < 0.3:
        matrix = matrix.take(rng.permutation(matrix.shape[1])[: max(2, matrix.shape[1] // 2)], axis=1)
    truth = two_classes(truth, rng) if rng.random() < 0.4 else truth
    return PracticeProject(View(Pool(matrix, seed, first_probes(matrix)), estimator, askable), truth, labels)


def soft_mistakes(probabilities: Floats, truth: Ints, classes: Ints) -> float:
    true = truth[:, None] == classes
    lead = (probabilities * true).sum(axis=1) - (probabilities * ~true).max(axis=1)
    return float(expit(-lead / SOFTNESS).sum())
