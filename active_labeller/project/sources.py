"""Where each label of an uploaded export came from. The model's guesses stay guesses, whichever column brings them."""

from collections.abc import Sequence

import pandas as pd

from active_labeller.labels.export_columns import LABELLED_SOURCES, ExportColumns, partly_predicted
from active_labeller.storage.provenance import Source
from alcore.errors import InputError

# With fewer labels, or fewer expected mistakes, than these, a person could agree with the model throughout by luck.
MANY_LABELS, MANY_MISTAKES = 30, 5


def refuse_guesses(frame: pd.DataFrame, results: ExportColumns | None, answer_key: Sequence[str]) -> None:
    accepted = results and results.label in answer_key and (frame[results.source] == Source.MODEL).any()
    if accepted or partly_predicted(frame, results).intersection(answer_key):
        raise InputError("That column was partly written by the model, so it cannot be the answer key.")


def label_sources(
    frame: pd.DataFrame,
    results: ExportColumns,
    columns: Sequence[str],
    cells: pd.Series,
    resumed: bool,
    edited: pd.Series,
) -> pd.Series:
    """`cells` are the labels that were read from the `columns`. A person has `edited` some in `final_label`."""
    old = frame[results.source][cells.index]
    labelled = old.isin(LABELLED_SOURCES)
    # A label that has been typed into the export since is a person's.
    # A check row that was corrected was still drawn at random.
    stands = labelled & (~edited | (old == "check"))
    sources = old.where(stands, Source.PERSON.value) if resumed else pd.Series(Source.IMPORT.value, cells.index)
    predicted = bool(partly_predicted(frame, results).intersection(columns))

    def repeats(name: str | None, unknown: bool) -> pd.Series:
        comparable = name is not None and len(columns) < 2
        return cells == frame[name][cells.index] if comparable else pd.Series(unknown, cells.index)

    guessed = (old == Source.MODEL) & repeats(results.label, predicted or results.label is None)
    copied = ~labelled & repeats(results.prediction, predicted)
    if predicted or _pasted(frame, results, copied[~labelled]):
        guessed |= copied
    return sources.mask(guessed, Source.MODEL.value)


def _pasted(frame: pd.DataFrame, results: ExportColumns, agrees: pd.Series) -> bool:
    """Whether the labels that were added to an export agree with the model far more often than a person would."""
    confidence = frame[results.confidence][agrees.index] if results.confidence else pd.Series(dtype="str")
    expected = (1 - pd.to_numeric(confidence, errors="coerce")).sum()
    everywhere = len(agrees) >= 0.9 * (~frame[results.source].isin(LABELLED_SOURCES)).sum()
    telling = len(agrees) >= MANY_LABELS and (everywhere or expected >= MANY_MISTAKES)
    return bool(telling and (~agrees).sum() <= max(len(agrees) / 100, expected / 10))
