"""One simulated search: the whole table is the pool, and each answer says only whether the row is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from active_labeller.comparisons.dataset import Dataset
from active_labeller.features.matrix import Features
from active_labeller.features.term_features import TermFeatures, reads_terms
from alcore.evaluation.trial import Run, Tick, answered, next_queries, no_tick
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.models.ranker import RelevanceRanker
from alcore.pool import SHORTLIST, STATE_SIZE, Pool, TermPool
from alcore.strategies.base import Strategy
from alcore.view import View

WANTED, OTHER = 0, 1


@dataclass(frozen=True, eq=False)
class SearchTask:
    start: View
    wanted: NDArray[np.bool_]

    def play(self, strategy: Strategy, batch: int = 1) -> Iterator[int]:
        """The rows in the order in which they are read, until none is left."""
        learner, truth = Learner(self.start, strategy), np.where(self.wanted, WANTED, OTHER)
        while queries := next_queries(learner, batch, batch):
            yield from (query.row for query in queries)
            learner = answered(learner, queries, truth, batch)

    def record(self, strategy: Strategy, recall: float, budget: int, tick: Tick = no_tick, batch: int = 1) -> Run:
        """Reads until `recall` or `budget` is reached. The run's scores are the share of the wanted rows found."""
        run, found, total = Run(recall, [0.0]), 0, int(self.wanted.sum())
        for row in self.play(strategy, batch):
            found += bool(self.wanted[row])
            tick()
            run.rows.append(row)
            run.scores.append(found / total)
            if run.scores[-1] >= recall or len(run.rows) >= budget:
                break
        return run


def search_task(
    dataset: Dataset, wanted: NDArray[np.bool_], model: Any, seed: int, phrase: str = "", by_terms: bool = True
) -> SearchTask:
    """A search that starts with no labels, as a project does.

    `phrase` describes the wanted class. Only the automatic model on text uses it.
    """
    probes = np.resize(np.random.default_rng(seed).permutation(len(wanted)), STATE_SIZE)

    @cache
    def features() -> Features:
        return dataset.features(np.arange(len(wanted)))

    def dense() -> Pool:
        return Pool(features().matrix, seed, features().matrix[probes], SHORTLIST, features().text_columns, True)

    everything = np.ones(len(wanted), bool)
    if by_terms and reads_terms(model, dataset.columns):
        terms = TermFeatures.fit(dataset.frame, dataset.columns)
        ranker = RelevanceRanker(terms.matrix, WANTED, terms.hint(phrase), OTHER)
        return SearchTask(View(TermPool(terms.matrix, dense, seed, probes), ranker, everything, wanted=WANTED), wanted)
    return SearchTask(View(dense(), make_estimator(model), everything, wanted=WANTED), wanted)
