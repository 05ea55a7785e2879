"""Builds a project's learner from its table and its state."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from active_labeller.features.matrix import class_phrase
from active_labeller.features.term_features import reads_terms
from active_labeller.learning.data import ProjectData
from active_labeller.storage.state import ProjectState
from alcore.arrays import Ints
from alcore.learner import Learner
from alcore.models import MODELS
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.ranker import RelevanceRanker
from alcore.models.text import TextBlend
from alcore.pool import Pool
from alcore.strategies.registry import STRATEGIES, make_strategy
from alcore.view import View


def restore_learner(
    data: ProjectData,
    state: ProjectState,
    own_model: Any,
    strategy: tuple[str, dict[str, Any]],
    still_open: NDArray[np.bool_],
) -> Learner:
    """The learner that an unbroken run would have by now. Without the user's own classifier, auto stands in."""
    name = state.choices.model
    model = name if name in MODELS else "auto" if own_model is None else own_model
    phrases = [
        "" if label in state.merged_into else class_phrase(one, state.descriptions.get(label, ""))
        for label, one in enumerate(state.names)
    ]
    pool: Pool
    if state.wanted is not None and reads_terms(model, data.settings.columns):
        pool, estimator = data.term_pool(state.embedded), _ranker(data, state, state.wanted, phrases[state.wanted])
    else:
        pool, estimator = data.pool(state.embedded), data.estimator(model, state.embedded, phrases, state.label_type)
    # A model that knows the classes by name needs no search for them, unless the strategy would never stray.
    known = isinstance(estimator, TextBlend) and estimator.names.any(axis=1).sum() >= state.expected_classes
    expected = 2 if known and STRATEGIES[strategy[0]].explores else state.expected_classes
    if data.guesses is not None:
        pool, estimator = data.guesses.guide(pool, estimator, state)
    rows = np.array(list(state.training_rows), dtype=np.int64)
    labels = np.array([state.labels[row] for row in state.training_rows], dtype=np.int64)
    importance = np.array(list(state.training_rows.values()), dtype=float)
    repeats = _repeats(data, state)
    view = View(
        pool, estimator, still_open, rows, labels, importance, state.step, state.wanted, *repeats, state.label_type
    )
    player = make_strategy(*strategy, finding=state.wanted is not None)
    return Learner(view, player, state.memory, expected, state.pinned)


def _repeats(data: ProjectData, state: ProjectState) -> tuple[Ints | None, NDArray[np.bool_] | None]:
    """Each row's group of duplicates, and whether it repeats a row that was asked.

    Rows that merely look alike may differ in class. So a search asks them all, and one like a check row is still asked.
    """
    duplicates = data.duplicates
    if not duplicates.exist or (state.wanted is not None and not duplicates.copies):
        return None, None
    asked = {row for row, label in state.own_labels.items() if label != state.wanted} | state.skipped
    return duplicates.groups, duplicates.like(asked if duplicates.copies else asked.difference(data.settings.holdout))


def changes_the_learner(data: ProjectData, check_row: int) -> bool:
    """Whether answering this check row changes what may be asked. It does if the row has copies, which drop out."""
    return data.duplicates.copies and bool(data.duplicates.has_duplicate[check_row])


def _ranker(data: ProjectData, state: ProjectState, wanted: int, phrase: str) -> Estimator | InformedEstimator:
    other = next((label for label in state.classes if label != wanted), None)
    hint = data.terms.hint("" if other is None else phrase)
    return RelevanceRanker(data.terms.matrix, wanted, hint, other=wanted + 1 if other is None else other)
