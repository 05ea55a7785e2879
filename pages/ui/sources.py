"""Asks for a table's rows: one file, files that belong together, or a folder of pictures."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.ui.text import hint, reported

if TYPE_CHECKING:
    from active_labeller.reports import Report


class Dropped(io.BytesIO):
    """Several uploads as one zip archive."""

    def __init__(self, content: bytes, name: str, file_id: str) -> None:
        super().__init__(content)
        self.name, self.file_id = name, file_id


Source = UploadedFile | Dropped | Path


def source_fields(title: str, key: str) -> Source | None:
    """Files come before a folder."""
    source = dropped_files(title, key)
    with st.container():
        if source is None and (
            folder := folder_field("Or name a folder of pictures, which is much quicker for hundreds", f"{key} folder")
        ):
            return Path(folder)
    return source


def rows_like(report: "Report", example: str, key: str) -> Source | None:
    """For a project's model."""
    if report.has_pictures:
        return source_fields("More pictures, with a table of the same columns if the project has others", key)
    return dropped_files(f"A table with the same columns{example}", key)


def folder_field(title: str, key: str, start: str = "") -> str:
    return unquoted(st.text_input(title, start, key=key, placeholder="Its path on this computer, then Enter"))


def unquoted(typed: str) -> str:
    """Windows and terminals put quotes around a path that is copied."""
    return typed.strip().strip("\"'")


def dropped_files(title: str, key: str, **widget: Any) -> UploadedFile | Dropped | None:
    """Pictures and vectors go with the table that was dropped last."""
    files = st.file_uploader(title, accept_multiple_files=True, key=key, **widget)
    with st.container(), reported():
        if len(files) < 2:
            st.session_state.pop(f"{key} dropped", None)
            return files[0] if files else None
        identity, known = str(hash(tuple(one.file_id for one in files))), st.session_state.get(f"{key} dropped")
        if known is None or known[0] != identity:
            known = st.session_state[f"{key} dropped"] = identity, *_together(files, identity)
        if known[2]:
            hint(known[2])
        return known[1]
    return None


def _together(files: list[UploadedFile], identity: str) -> tuple[UploadedFile | Dropped, str]:
    """And a note on what is left out."""
    from active_labeller.tables import belongs_in_a_bundle, bundled  # The first page should not wait for pandas.

    companions = [one for one in files if belongs_in_a_bundle(one.name, one.getvalue())]
    taken = {one.file_id for one in companions}
    tables = [one for one in files if one.file_id not in taken]
    used = [*tables[-1:], *companions]
    note = f"Only one table is read at a time: the last, {tables[-1].name}." if len(tables) > 1 else ""
    if len(used) == 1:
        return used[0], note
    name = tables[-1].name if tables else "pictures"
    return Dropped(bundled([(one.name, one.getvalue()) for one in used]), name, identity), note
