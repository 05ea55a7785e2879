"""Asks which column of an export the person corrected, where the file cannot show it."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from active_labeller.labels import ExportColumns, final_edits
from pages.ui.text import hint, plain


class Corrected(NamedTuple):
    # The column to read the labels from, which is the export's own even if `final_label` was chosen.
    labels: Any
    # Arguments for `OpenProject.create`. There are some only if the corrections are in `final_label`.
    final: dict[str, str]
    # What the user still has to answer, if anything.
    question: str = ""


def corrected_column(
    frame: pd.DataFrame, results: ExportColumns | None, chosen: Any, several: bool, key: str
) -> Corrected:
    """`chosen` is the column of labels that the form shows."""
    if not (results and results.label and chosen):
        return Corrected(chosen, {})
    edits, answer = final_edits(frame, results, several), chosen
    if chosen == results.label and edits.contested:
        hint(f"{edits.contested} The file does not show which of the two you corrected.")
        names, title = [results.label, str(edits.column)], "Which column did you correct?"
        answer = st.radio(title, names, None, format_func=plain, key=f"{key} corrected", horizontal=True)
    if answer is None:
        return Corrected(chosen, {}, "First say above which column you corrected.")
    return Corrected(results.label, {"label_column": answer}) if answer == edits.column else Corrected(chosen, {})
