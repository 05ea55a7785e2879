"""A table of cell text becomes a matrix: column kinds, encoders and embeddings."""

from active_labeller.features.cells import Progress
from active_labeller.features.embeddings import MAX_PIECES, MODELS, is_fetched
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import BY_NAME, kind_of, number_columns, text_columns, used_columns
from active_labeller.features.kinds.base import Display
from active_labeller.features.leaks import LOOKALIKE, guess_features
from active_labeller.features.term_features import reads_terms

# What the pages use.
__all__ = [
    "BY_NAME",
    "LOOKALIKE",
    "MAX_PIECES",
    "MODELS",
    "Column",
    "Display",
    "Progress",
    "guess_features",
    "is_fetched",
    "kind_of",
    "number_columns",
    "reads_terms",
    "text_columns",
    "used_columns",
]
