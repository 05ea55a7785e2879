"""The four columns that an export adds to the user's table."""

import re
from collections.abc import Sequence

import pandas as pd

from alcore.data.table import free_name

_NAMES = ("label", "label_source", "prediction", "confidence")
_SOURCES = ("person", "check", "imported", "answer key", "model", "skipped", "")


def with_results(
    frame: pd.DataFrame,
    label: Sequence[str],
    source: Sequence[str],
    prediction: Sequence[str],
    confidence: Sequence[str],
) -> pd.DataFrame:
    """The table, then the results. A name that the user already has gets a suffix: `label_2`."""
    result = frame.copy(deep=False)
    for name, cells in zip(_NAMES, (label, source, prediction, confidence), strict=True):
        result[free_name(name, frame.columns)] = pd.array(cells, dtype="str")
    return result


def find_results(frame: pd.DataFrame) -> tuple[str, str, str, str] | None:
    """The names of the label, source, prediction and confidence columns, if the table is an export."""
    labels, sources, predictions, confidences = (_family(frame, name) for name in _NAMES)
    sources = [name for name in sources if frame[name].isin(_SOURCES).mean() >= 0.9]
    if not (labels and sources and predictions and confidences):
        return None
    names = list(frame.columns)
    at = names.index(sources[0])

    def beside(family: list[str], offset: int) -> str:
        return next((name for name in family if names.index(name) == at + offset), family[0])

    # Wherever the columns have been moved, ours is filled in just the rows that the source calls labelled.
    labelled = frame[sources[0]].isin(_SOURCES[:4])
    fitting = [name for name in labels if ((frame[name] != "") == labelled).all()]
    return beside(fitting or labels, -1), sources[0], beside(predictions, 1), beside(confidences, 2)


def _family(frame: pd.DataFrame, name: str) -> list[str]:
    """The columns of that name, with or without a suffix, latest first."""
    family = [column for column in frame.columns if re.fullmatch(rf"{name}(_[1-9]\d?)?", column)]
    return sorted(family, key=lambda column: (len(column), column), reverse=True)
