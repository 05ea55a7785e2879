"""The four columns that an export adds to the user's table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from alcore.features.cells import free_name

_NAMES = ("label", "label_source", "prediction", "confidence")
_SOURCES = ("person", "check", "imported", "answer key", "model", "skipped", "")


class Results(NamedTuple):
    """The names of the four in an export. One that the user has deleted is None."""

    label: str | None
    source: str
    prediction: str | None
    confidence: str | None

    @property
    def names(self) -> list[str]:
        return [name for name in self if name is not None]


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


def find_results(frame: pd.DataFrame) -> Results | None:
    """None unless the table is an export that still has its `label_source`."""
    labels, sources, predictions, confidences = (_family(frame, name) for name in _NAMES)
    sources = [name for name in sources if frame[name].isin(_SOURCES).mean() >= 0.9]
    if not sources or not ((frame[sources[0]] != "").any() or (predictions and confidences)):
        return None
    place = {name: number for number, name in enumerate(frame.columns)}
    source, at = sources[0], place[sources[0]]

    # Wherever the columns have been moved, ours is filled in just the rows that the source calls labelled.
    labelled = frame[source].isin(_SOURCES[:4])
    fitting = [name for name in labels if ((frame[name] != "") == labelled).all()]
    # If the user has labelled on in a spreadsheet, it is not. A full column of that name may be their own.
    edited = [name for name in labels if place[name] == at - 1 or (frame[name] == "").any()]
    label = min(fitting or edited, key=lambda name: place[name] != at - 1, default=None)

    # A column of the user's own by one of these names stands to the left of ours, and has no suffix.
    def ours(family: list[str], offset: int, moved: bool) -> str | None:
        beside = next((name for name in family if place[name] == at + offset), None)
        latest = family[0] if family else None
        return beside or (latest if latest and (place[latest] > at or latest not in _NAMES or moved) else None)

    reversed_order = bool(predictions) and place[predictions[0]] == at - 1
    predicts = bool(predictions and label and _predicts(frame[predictions[0]], frame[label]))
    prediction = ours(predictions, 1, reversed_order or predicts)
    with_it = bool(prediction and confidences) and abs(place[confidences[0]] - place[str(prediction)]) == 1
    confidence = ours(confidences, 2, with_it or bool(confidences and _in_thousandths(frame[confidences[0]])))
    return Results(label, source, prediction, confidence)


def find_remains(frame: pd.DataFrame) -> tuple[str, list[str]] | None:
    """Of what seems to be an export without its `label_source`: the labels' column, and the model's.

    Another program may have written these, so they are kept as the user's own columns.
    """
    labels, predictions, confidences = (_family(frame, name) for name in ("label", "prediction", "confidence"))
    if not (labels and predictions and _predicts(frame[predictions[0]], frame[labels[0]])):
        return None
    beside = list(frame.columns)[list(frame.columns).index(predictions[0]) + 1 :][:1]
    confidence = [name for name in confidences[:1] if name in beside or _in_thousandths(frame[name])]
    return labels[0], [predictions[0], *confidence]


def _predicts(cells: pd.Series, labels: pd.Series) -> bool:
    return bool(cells.isin(labels[labels != ""].unique()).mean() > 0.5)


def _in_thousandths(cells: pd.Series) -> bool:
    return bool(cells.str.fullmatch(r"1|0[.,]\d{1,3}").all() and (cells.str.len() == 5).any())


def _family(frame: pd.DataFrame, name: str) -> list[str]:
    """The columns of that name, with or without a suffix, latest first."""
    family = [column for column in frame.columns if re.fullmatch(rf"{name}(_[1-9]\d?)?", column)]
    return sorted(family, key=lambda column: (len(column), column), reverse=True)
