"""Keeps an earlier export's predictions, and the column that its labels came from, out of the features."""

import re

import pandas as pd

from alcore.data.classes import class_key
from alcore.data.columns import Column, guess_columns
from alcore.data.results import find_results
from alcore.errors import InputError

_RESULT_NAME = re.compile(r"(label_source|prediction|confidence)(_\d+)?")
_WRITTEN = Column("ignored", note="It looks like the output of an earlier model.")
_COPY = Column("ignored", note="It repeats the labels, so the model would only copy it.")
_ENOUGH_ROWS, _SAMPLE_ROWS = 10, 300
# Class names that an ordinary column may hold by chance.
_COMMON_NAME = re.compile(r"[-+]?[\d.,]+|.|yes|no|true|false|low|medium|high|other|none|unknown")


def guess_features(frame: pd.DataFrame) -> dict[str, Column]:
    """`guess_columns`, with whatever would give the answers away ignored. The user can overrule it."""
    columns = guess_columns(frame)
    written = [name for name in frame if _RESULT_NAME.fullmatch(name)]
    if len(written) > 1:
        columns |= dict.fromkeys(written, _WRITTEN)
    if results := find_results(frame):
        labelled = frame[results[0]] != ""
        known, rest = frame[labelled].head(_SAMPLE_ROWS), frame[~labelled].head(10 * _SAMPLE_ROWS)
        played = known[results[1]] == "answer key"
        for name in set(frame) - set(results):
            # A column of earlier labels is blank wherever there is no label.
            only_labels = not rest.empty and (rest[name] == "").all()
            if _repeats(known[name], known[results[0]], only_labels, played):
                columns[name] = _COPY
    return columns


def refuse_predictions(frame: pd.DataFrame, *chosen: str | None) -> None:
    results = find_results(frame)
    if results and set(chosen) & set(results[1:]):
        raise InputError(f"That column was written by the model, not by a person. Use {results[0]!r}.")


def _repeats(cells: pd.Series, labels: pd.Series, only_labels: bool, played: pd.Series) -> bool:
    """Allows for a person's mistakes and corrections, and for classes that have been renamed or merged."""
    filled = cells != ""
    if not filled.any():
        return False
    cells, labels, played = cells[filled].map(class_key), labels[filled].map(class_key), played[filled]
    if only_labels:
        return _consistency(cells, labels) >= 0.7
    same = cells == labels
    if same.mean() >= 0.5 and not all(map(_COMMON_NAME.fullmatch, labels[same])):
        return True
    trusted = played if played.sum() >= _ENOUGH_ROWS else slice(None)
    enough = played.any() or len(cells) >= _ENOUGH_ROWS
    return bool(enough and same.mean() >= 0.3 and _consistency(cells[trusted], labels[trusted]) >= 0.9)


def _consistency(cells: pd.Series, labels: pd.Series) -> float:
    """The share of rows whose label is the commonest for their cell."""
    return pd.DataFrame({"cell": cells, "label": labels}).value_counts().groupby("cell").max().sum() / len(cells)
