"""The part of the new-project form that asks whether people or a machine made a column's labels."""

from typing import Any

import pandas as pd
import streamlit as st

from active_labeller.labels import ExportColumns, exported_guesses, sounds_like_a_machine
from pages.ui.text import hint, plain

IMPORTED = (
    "From here on, the machine's guesses are called “imported guesses”. As you label, the app measures how good they "
    "are and tries to improve on them."
)
PEOPLE, MACHINE = "People", "A machine, such as a chatbot or a formula"


def maker_key(key: str, column: str) -> str:
    return f"{key} maker of {column}"


def who_made(frame: pd.DataFrame, roles: dict[str, Any], results: ExportColumns | None, key: str) -> dict[str, Any]:
    """The columns of labels and of guesses, as arguments for `OpenProject.create`."""
    column, ours = roles["label_column"], results or ()
    others = [name for name in frame if name not in (column, roles["answer_key"], *ours)]
    if not isinstance(column, str):
        return {"label_column": column, "guesses": None}
    if results and column == results.label:
        return {"label_column": column, "guesses": exported_guesses(frame)}
    st.session_state.setdefault(maker_key(key, column), MACHINE if sounds_like_a_machine(column) else PEOPLE)
    title = plain(f"Who made the labels in “{column}”?")
    if st.radio(title, [PEOPLE, MACHINE], key=maker_key(key, column), horizontal=True) == PEOPLE:
        likely = list(filter(sounds_like_a_machine, others))
        guesses = _column("A column of a machine's guesses, if you have one too", others, key) if likely else None
        if guesses:
            hint(IMPORTED)
        return {"label_column": column, "guesses": guesses}
    hint(IMPORTED)
    return {
        "label_column": _column("A column of labels that people gave, if you have one too", others, key),
        "guesses": column,
    }


def _column(title: str, names: list[str], key: str) -> str | None:
    return st.selectbox(title, names, None, placeholder="None", key=f"{key} {title}") if names else None
