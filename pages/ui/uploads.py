"""Reads an uploaded file, shows every guess that was made, and lets the user overrule it."""

from typing import Any

import streamlit as st

from active_labeller import InputError, read_table
from active_labeller.tables import ENCODINGS, Routine, Table
from pages.ui.session import progress_bar
from pages.ui.sources import Source, folder_field, unquoted
from pages.ui.text import hint, plain

SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Vertical bar": "|", "Space": " ", "None: one column": ""}
_ENCODINGS = {f"{script} ({name})": name for name, script in ENCODINGS.items()}
_QUOTES = ["enclose cells", "are ordinary text"]
_NUMBERS = {
    "header": "Header line (0 if there is none)",
    "first_row": "First line of data",
    "footer": "Rows to leave out at the end",
}
_FIELDS = ("sheet", "separator", "encoding", "quotes", *_NUMBERS, "verbatim")
_HELP = {
    "separator": "The character that stands between one cell and the next.",
    "encoding": "How the file stores its letters. Try another if accents or other letters look wrong.",
    "quotes": 'Most CSV files put "quotes" around a cell that has a comma in it. In some, they are part of the text.',
}
_FOLDER = "The folder that holds the pictures"


def read_upload(file: Source, key: str) -> Table | None:
    """The file's table, or None after showing why it cannot be read. The last result is cached for each `key`."""
    identity = f"{key} {getattr(file, 'file_id', file)}"
    last = st.session_state.get(f"{key} read", {})
    sheets = last.get("sheets", []) if last.get("identity") == identity else []
    messages, overrides = st.container(gap="xsmall"), st.container()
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
    notes = table.notes if table else []
    free = [name for name in _FIELDS if name in _NUMBERS or (name == "sheet") == bool(sheets)]
    with messages:
        if table is None:
            st.error(plain(last["error"]))
        for warning in table.warnings if table else []:
            # Each field is drawn once: beside the first warning that it can put right, or else in the expander.
            name = table.doubts.get(warning) if table.doubts.get(warning) in free else ""
            _warning(warning, identity, name, sheets)
            free = [other for other in free if other != name]
        if unusual := [note for note in notes if not isinstance(note, Routine)]:
            hint(" ".join(unusual))
        if folder or last.get("lacks pictures"):
            folder_field(_FOLDER, f"{identity} pictures")
    if table and table.album and not table.options and not options:
        return table  # Pictures alone can be read in only one way.
    opened = table is None or bool(options.keys() - {"pictures"})
    with overrides.expander("Does the table look wrong? Change how the file is read", opened, type="compact"):
        if routine := [note for note in notes if isinstance(note, Routine)]:
            hint(" ".join(routine))
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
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
    guessed: dict[str, Any] = {"key": f"{identity} {name}", "placeholder": "Automatic", "help": _HELP.get(name)}
    guessed["width"] = 280 if name == "encoding" else 205
    if name == "verbatim":
        help = """Some programs write '=1+1 or ="007" so that Excel leaves a cell alone. The app removes those marks."""
        st.checkbox(plain('Keep cells such as ="007" as written'), key=guessed["key"], help=plain(help))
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
