"""Finds, sorts and describes a project's rows, for reviewing them."""

import unicodedata
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from active_labeller.features.cells import cells_of, normalised
from active_labeller.features.kinds import kind_of, shown_columns
from active_labeller.features.kinds.base import natural_order
from active_labeller.features.pictures import thumbnail
from active_labeller.people.disagreements import disagreements
from active_labeller.reports.export import results, with_class
from active_labeller.reports.report import Report
from alcore.arrays import Ints

ALL, DOUBTFUL, CONFLICTS = "All rows", "Doubtful labels", "Identical rows, different labels"
DISAGREEMENTS = "People disagreed"
FILTERS: dict[str, Callable[[Report], Collection[int]]] = {
    ALL: lambda report: np.arange(report.rows),
    "Labelled": lambda report: sorted(report.state.labels),
    "Unlabelled": lambda report: np.delete(np.arange(report.rows), list(report.state.labels)),
    "Needs review": lambda report: np.flatnonzero(report.unsure.flagged),
    DOUBTFUL: lambda report: report.doubts.index[report.doubts["label"] != report.doubts["suggestion"]],
    CONFLICTS: lambda report: report.conflicts,
    DISAGREEMENTS: lambda report: disagreements(report.state),
    "Accepted guesses": lambda report: sorted(report.evidence.accepted),
    "Labelled in bulk": lambda report: sorted(row for row, one in report.state.provenance.items() if one.in_bulk),
    "Skipped": lambda report: sorted(report.state.skipped),
    "Check rows": lambda report: sorted(report.evidence.check_rows),
    "With a note": lambda report: sorted(row for row, note in report.state.notes.items() if note),
}
# What can be sorted by besides the table's columns. No column's name is a number.
ROW, LABEL, GUESS, CHANCE, NOTE = range(5)
MAX_LETTERS = 600


def find_rows(
    report: Report,
    search: str = "",
    show: str = ALL,
    class_name: str | None = None,
    order: str | int | None = None,
    descending: bool = False,
) -> Ints:
    """An unlabelled row belongs to the class that is predicted for it."""
    rows = np.asarray(FILTERS[show](report), dtype=np.int64)
    if search := unicodedata.normalize("NFC", search.strip()):
        rows = rows[_matches(report, search)[rows]]
    if class_name is not None:
        one = next((one for one, name in report.classes.items() if name == class_name), None)
        rows = rows[:0] if one is None else rows[with_class(report, one)[rows]]
    if order is None:
        return rows
    keys = _sort_keys(report, rows, order, show == DOUBTFUL)
    return pd.Series(keys).set_axis(rows).sort_values(ascending=not descending, kind="stable").index.to_numpy()


def surest_guesses(report: Report) -> dict[str, Ints]:
    """For each class, the unlabelled rows that the model calls that, the surest first.

    Future check rows are included. Leaving them out would make them unlike the other rows, and bias the accuracy.
    """
    if report.guesses is None:
        return {}
    (guesses, confidence), offered = report.guesses, np.ones(report.rows, bool)
    offered[[*report.state.labels, *report.goal.waiting_check_rows[:1]]] = False
    rows = np.flatnonzero(offered)
    rows = rows[np.argsort(-confidence[rows], kind="stable")]
    groups = {
        report.state.naming.of(label): rows[guesses[rows] == label] for label in np.unique(guesses[rows]).tolist()
    }
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def guesses_for(report: Report, rows: Ints) -> dict[int, str]:
    """What accepting the model's class would set. It replaces no label."""
    table = results(report).iloc[rows]
    table = table[(table["label"] == "") & (table["prediction"] != "")]
    return dict(zip(table.index.tolist(), table["prediction"].tolist(), strict=True))


def repeated_guesses(report: Report, labels: dict[int, Any]) -> set[int]:
    """The unlabelled ones among these rows, if the labels merely repeat the model on all of them."""
    guessed = guesses_for(report, np.fromiter(labels, np.int64))
    return set(guessed) if all(labels[row] == guess for row, guess in guessed.items()) else set()


def describe_rows(report: Report, rows: Ints, doubts: bool = False) -> list[dict[str, Any]]:
    table = _ours(report, rows, doubts)
    cells = [[cell.text for cell in report.cells(row)] for row in rows.tolist()]
    return [
        {
            "row": row,
            "label": label,
            "guess": guess,
            "chance": None if pd.isna(chance) else chance,
            "note": note,
            "cells": [cell[:MAX_LETTERS] + "…" * (len(cell) > MAX_LETTERS) for cell in own],
            "picture": thumbnail(report.picture(row)) if report.has_pictures else None,
        }
        for (row, label, guess, chance, note), own in zip(table.itertuples(index=False), cells, strict=True)
    ]


def _ours(report: Report, rows: Ints, doubts: bool) -> pd.DataFrame:
    """Among doubts, the guess is the suggestion, and the chance is the label's."""
    found = results(report).iloc[rows]
    guess, chance = found["prediction"], pd.to_numeric(found["confidence"])
    if doubts:
        guess, chance = (report.doubts.loc[rows, name] for name in ("suggestion", "belief"))
    # The guess for the next check row stays hidden here too.
    shown = ~np.isin(rows, report.goal.waiting_check_rows[:1])
    notes = pd.Series(report.state.notes, dtype="str").reindex(rows, fill_value="")
    columns = rows, found["label"], guess.where(shown, ""), chance.where(shown).astype(float), notes
    return pd.DataFrame(dict(enumerate(columns)), rows)


def _matches(report: Report, search: str) -> np.ndarray:
    found = np.zeros(report.rows, dtype=bool)
    found[[row for row, note in report.state.notes.items() if search.lower() in note.lower()]] = True
    shown = shown_columns(report.data.settings.columns)
    for column in (results(report)["label"], *(report.data.frame[name] for name in shown)):
        found |= np.asarray(pc.match_substring(normalised(cells_of(column), "NFC"), search, ignore_case=True))
    return found


def _sort_keys(report: Report, rows: Ints, order: str | int, doubts: bool) -> pd.Series | np.ndarray:
    if isinstance(order, str):
        column = report.data.settings.columns[order]
        return kind_of(column).sort_keys(report.data.frame[order].iloc[rows], column)
    values = _ours(report, rows, doubts)[order]
    return values if order in (ROW, CHANCE) else natural_order(values)
