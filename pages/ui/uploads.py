"""Reads an uploaded file, shows every guess that was made, and lets the user overrule it."""

from typing import Any

import streamlit as st

from active_labeller import InputError, read_table
from active_labeller.tables import ENCODINGS, Table
from pages.ui.session import progress_bar
from pages.ui.sources import Source, folder_field, unquoted
from pages.ui.text import hint, plain

SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " ", "None: one column": ""}
_ENCODINGS = {f"{script} ({name})": name for name, script in ENCODINGS.items()}
_QUOTES = ["enclose cells", "are ordinary text"]
_NUMBERS = {
    "header": "Header line (0 for none)",
    "first_row": "First line of data",
    "footer": "Footer rows to leave out",
}
_FIELDS = ("sheet", "separator", "encoding", "quotes", *_NUMBERS, "verbatim")
_FOLDER = "The folder that holds the pictures"


def read_upload(file: Source, key: str) -> Table | None:
    """None, after saying why, if it cannot be read. The session keeps the last result for each `key`."""
    identity = f"{key} {getattr(file, 'file_id', file)}"
    last = st.session_state.get(f"{key} read", {})
    sheets = last.get("sheets", []) if last.get("identity") == identity else []
    messages, overrides = st.container(gap="xxsmall"), st.container()
    options = _arguments({name: st.session_state.get(f"{identity} {name}") for name in _FIELDS})
    if folder := unquoted(st.session_state.get(f"{identity} pictures", "")):
        options["pictures"] = folder
    if (last.get("identity"), last.get("options")) != (identity, options):
        st.session_state.pop(f"{key} read", None)
        last = {"identity": identity, "options": options, "sheets": sheets, "table": None}
        try:
            with messages, st.spinner("Reading the file"), progress_bar() as progress:
                read = read_table(file, progress=progress, **options)
                last["lacks pictures"] = read.lacks_pictures(progress)
            last["table"], last["sheets"] = read, read.sheets
        except InputError as error:
            last["error"] = str(error)
        st.session_state[f"{key} read"] = last
    table, sheets = last["table"], last["sheets"]
    free = [name for name in _FIELDS if name in _NUMBERS or (name == "sheet") == bool(sheets)]
    with messages:
        if table is None:
            st.error(plain(last["error"]))
        for warning in table.warnings if table else []:
            # A control is drawn once: beside the first warning that it mends, or else with the others.
            name = table.doubts.get(warning) if table.doubts.get(warning) in free else ""
            _warning(warning, identity, name, sheets)
            free = [other for other in free if other != name]
        if table and table.notes:
            hint(" ".join(table.notes))
        if folder or last.get("lacks pictures"):
            folder_field(_FOLDER, f"{identity} pictures")
    if table and table.album and not table.options and not options:
        return table  # Pictures alone can be read in only one way.
    opened = table is None or bool(options.keys() - {"pictures"})
    with (
        overrides.expander("Read the file differently", expanded=opened, type="compact"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for name in free:
            _field(identity, name, sheets)
    return table


def overrides_of(key: str) -> dict[str, Any]:
    """The arguments that the last `read_upload` with this key gave to the reader."""
    return st.session_state[f"{key} read"]["options"]


def _warning(text: str, identity: str, name: str, sheets: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(text))
        if name:
            _field(identity, name, sheets)


def _field(identity: str, name: str, sheets: list[str]) -> None:
    width = 280 if name == "encoding" else 190
    guessed: dict[str, Any] = {"key": f"{identity} {name}", "placeholder": "guessed", "width": width}
    if name == "verbatim":
        st.checkbox('Keep apostrophes before formulas, and ="…"', key=guessed["key"])
    elif name in _NUMBERS:
        st.number_input(_NUMBERS[name], int(name == "first_row"), value=None, **guessed)
    else:
        choices = {"sheet": sheets, "separator": [*SEPARATORS], "encoding": [*_ENCODINGS], "quotes": _QUOTES}[name]
        st.selectbox(name.title(), choices, None, accept_new_options=name in ("separator", "encoding"), **guessed)


def _arguments(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    for name, choices in [("separator", SEPARATORS), ("encoding", _ENCODINGS)]:
        if name in given:
            given[name] = choices.get(given[name], given[name])
    if "quotes" in given:
        given["quotes"] = given["quotes"] == _QUOTES[0]
    if given.get("header") == 0:
        given["header"] = None
    return given
