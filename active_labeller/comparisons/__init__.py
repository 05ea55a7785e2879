"""Strategies compared on labelled tables."""

from active_labeller.comparisons.comparison import MAX_BATCH, Comparison, make_comparisons
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.find_results import FindResults
from active_labeller.comparisons.results import STAGE, Results
from active_labeller.comparisons.standings import Standings
from active_labeller.comparisons.workers import Workers, worker_count
from alcore.evaluation.protocols import MAX_POOL
from alcore.evaluation.trial import Run

# What the pages use.
__all__ = [
    "MAX_BATCH",
    "MAX_POOL",
    "STAGE",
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
