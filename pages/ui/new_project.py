"""The form that turns a table into a project."""

import csv
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from alcore import InputError, Project, home
from alcore.data import embeddings
from alcore.data.classes import class_key, merge_spellings, natural_order
from alcore.data.columns import KINDS, Column
from alcore.data.leaks import guess_features
from alcore.data.limits import MAX_CLASSES
from alcore.data.results import find_results
from alcore.data.table import Table
from alcore.models import MODELS
from pages.ui import choices, session
from pages.ui.text import counted, heading, hint, reported

PREVIEW_ROWS = 50
LABEL_NAMES = ("label", "labels", "class", "category")


def start(name: str, table: Table, **settings: Any) -> None:
    with session.progress_bar("Preparing the table") as progress:
        project = Project.create(home.path_of(name), table, progress=progress, **settings)
    session.keep(project)
    for key in [key for key in st.session_state if str(key).startswith("upload")]:
        del st.session_state[key]
    session.go_to("label", name)


def setup_form(table: Table) -> None:
    frame, key = table.frame, f"upload {table.name} {hash(tuple(table.frame))}"
    if st.session_state.get("upload guesses", (None,))[0] is not table:
        with st.spinner("Looking at the columns"):
            st.session_state["upload guesses"] = table, guess_features(frame), find_results(frame)
    _, guesses, results = st.session_state["upload guesses"]
    left, right = st.columns([2, 3], gap="large")
    with left:
        heading("What are the classes?", tag="h2")
        settings = _class_fields(frame, results, key)
        names = choices.strategy_names()
        strategy = st.selectbox("How should rows be chosen?", names, format_func=choices.strategy_title)
        hint(choices.strategy_summary(strategy))
        button, more = st.container(), st.expander("More settings", type="compact")
    with right:
        heading(table.name, f"{counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}", "h2")
        st.dataframe(frame.head(PREVIEW_ROWS), height=180, hide_index=True, alt="The first rows")
        hint("Double-click a kind to correct it. The model does not see ignored columns.", "Columns.")
        hidden = {settings["label_column"], settings["answer_key"], *(results or ())}
        columns = _column_editor({name: one for name, one in guesses.items() if name not in hidden}, key)
    with more:
        name = st.text_input("Project name", home.free_name(table.name.split(".")[0]), key=f"{key} name")
        settings |= _more_fields(any(column.kind == "text" for column in columns.values()))
    with button, reported():
        if st.button("Start labelling", type="primary", width="stretch"):
            if not (settings["classes"] or settings["label_column"] or settings["answer_key"]):
                raise InputError("Type the class names, or choose a column that holds some labels.")
            kind, options = choices.resolve(strategy)
            start(name.strip(), table, strategy=kind, options=options, columns=columns, **settings)


def _class_fields(frame: pd.DataFrame, results: tuple[str, ...] | None, key: str) -> dict[str, Any]:
    typed = st.text_input(
        "Class names, with commas between",
        placeholder="spam, not spam",
        help='Put quotes around a name that has a comma: "x, y". You can add more classes later.',
        key="upload classes",
    )
    names = [name for name in frame if name not in (results or ())[1:]]
    likely = results[0] if results else next((name for name in names if name.lower() in LABEL_NAMES), None)
    partly = likely is not None and (bool(results) or (frame[likely] == "").any())
    one, other = st.columns(2)
    label_column = one.selectbox(
        "Labels I already have",
        names,
        names.index(likely) if partly else None,
        placeholder="No such column",
        help="A column in which some rows are labelled and the rest are blank.",
        key=f"{key} labels",
    )
    answer_key = other.selectbox(
        "Answer key",
        names,
        names.index(likely) if likely and not partly else None,
        placeholder="No such column",
        help="A column with every row's true class, for teaching or testing. It is hidden from you and the model.",
        key=f"{key} key",
    )
    if results:
        hint("An earlier export: its labels carry over. Its predictions, skips and notes do not.")
    classes = [name.strip() for name in next(csv.reader([typed], skipinitialspace=True), []) if name.strip()]
    found = [frame[name] for name in (label_column, answer_key) if name]
    cells = pd.concat([pd.Series(classes, dtype="str"), *found])
    merge = True
    if found and cells.nunique() <= 5 * MAX_CLASSES:
        spellings = merge_spellings(cells)
        ordered = [*classes, *sorted(spellings.values(), key=natural_order)]
        shown = list({class_key(name): f"“{spellings[name]}”" for name in ordered}.values())
        hint(f"{', '.join(shown[:30])}. Names that you type get the first keys.", "Classes:")
        if odd := [f"“{cell}” as “{usual}”" for cell, usual in spellings.items() if cell.strip() != usual]:
            merge = st.checkbox("Treat names that differ only in case or spaces as one class", True)
            hint(", ".join(odd[:10]) + ".")
    return {
        "classes": classes,
        "label_column": label_column,
        "answer_key": answer_key,
        "merge_spellings": merge,
    }


def _column_editor(guesses: dict[str, Column], key: str) -> dict[str, Column]:
    rows = [(name, one.kind, one.decimal == ",", one.day_first, one.note) for name, one in guesses.items()]
    edited = st.data_editor(
        pd.DataFrame(rows, columns=["column", "kind", "decimal comma", "day first", "note"]),
        column_config={"kind": st.column_config.SelectboxColumn(options=KINDS, required=True)},
        disabled=["column", "note"],
        hide_index=True,
        height=min(250, 38 + 35 * len(rows)),
        key=f"{key} kinds {hash(tuple(guesses.items()))}",
    )
    return {
        name: replace(guesses[name], kind=kind, decimal="," if comma else ".", day_first=bool(day_first))
        for name, kind, comma, day_first, _ in edited.itertuples(index=False)
    }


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
