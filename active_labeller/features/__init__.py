"""A table of cell text becomes a matrix: column kinds, encoders and embeddings."""

from active_labeller.features.cells import Progress
from active_labeller.features.embeddings import (
    DEFAULT_MODEL,
    MAX_PIECES,
    MODELS,
    NAMES_MODEL,
    OFFERS,
    PICTURE_MODEL,
    PICTURE_MODELS,
    is_fetched,
    stand_in,
    usual_model,
)
from active_labeller.features.guessing import Column
from active_labeller.features.hub import has_torch
from active_labeller.features.kinds import BY_NAME, kind_of, number_columns, picture_columns, text_columns, used_columns
from active_labeller.features.kinds.base import AMBIGUOUS, Display
from active_labeller.features.leaks import LOOKALIKE, guess_features
from active_labeller.features.pictures import Picture, thumbnail
from active_labeller.features.term_features import reads_terms

# What the pages use.
__all__ = [
    "AMBIGUOUS",
    "BY_NAME",
    "DEFAULT_MODEL",
    "LOOKALIKE",
    "MAX_PIECES",
    "MODELS",
    "NAMES_MODEL",
    "OFFERS",
    "PICTURE_MODEL",
    "PICTURE_MODELS",
    "Column",
    "Display",
    "Picture",
    "Progress",
    "guess_features",
    "has_torch",
    "is_fetched",
    "kind_of",
    "number_columns",
    "picture_columns",
    "reads_terms",
    "stand_in",
    "text_columns",
    "thumbnail",
    "used_columns",
    "usual_model",
]
