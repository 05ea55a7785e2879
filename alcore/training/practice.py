"""The tasks that `dqn` practises on: projects as people meet them, and the DQN paper's small pools."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import expit

from alcore.arrays import Floats, Ints
from alcore.features.features import Features
from alcore.learner import Learner
from alcore.models import make_trainer
from alcore.models.base import Trainer
from alcore.models.text import informed
from alcore.simulation.dataset import Dataset
from alcore.simulation.task import Task
from alcore.strategies.base import Strategy
from alcore.training.episodes import two_classes
from alcore.view import STATE_SIZE, Pool, View

FEWEST_ROWS, MOST_ROWS = 200, 2000
# A hundred answers, of which one in five is a check row.
LABELS, CHECK_SHARE = 80, 0.2
MOST_TEXT_CLASSES = 12
# A guess that is right or wrong by less than this counts as partly so, which steadies the reward.
SOFTNESS = 0.04


@dataclass(frozen=True)
class PracticeProject:
    """It starts with no labels, and its mistakes are the wrong guesses among the rows that were not labelled."""

    start: View
    truth: Ints

    def play(self, strategy: Strategy, labels: int) -> Iterator[Learner]:
        learner = Learner(self.start, strategy, {}, len(np.unique(self.truth)))
        while True:
            yield learner
            if learner.view.step == labels or learner.proposal is None:
                return
            learner = learner.answer(self.truth[learner.proposal.row])

    def mistakes(self, view: View) -> float:
        unasked = np.flatnonzero(~self.start.open)
        probabilities = np.vstack([view.probabilities, view.probabilities_of(unasked)])
        return _mistakes(probabilities, self.truth[np.r_[view.candidates, unasked]], view.fitted.classes)


@dataclass(frozen=True)
class PracticePool:
    """A task by the DQN paper's protocol. Its mistakes are on the test rows, and it ends at the target."""

    task: Task

    @property
    def truth(self) -> Ints:
        return self.task.truth

    def play(self, strategy: Strategy, labels: int) -> Iterator[Learner]:
        for learner in self.task.play(strategy):
            yield learner
            if learner.view.step == labels:
                return

    def mistakes(self, view: View) -> float:
        model = view.fitted
        return _mistakes(model.probabilities(self.task.test_features), self.task.test_truth, model.classes)


def draw_project(datasets: Sequence[Dataset], trainer: Trainer, rng: np.random.Generator) -> PracticeProject:
    """Some rows of a random table. Half the time its classes are grouped into two."""
    while True:
        dataset = datasets[int(rng.integers(len(datasets)))]
        rows, seed = rng.permutation(len(dataset.labels)), int(rng.integers(2**31))
        features = _text_features(dataset) if dataset.texts else None
        kept = np.arange(len(dataset.classes))
        if features:
            # With more classes than this, the opening would ask nearly every question.
            kept = np.sort(rng.permutation(kept)[: rng.integers(2, MOST_TEXT_CLASSES + 1)])
            rows = rows[np.isin(dataset.labels[rows], kept)]
        rows = rows[: round(FEWEST_ROWS * (MOST_ROWS / FEWEST_ROWS) ** rng.random())]
        truth = kept.searchsorted(dataset.labels[rows])
        askable = np.arange(len(rows)) >= max(1, CHECK_SHARE * len(rows))
        if len(np.unique(truth[askable])) > 1:
            break
    if features is None:
        matrix = dataset.matrix[rows]
        truth = two_classes(truth, rng) if rng.random() < 0.5 else truth
        return PracticeProject(View(Pool(matrix, seed, _probes(matrix)), trainer, askable), truth)
    matrix, text = features.matrix[rows], features.text_columns
    names = features.place(dataset.phrases)[kept] if rng.random() < 0.7 else None
    reader = informed(trainer, matrix, text, names, features.only_text, seed)
    return PracticeProject(View(Pool(matrix, seed, _probes(matrix), text=text), reader, askable), truth)


@lru_cache(maxsize=8)
def _text_features(dataset: Dataset) -> Features:
    return dataset.features(np.arange(len(dataset.labels)))


def _probes(matrix: Floats) -> Floats:
    return matrix[np.arange(STATE_SIZE) % len(matrix)]


def _mistakes(probabilities: Floats, truth: Ints, classes: Ints) -> float:
    true = truth[:, None] == classes
    lead = (probabilities * true).sum(axis=1) - (probabilities * ~true).max(axis=1)
    return float(expit(-lead / SOFTNESS).sum())
