"""What a person has changed in an export's `final_label`, which was written as the label or else the prediction."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from active_labeller.labels.classes import class_key
from active_labeller.labels.export_columns import (
    LABELLED_SOURCES,
    OWN_SOURCES,
    ExportColumns,
    final_column,
    find_results,
    partly_predicted,
)
from active_labeller.wording import counted, listed


class FinalEdits(NamedTuple):
    # The edited cells that count as a person's labels, and blanks elsewhere.
    cells: pd.Series
    # Sentences about every label that is replaced, and every change that is not used.
    doubts: list[str]
    # What `final_label` is called in this file.
    column: str | None = None
    # A sentence about the rows that a person had labelled, if only they can say which column they corrected there.
    contested: str = ""
    # Whether every edit has become a label, so that the column holds nothing more.
    spent: bool = False

    @property
    def warnings(self) -> list[str]:
        """For Python callers, who cannot be asked which column they corrected."""
        remedy = (
            " The file does not show which of the two you corrected, so the column of labels is kept there. "
            f'If you corrected “{self.column}”, pass label_column="{self.column}".'
        )
        return [self.contested + remedy, *self.doubts] if self.contested else self.doubts


def labels_meant(frame: pd.DataFrame, column: Any) -> tuple[Any, bool]:
    """The column to read labels from, and whether the corrections are in `final_label` because that was chosen."""
    results = find_results(frame) if isinstance(column, str) else None
    if results and results.label and column == _final(frame, results):
        return results.label, True
    return column, False


def final_edits(frame: pd.DataFrame, results: ExportColumns, several: bool, in_final: bool = False) -> FinalEdits:
    """Finds the edits in `final_label`. Where it differs from a person's label, `in_final` says which was edited.

    If an accepted guess in `label` still equals the prediction, `final_label` must be the edited one. Otherwise
    `final_label` may hold the model's old guess, which the person has corrected in `label`.
    """
    name, nothing = _final(frame, results), pd.Series("", frame.index, "str")
    if name is None:
        return FinalEdits(nothing, [])
    if results.label is None:
        doubt = f"The column “label” is missing. To use the labels in “{name}”, choose it as the column of labels."
        return FinalEdits(nothing, [doubt])
    final, label, sources = _compared(frame[name]), _compared(frame[results.label]), frame[results.source]
    labelled, filled, differs = sources.isin(LABELLED_SOURCES), final != "", final != label
    own, doubts = sources.isin(OWN_SOURCES), []
    if results.prediction is None:
        used, edited = pd.Series(False, frame.index), differs & labelled
        if (differs & filled & ~labelled).any():
            doubts.append(
                f"The column “prediction” is gone, so in rows without a label your edits in “{name}” cannot be told "
                f"from the model's guesses, and none is used. To keep an edit, write its class in “{results.label}”."
            )
    else:
        prediction = _compared(frame[results.prediction])
        edited = differs & (labelled | (filled & (final != prediction)))
        untouched = np.where(labelled, (label == prediction) & ((label != "") | several), label == "")
        used = edited & filled & ~own & (((final != prediction) & in_final) | untouched)
    contested, differ = edited & filled & own, f"“{name}” differs from “{results.label}” in"
    if not in_final and (replaced := used & labelled).any():
        doubts.append(
            f"{differ} {_rows(replaced, 'labelled row')}. There “{name}” is taken as your correction. "
            f"If you edited “{results.label}” instead, delete the column “{name}” from the file."
        )
    if (unclear := edited & ~used & ~contested).any():
        doubts.append(
            f"{differ} {_rows(unclear, 'row')} where the file does not show which of the two you meant. There "
            f"“{results.label}” is kept. To use what “{name}” says, copy it into “{results.label}” in the file."
            + f" An accepted guess counts as your own label once its “{results.source}” says “person”."
            * bool((sources[unclear] == "accepted").any())
        )
    question = f"{differ} {_rows(contested, 'labelled row')}." if contested.any() and not in_final else ""
    taken = used | (contested & in_final)
    spent = results.prediction is not None and bool((taken == edited).all())
    return FinalEdits(frame[name].where(taken, ""), doubts, name, question, spent)


def _final(frame: pd.DataFrame, results: ExportColumns) -> str | None:
    name = final_column(frame, results)
    return name if name in partly_predicted(frame, results) else None


def _compared(cells: pd.Series) -> pd.Series:
    """Capitals, spaces and the order of several classes make no difference."""
    keys = {cell: ";".join(sorted(set(map(class_key, cell.split(";"))) - {""})) for cell in cells.unique()}
    return cells.map(keys).astype("str")


def _rows(which: pd.Series, noun: str) -> str:
    numbers = np.flatnonzero(which) + 1
    return f"{counted(len(numbers), noun)} (number {listed(numbers)}, counting from 1 below the header)"
