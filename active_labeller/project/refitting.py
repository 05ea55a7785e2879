"""Reads scikit-learn's `y`, and turns a project's estimator to the classes in it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from active_labeller.tables.typed import text_of
from alcore.arrays import Ints
from alcore.errors import InputError
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.multilabel import MultiLabelEstimator
from alcore.models.ranker import RelevanceRanker
from alcore.models.text import TextBlend


def values_of(y: Any) -> np.ndarray:
    """One class a row, in their own type. A mixture of types cannot be sorted, and so becomes text.

    >>> values_of(pd.Series([10, 2], dtype=object)), values_of([10.0, "a"])
    (array([10,  2]), array(['10', 'a'], dtype=object))
    """
    values = pd.Series(column_or_1d(np.asarray(y, object), warn=True)).infer_objects()
    if values.dtype == object:
        if values.map(lambda one: isinstance(one, list | set)).any():
            raise InputError("In this project a row has one class. For several, create it with several=True.")
        values = values.map(text_of)
    if values.isna().any() or values.eq("").any():
        raise InputError("A row has no label. Leave such rows out.")
    return values.to_numpy()


def flags_of(y: Any) -> np.ndarray | None:
    """Its 0/1 columns, or None if it names each row's classes."""
    if hasattr(y, "toarray"):
        y = y.toarray()
    if getattr(y, "ndim", 1) != 2:
        # Lists that are all of one length, and hold only 0 and 1, would make no sense as names.
        cells = np.asarray(list(y), object)
        plain = cells.ndim == 2 and cells.shape[1] > 1 and np.isin(cells, (0, 1)).all()
        return cells.astype(bool) if plain else None
    if not np.isin(y, (0, 1)).all():
        raise InputError("A column for a class may hold only 0 and 1.")
    return np.asarray(y, bool)


def for_classes(
    estimator: Estimator | InformedEstimator, ids: Sequence[int | None], labels: Ints
) -> Estimator | InformedEstimator:
    """The estimator, for the classes 0, 1, ... It keeps what it knows of those that have a project's class in `ids`."""
    if isinstance(estimator, TextBlend | MultiLabelEstimator):
        names = np.zeros((len(ids), estimator.names.shape[1]), np.float32)
        for place, one in enumerate(ids):
            if one is not None and one < len(estimator.names):
                names[place] = estimator.names[one]
        if isinstance(estimator, TextBlend):
            return replace(estimator, names=names, _verdicts={})
        return replace(estimator, names=names)
    if isinstance(estimator, RelevanceRanker):
        ranker = copy(estimator)
        if estimator.wanted in ids:
            ranker.wanted = ids.index(estimator.wanted)
        else:  # It needs a class to rank by, and is made for a rare one.
            classes, counts = np.unique(labels, return_counts=True)
            ranker.wanted, ranker.hint = int(classes[counts.argmin()]), None
        return ranker
    return estimator
