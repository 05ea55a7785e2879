"""Finds, sorts and describes a project's rows, for reviewing them."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from alcore.arrays import Ints
from alcore.features.cells import cells_of, free_name, normalised
from alcore.features.kinds import BY_NAME
from alcore.project.asking import waiting_check_rows
from alcore.project.export import results
from alcore.project.report import Report

DOUBTFUL = "Doubtful labels"
FILTERS = ("All rows", "Labelled", DOUBTFUL, "Unlabelled", "Skipped", "Check rows", "With a note")
_RESULTS = {"(label)": "label", "(prediction)": "prediction", "(confidence)": "confidence"}


def sortable(report: Report) -> list[str]:
    return [*_RESULTS, *report.data.settings.columns]


def find_rows(
    report: Report, search: str, show: str, class_name: str | None, order: str | None, descending: bool
) -> Ints:
    """An unlabelled row belongs to the class that is predicted for it."""
    state, frame = report.state, report.data.frame
    listed = {"Labelled": state.labels, "Skipped": state.skipped, "Check rows": state.check_rows}
    listed["With a note"] = [row for row, note in state.notes.items() if note]
    rows = np.array(sorted(listed[show]), dtype=np.int64) if show in listed else np.arange(len(frame))
    if show == DOUBTFUL:
        rows = report.doubts.index.to_numpy()
    elif show == "Unlabelled":
        rows = np.delete(rows, list(state.labels))
    if search := unicodedata.normalize("NFC", search.strip()):
        found = np.zeros(len(frame), dtype=bool)
        found[[row for row, note in state.notes.items() if search.lower() in note.lower()]] = True
        for name in report.data.settings.columns:
            found |= np.asarray(pc.match_substring(normalised(cells_of(frame[name]), "NFC"), search, ignore_case=True))
        rows = rows[found[rows]]
    if class_name is not None:
        table = results(report).iloc[rows]
        rows = rows[table["label"].where(table["label"] != "", table["prediction"]) == class_name]
    if order is not None:
        keys = pd.Series(_sort_keys(report, order)).iloc[rows]
        return keys.sort_values(ascending=not descending, kind="stable").index.to_numpy()
    return rows[::-1] if descending else rows


def describe_rows(report: Report, rows: Ints, doubts: bool = False) -> pd.DataFrame:
    """Row numbers count from 1, as on the card."""
    cells = report.data.frame.iloc[rows][list(report.data.settings.columns)]
    ours = results(report).iloc[rows]
    # The guess for the next check row stays hidden here too.
    ours.loc[ours.index.isin(waiting_check_rows(report.data, report.state)[:1]), ["prediction", "confidence"]] = ""
    if doubts:
        doubted = report.doubts.loc[rows]
        ours = ours[["label"]].assign(
            **{"chance it is right": doubted["belief"].round(2), "likeliest": doubted["suggestion"]}
        )
    ours = ours.assign(note=[report.state.notes.get(row, "") for row in rows])
    ours.insert(0, "row", rows + 1)
    return ours.rename(columns=lambda name: free_name(name, cells.columns)).join(cells)


def _sort_keys(report: Report, name: str) -> pd.Series | np.ndarray:
    column = report.data.settings.columns.get(name)
    if column is None:
        cells = results(report)[_RESULTS[name]]
        return cells.where(cells != "")
    return BY_NAME[column.kind].sort_keys(report.data.frame[name], column)
