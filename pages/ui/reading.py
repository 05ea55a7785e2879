"""Reads an uploaded file, shows every guess that was made, and lets the user overrule it."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from alcore import InputError, read_table
from alcore.io.table import Table
from pages.ui.text import hint, plain

SEPARATORS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " ", "None: one column": ""}
ENCODINGS = ["utf-8", "cp1252", "utf-16", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030", "euc_kr"]


def read_upload(file: UploadedFile | Path, key: str) -> Table | None:
    """None, after saying why, if it cannot be read. The session keeps the last result for each `key`."""
    identity = f"{key} {getattr(file, 'file_id', file)}"
    last = st.session_state.get(f"{key} read", {})
    sheets = last.get("sheets", []) if last.get("identity") == identity else []
    messages, overrides = st.container(gap="xxsmall"), st.container()
    options = _arguments({name: st.session_state.get(f"{identity} {name}") for name in _FIELDS})
    if (last.get("identity"), last.get("options")) != (identity, options):
        st.session_state.pop(f"{key} read", None)
        last = {"identity": identity, "options": options, "sheets": sheets, "table": None}
        try:
            with messages, st.spinner("Reading the file"):
                last["table"] = read_table(file, **options)
            last["sheets"] = last["table"].sheets
        except InputError as error:
            last["error"] = str(error)
        st.session_state[f"{key} read"] = last
    with messages:
        if last["table"] is None:
            st.error(plain(last["error"]))
        elif last["table"].notes:
            hint(" ".join(last["table"].notes))
    with overrides.expander("Read the file differently", expanded=last["table"] is None, type="compact"):
        _fields(identity, last["sheets"])
    return last["table"]


def overrides_of(key: str) -> dict[str, Any]:
    """The arguments that the last `read_upload` with this key gave to the reader."""
    return st.session_state[f"{key} read"]["options"]


_FIELDS = ("sheet", "separator", "encoding", "header", "first_row", "footer", "quotes", "verbatim")


def _fields(identity: str, sheets: list[str]) -> None:
    def guessed(name: str) -> dict[str, Any]:
        return {"key": f"{identity} {name}", "placeholder": "guessed", "width": 190}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if sheets:
            st.selectbox("Sheet", sheets, None, **guessed("sheet"))
        else:
            st.selectbox("Separator", list(SEPARATORS), None, accept_new_options=True, **guessed("separator"))
            st.selectbox("Encoding", ENCODINGS, None, accept_new_options=True, **guessed("encoding"))
            st.selectbox("Quotes", ["enclose cells", "are ordinary text"], None, **guessed("quotes"))
        st.number_input("Header line (0 for none)", 0, value=None, **guessed("header"))
        st.number_input("First line of data", 1, value=None, **guessed("first_row"))
        st.number_input("Footer rows to leave out", 0, value=None, **guessed("footer"))
        if not sheets:
            st.checkbox("Keep apostrophes before formulas", key=f"{identity} verbatim")


def _arguments(options: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    if "separator" in given:
        given["separator"] = SEPARATORS.get(given["separator"], given["separator"])
    if "quotes" in given:
        given["quotes"] = given["quotes"] == "enclose cells"
    if given.get("header") == 0:
        given["header"] = None
    return given
