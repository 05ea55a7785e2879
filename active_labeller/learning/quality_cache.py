"""Judging labels takes five or ten fits, so the outcome is kept on disk for when the project is reopened."""

from pathlib import Path

import numpy as np

from active_labeller.features.cache import Arrays, cached, key_of
from alcore.arrays import Ints
from alcore.estimation.label_quality import LabelQuality, judge_labels
from alcore.view import View

_WORTH_CACHING = 200  # labels


def cached_quality(
    view: View, rows: Ints, labels: Ints, duplicates: Ints, seed: int, model: object, cache: Path
) -> LabelQuality:
    """`model` is all that the view's estimator was made from besides the features, or None if that is unknown."""
    inputs = view.pool.inputs

    def judge() -> Arrays:
        judged = judge_labels(inputs, view.estimator, rows, labels, duplicates, seed, view.label_type)
        return vars(judged) | {"unrecognised": np.array(judged.unrecognised, np.int64)}

    def key() -> str:
        numbers = [inputs] if isinstance(inputs, np.ndarray) else [inputs.data, inputs.indices, inputs.indptr]
        return key_of("label quality", model, view.label_type.several, seed, rows, labels, duplicates, *numbers)

    arrays = cached(None if model is None or len(rows) < _WORTH_CACHING else cache, key, judge)
    return LabelQuality(unrecognised=arrays.pop("unrecognised").tolist(), **arrays)
