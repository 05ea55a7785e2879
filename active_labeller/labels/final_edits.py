"""What a person has changed in an export's `final_label`, which was written as the label or else the prediction."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from active_labeller.labels.classes import class_key
from active_labeller.labels.export_columns import LABELLED_SOURCES, ExportColumns, final_column, partly_predicted
from active_labeller.wording import counted, listed


class FinalEdits(NamedTuple):
    # The cells that are taken for a person's labels, and blanks elsewhere.
    cells: pd.Series
    # Sentences about every label that is replaced, and every change that is not used.
    doubts: list[str]


def final_edits(frame: pd.DataFrame, results: ExportColumns, several: bool) -> FinalEdits:
    """Where the two columns differ, the file does not say which was edited.

    A label that still equals the prediction is taken for the untouched one. Elsewhere `final_label` may be a guess of
    the model's that the person has corrected in `label`, so it is not used.
    """
    name, nothing = final_column(frame, results), pd.Series("", frame.index, "str")
    if name is None or name not in partly_predicted(frame, results):
        return FinalEdits(nothing, [])
    if results.label is None:
        doubt = f"The column “label” is gone, so nothing is taken from “{name}” unless you choose it as the labels."
        return FinalEdits(nothing, [doubt])
    final, label = _compared(frame[name]), _compared(frame[results.label])
    prediction = _compared(frame[results.prediction]) if results.prediction else None
    labelled, filled, differs = frame[results.source].isin(LABELLED_SOURCES), final != "", final != label
    doubts = []
    if prediction is None:
        used, unclear = pd.Series(False, frame.index), differs & labelled
        if (differs & filled & ~labelled).any():
            doubts.append(
                f"The column “prediction” is gone, so your edits in “{name}” cannot be told from the model's guesses, "
                f"and none is used. To keep an edit, write its class in “{results.label}”."
            )
    else:
        edited = differs & (labelled | (filled & (final != prediction)))
        untouched = np.where(labelled, (label == prediction) & ((label != "") | several), label == "")
        used = edited & filled & untouched
        unclear = edited & ~used
    differ = f"“{name}” differs from “{results.label}” in"
    if (replaced := used & labelled).any():
        doubts.append(
            f"{differ} {_rows(replaced, 'labelled row')}. There “{name}” is taken as your correction. "
            f"If you edited “{results.label}” instead, delete the column “{name}” from the file."
        )
    if unclear.any():
        accepted = (frame[results.source][unclear] == "accepted").any()
        doubts.append(
            f"{differ} {_rows(unclear, 'row')} where the file does not show which of the two you meant. There "
            f"“{results.label}” is kept. To use what “{name}” says, copy it into “{results.label}” in the file."
            + f" An accepted guess counts as your own label once its “{results.source}” says “person”."
            * bool(accepted)
        )
    return FinalEdits(frame[name].where(used, ""), doubts)


def _compared(cells: pd.Series) -> pd.Series:
    """Capitals, spaces and the order of several classes make no difference."""
    keys = {cell: ";".join(sorted(set(map(class_key, cell.split(";"))) - {""})) for cell in cells.unique()}
    return cells.map(keys).astype("str")


def _rows(which: pd.Series, noun: str) -> str:
    numbers = np.flatnonzero(which) + 1
    return f"{counted(len(numbers), noun)} (number {listed(numbers)}, counting from 1 below the header)"
