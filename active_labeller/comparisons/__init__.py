"""Strategies compared on labelled tables."""

from active_labeller.comparisons.comparison import MAX_BATCH, Comparison, make_comparisons
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.find_results import FindResults
from active_labeller.comparisons.results import STAGE, Results
from active_labeller.comparisons.standings import Standings
from active_labeller.comparisons.workers import Workers, worker_count
from alcore.evaluation.protocols import MAX_POOL, MAX_TEST
from alcore.evaluation.task import GOOD_ENOUGH, TARGET_ROWS
from alcore.evaluation.trial import Run

# What the pages use.
__all__ = [
    "GOOD_ENOUGH",
    "MAX_BATCH",
    "MAX_POOL",
    "MAX_TEST",
    "STAGE",
    "TARGET_ROWS",
    "Comparison",
    "Dataset",
    "FindResults",
    "Results",
    "Run",
    "Standings",
    "Workers",
    "make_comparisons",
    "worker_count",
]
