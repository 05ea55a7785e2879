"""The form that turns a table into a project."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from alcore import InputError, Project
from alcore.features import embeddings
from alcore.features.cells import listed
from alcore.features.columns import KINDS, Column
from alcore.features.leaks import LOOKALIKE, guess_features
from alcore.features.results import Results, find_remains, find_results
from alcore.io.table import Table
from alcore.models import MODELS
from alcore.project import home
from alcore.project.origin import Origin, find_origin
from pages.ui import choices, open_projects, session
from pages.ui.projects.class_fields import class_fields
from pages.ui.text import counted, heading, hint, plain, reported

PREVIEW_ROWS = 50


def start(name: str, table: Table, exact: bool = False, **settings: Any) -> None:
    def create(free: str) -> None:
        if settings.get("embeddings"):
            home.approve(settings["embeddings"])
        with session.progress_bar("Preparing the table") as progress:
            open_projects.keep(Project.create(home.path_of(free), table, progress=progress, **settings))

    session.start_once(name, name, create, exact)


def setup_form(table: Table) -> None:
    frame, key = table.frame, f"upload {table.name} {hash(tuple(table.frame))}"
    if st.session_state.get("upload guesses", (None,))[0] is not table:
        with st.spinner("Looking at the columns"):
            results = find_results(frame)
            origin = find_origin(frame, results) if results else None
            guesses = guess_features(frame) | (origin.columns if origin else {})
            st.session_state["upload guesses"] = table, guesses, results, origin
    _, guesses, results, origin = st.session_state["upload guesses"]
    left, right = st.columns([2, 3], gap="large")
    with left:
        heading("What are the classes?", tag="h2")
        settings, question = class_fields(frame, results, origin.classes if origin else [], key)
        names = choices.strategy_names()
        strategy = st.selectbox("How should rows be chosen?", names, format_func=choices.strategy_title)
        hint(choices.strategy_summary(strategy))
        button, more = st.container(), st.expander("More settings", type="compact")
    with right:
        heading(table.name, f"{counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}", "h2")
        hidden = {settings["label_column"], settings["answer_key"], *(results or ())}
        shown = {name: one for name, one in guesses.items() if name not in hidden}
        if results or find_remains(frame):
            st.info(plain(_carried_over(frame, results, origin, shown)))
        st.dataframe(frame.head(PREVIEW_ROWS), height=180, hide_index=True, alt="The first rows")
        hint("Double-click a kind to correct it. The model does not see ignored columns.", "Columns.")
        columns = _column_editor(shown, key)
    with more:
        name = st.text_input("Project name", home.free_name(table.stem), key=f"{key} name")
        settings |= _more_fields(any(column.kind == "text" for column in columns.values()))
    with button, reported():
        if st.button("Start labelling", type="primary", width="stretch"):
            if question:
                raise InputError(question)
            kind, options = choices.resolve(strategy)
            start(name.strip(), table, True, strategy=kind, options=options, columns=columns, **settings)


def _carried_over(frame: pd.DataFrame, results: Results | None, origin: Origin | None, shown: dict[str, Column]) -> str:
    """What an export brings with it, and what it cannot."""
    lacks = ["notes", "the history and its charts", "the strategy, model and target"]
    if results is None:
        said = "This looks like an export without its column label_source. Its predictions are ignored."
        lacks[:0] = ["skips", "which labels were check rows"]
    elif results.label is None:
        said = "This is an earlier export, but its column of labels has been deleted, so no label carries over."
    else:
        labels, sources = (frame[results.label] != "").sum(), frame[results.source]
        checks, skips = (sources == "check").sum(), (sources == "skipped").sum()
        said = f"This is an earlier export. {counted(labels, 'label')} ({counted(checks, 'check row')}) and "
        said += f"{counted(skips, 'skip')} carry over. Its predictions are made afresh."
    if origin:
        said += f" The classes' order and the columns' kinds come from your project “{origin.name}”."
    else:
        lacks[:0] = ["the order of the classes' keys (type the names to set it)", "unused classes", "corrected kinds"]
    said += f" The file does not hold: {'; '.join(lacks)}."
    if ignored := [f"“{name}”" for name, column in shown.items() if column.kind == "ignored"]:
        said += f" The model will not see {listed(ignored, 8)}."
    if alike := [f"“{name}”" for name, column in shown.items() if column.note == LOOKALIKE]:
        said += f" It will see {listed(alike, 8)}. {LOOKALIKE}"
    return said


def _column_editor(guesses: dict[str, Column], key: str) -> dict[str, Column]:
    """The editor starts afresh when its rows change, so the user's corrections are kept apart from it."""
    corrections = st.session_state.setdefault(f"{key} corrections", {})
    editor = f"{key} kinds {hash(tuple(guesses.items()))}"
    if editor not in st.session_state:
        st.session_state[f"{key} opening"] = {name: corrections.get(name, one) for name, one in guesses.items()}
    opening = st.session_state[f"{key} opening"]
    rows = [(name, one.kind, one.decimal == ",", one.day_first, one.note) for name, one in opening.items()]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["column", "kind", "decimal comma", "day first", "note"]),
        column_config={"kind": st.column_config.SelectboxColumn(options=KINDS, required=True)},
        disabled=["column", "note"],
        hide_index=True,
        height=min(250, 38 + 35 * len(rows)),
        key=editor,
    )
    columns = {}
    for name, kind, comma, day_first, _ in edited.itertuples(index=False):
        columns[name] = replace(guesses[name], kind=kind, decimal="," if comma else ".", day_first=bool(day_first))
        corrections.pop(name, None)
        if columns[name] != guesses[name]:
            corrections[name] = columns[name] = replace(columns[name], note="")
    return columns


def _more_fields(has_text: bool) -> dict[str, Any]:
    model = st.selectbox("Model", list(MODELS), format_func=choices.model_title)
    hint(MODELS[model].summary)
    check_every = st.selectbox(
        "Check rows",
        [5, 3, 10, 0],
        format_func=lambda every: f"One question in {every}" if every else "None (no accuracy figure)",
        help="Random rows that the model never learns from. They are what makes the accuracy honest.",
    )
    settings = {
        "model": model,
        "check_every": check_every,
        "seed": st.number_input("Random seed", 0, 2**31, 0),
    }
    if has_text:
        help = 'Helps most when classes differ in meaning, not in words. To install it: pip install ".[text]"'
        if st.toggle("Read text with sentence embeddings", disabled=not embeddings.available(), help=help):
            settings["embeddings"] = st.text_input("Embedding model, or its folder", embeddings.DEFAULT_MODEL)
    return settings
