"""The columns that an export adds to the user's table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from active_labeller.wording import free_name

_NAMES = ("label", "label_source", "prediction", "confidence")
CHANCE, FINAL, REVIEW = "chance_wanted", "final_label", "needs_review"
# What the names of the optional columns start with: one for each class, and one for each person.
INDICATOR, OPINION = "label_is_", "label_by_"
PEOPLE = "labelled_by"
# With the name of a column of guesses after it, this names the column that says where the export differs.
DIFFERS = "differs_from_"
OWN_SOURCES = ("person", "check", "bulk", "imported", "answer key")
LABELLED_SOURCES = (*OWN_SOURCES, "accepted")
_SOURCES = (*LABELLED_SOURCES, "model", "skipped", "")


class ExportColumns(NamedTuple):
    """The names of the columns that an export added. One that was deleted, or was not asked for, is None."""

    label: str | None
    source: str
    prediction: str | None
    confidence: str | None
    chance: str | None = None
    final: str | None = None
    review: str | None = None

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


def find_results(frame: pd.DataFrame) -> ExportColumns | None:
    """None unless the table is an export that still has its `label_source`.

    These columns are written afresh by the next export, so one that may be the user's own is not among them.
    """
    labels, sources, predictions, confidences = (_family(frame, name) for name in _NAMES)
    if not (sources := [name for name in sources if frame[name].isin(_SOURCES).mean() >= 0.9]):
        return None
    place = {name: number for number, name in enumerate(frame.columns)}
    source, at = sources[0], place[sources[0]]
    # Ours stand to the right of the user's, and have a suffix if the name was taken, unless all were reversed.
    step = -1 if any(place[name] == at + 1 for name in labels) else 1

    def ours(family: list[str], offset: int) -> str | None:
        beside = [name for name in family if place[name] == at + step * offset]
        elsewhere = [name for name in family[:1] if place[name] > at or len(family) > 1]
        return next(iter(beside + elsewhere), None)

    prediction, confidence = ours(predictions, 1), ours([name for name in confidences if _chances(frame[name])], 2)
    labelled, whole = frame[source].isin(LABELLED_SOURCES), bool(prediction and confidence)

    def fit(name: str) -> int:
        """Our label column is filled in just the rows that the source calls labelled, unless the user added more."""
        filled, beside = frame[name] != "", place[name] == at - step
        if (filled == labelled).all():
            return 2 + beside
        in_place = beside and whole and _predicts(frame[prediction], frame[name])
        return int(in_place or (filled[labelled].mean() > 0.5 > filled[~labelled].mean()))

    label = max((name for name in labels if fit(name)), key=fit, default=None)
    enough = whole or ((frame[source] != "").any() and (label or prediction or confidence))
    chance = next((name for name in _family(frame, CHANCE) if place[name] > at and _chances(frame[name])), None)
    review = next((name for name in _family(frame, REVIEW) if place[name] > at and _flags(frame[name])), None)
    found = ExportColumns(label, source, prediction, confidence, chance, None, review)
    final = final_column(frame, found)
    untouched = final and not _rewritten(frame, found, final).any()
    return found._replace(final=final if untouched else None) if enough else None


def final_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that are, or once were, partly a model's predictions or other people's labels."""
    return [*_family(frame, FINAL), *indicator_columns(frame), *opinion_columns(frame)]


def partly_predicted(frame: pd.DataFrame, results: ExportColumns | None) -> set[str]:
    """An export's columns that hold the model's guess wherever there was no label, even if edited since."""
    if results is None:
        return set()
    added = frame.columns[list(frame.columns).index(results.source) :]
    return {*indicator_columns(frame), *(name for name in _family(frame, FINAL) if name in added)}


def indicator_columns(frame: pd.DataFrame) -> list[str]:
    """In an export, the 0/1 columns of the classes. They are partly predictions, and are written afresh."""
    return [name for name in frame if name.startswith(INDICATOR) and frame[name].isin(["", "0", "1"]).all()]


def exported_guesses(frame: pd.DataFrame) -> str | None:
    """In an export, the column that held a machine's guesses."""
    return next((name for name in frame if DIFFERS + name in frame and _flags(frame[DIFFERS + name])), None)


def written_afresh(frame: pd.DataFrame, results: ExportColumns | None) -> list[str]:
    """An export's columns that the next export writes again."""
    differs = [name for name in frame if name.startswith(DIFFERS) and _flags(frame[name])]
    return [*results.names, *indicator_columns(frame), *differs] if results else []


def added_to_an_export(frame: pd.DataFrame, results: ExportColumns | None) -> list[str]:
    if not results:
        return []
    people = [
        name for name in _family(frame, PEOPLE) if frame.columns.get_loc(name) > frame.columns.get_loc(results.source)
    ]
    return [*written_afresh(frame, results), *opinion_columns(frame), *people]


def opinion_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame if name.startswith(OPINION)]


def final_column(frame: pd.DataFrame, results: ExportColumns) -> str | None:
    """The export's own `final_label`: the latest column of that name, if it is to the right or is unedited."""
    finals = [name for name in _family(frame, FINAL)[:1] if results.label or results.prediction]
    after = [name for name in finals if frame.columns.get_loc(name) > frame.columns.get_loc(results.source)]
    return next(iter(after or [name for name in finals if not _rewritten(frame, results, name).any()]), None)


def _rewritten(frame: pd.DataFrame, results: ExportColumns, final: str) -> pd.Series:
    label, prediction = (frame[name] if name else "" for name in (results.label, results.prediction))
    predicted = (frame[final] == prediction) & ~frame[results.source].isin(LABELLED_SOURCES)
    return (frame[final] != "") & (frame[final] != label) & ~predicted


def added_columns(export: pd.DataFrame) -> dict[str, str]:
    """The actual name of each added column in a fresh export, in which they are the last columns."""
    ours = export.columns[_last(export, "label_source") - 1 :]
    return {
        name if name.startswith((INDICATOR, OPINION, DIFFERS)) else re.sub(r"_\d+$", "", name): name for name in ours
    }


def _last(frame: pd.DataFrame, name: str) -> int:
    return max(map(list(frame.columns).index, _family(frame, name)), default=len(frame.columns))


def find_remains(frame: pd.DataFrame) -> tuple[str, list[str]] | None:
    """A column of labels and a model's columns beside it, as in an export whose `label_source` was deleted.

    Another program may have written these, so they are kept as the user's own columns.
    """
    labels, predictions, confidences = (_family(frame, name) for name in ("label", "prediction", "confidence"))
    if not (labels and predictions and _predicts(frame[predictions[0]], frame[labels[0]])):
        return None
    at = frame.columns.get_loc(predictions[0])
    beside = [name for name in confidences[:1] if abs(frame.columns.get_loc(name) - at) == 1 and _chances(frame[name])]
    return labels[0], [predictions[0], *beside]


def _predicts(cells: pd.Series, labels: pd.Series) -> bool:
    return bool(cells.isin(labels[labels != ""].unique()).mean() > 0.5)


def _chances(cells: pd.Series) -> bool:
    return bool(cells.str.fullmatch(r"|[01]|0?[.,]\d+|1[.,]0+|\d+([.,]\d+)? ?%").mean() > 0.9)


def _flags(cells: pd.Series) -> bool:
    return bool(cells.str.lower().isin(["true", "false", ""]).all())


def _family(frame: pd.DataFrame, name: str) -> list[str]:
    """The columns of that name, with or without a suffix, latest first."""
    family = [column for column in frame.columns if re.fullmatch(rf"{name}(_[1-9]\d?)?", column)]
    return sorted(family, key=lambda column: (len(column), column), reverse=True)
