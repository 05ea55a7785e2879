"""The part of the new-project form that shows how each column will be used, and lets the user change it."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from active_labeller.features import AMBIGUOUS, BY_NAME, LOOKALIKE, Column, used_columns
from active_labeller.tables import Table, settled, unread_cells
from active_labeller.wording import counted, listed
from pages.ui.text import hint, plain, reported

HEADINGS: dict[str, Any] = {
    "column": "Column",
    "decimal comma": st.column_config.CheckboxColumn("Decimal comma", help="Tick if 1,5 means one and a half."),
    "day first": st.column_config.CheckboxColumn("Day first", help="Tick if 03/04/2024 means 3 April."),
    "kind": st.column_config.SelectboxColumn("Kind", options=list(BY_NAME), required=True),
    "note": "Note",
}


def column_fields(table: Table, guesses: dict[str, Column], key: str) -> dict[str, Column]:
    """The guessed kinds of column, with the user's corrections. The editor opens by itself if a guess is doubtful."""
    summary = st.container()
    doubtful = any(AMBIGUOUS in one.note or one.note == LOOKALIKE for one in guesses.values())
    with st.expander("Change how the columns are used", doubtful, type="compact"):
        hint(
            "The app has guessed what kind of value each column holds. Double-click a kind to change it. "
            "Choose “ignored” to hide a column from the model."
        )
        columns = _checked(table, _editor(guesses, key), guesses)
    with summary:
        hint(_summary(columns))
    return columns


def _summary(columns: dict[str, Column]) -> str:
    used = used_columns(columns)
    seen, ignored = ([f"“{name}”" for name in columns if (name in used) == wanted] for wanted in (True, False))
    learns = f"The model will learn from {counted(len(seen), 'column')}" + f": {listed(seen, 4)}" * bool(seen) + "."
    return learns + f" It will ignore {listed(ignored, 4)}." * bool(ignored)


def _checked(table: Table, columns: dict[str, Column], guesses: dict[str, Column]) -> dict[str, Column]:
    """Warns if a column cannot be read as the kind that the user chose."""
    corrected = {name: one for name, one in columns.items() if one.kind != guesses[name].kind}
    with reported():
        for problem in unread_cells(table.frame, corrected, table.album):
            st.warning(plain(problem))
    return columns | settled(table.frame, corrected, table.album)


def _editor(guesses: dict[str, Column], key: str) -> dict[str, Column]:
    """Streamlit resets the editor when its rows change, so the user's corrections are stored separately."""
    corrections = st.session_state.setdefault(f"{key} corrections", {})
    editor = f"{key} kinds {hash(tuple(guesses.items()))}"
    if editor not in st.session_state:
        st.session_state[f"{key} opening"] = {name: corrections.get(name, one) for name, one in guesses.items()}
    opening = st.session_state[f"{key} opening"]
    rows = [(name, one.kind, one.decimal == ",", one.day_first, one.note) for name, one in opening.items()]
    changed = st.session_state.get(editor, {}).get("edited_rows", {}).values()
    kinds = {one.kind for one in opening.values()} | {row.get("kind") for row in changed}
    ticks = [kind.tick_box for name, kind in BY_NAME.items() if kind.tick_box and name in kinds]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["column", "kind", "decimal comma", "day first", "note"]),
        column_config=HEADINGS,
        disabled=["column", "note"],
        # Show a tick box only if some column is of the kind that it applies to.
        column_order=["column", "kind", *ticks, "note"],
        hide_index=True,
        key=editor,
    )
    columns = {}
    for name, kind, comma, day_first, _ in edited.itertuples(index=False):
        columns[name] = replace(guesses[name], kind=kind, decimal="," if comma else ".", day_first=bool(day_first))
        corrections.pop(name, None)
        if columns[name] != guesses[name]:
            corrections[name] = columns[name] = replace(columns[name], note="")
    return columns
