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


def source_fields(title: str, key: str, help: str | None = None) -> Source | None:
    """An uploader and, until a file is dropped on it, a field for the path of a folder."""
    with st.container(horizontal=True):
        with st.container(gap="xxsmall"):
            source = dropped_files(title, key, help=help)
        if source is not None:
            return source
        with st.container(width=290, gap="xxsmall"):
            folder = folder_field("Or use a folder of pictures", f"{key} folder")
            hint("This is much quicker for hundreds of them.")
    return Path(folder) if folder else None


def rows_like(report: "Report", example: str, key: str) -> Source | None:
    """Asks for a file with the same columns as the project's table."""
    if report.has_pictures:
        return source_fields(
            "Drop more pictures here. If the project has other columns, add a table with those too.", key
        )
    return dropped_files(f"A table with the same columns{example}", key)


def folder_field(title: str, key: str, start: str = "") -> str:
    return unquoted(st.text_input(title, start, key=key, placeholder="Paste the folder's path, and press Enter"))


def unquoted(typed: str) -> str:
    """Windows and terminals put quotes around a path that is copied."""
    return typed.strip().strip("\"'")


def dropped_files(title: str, key: str, **widget: Any) -> UploadedFile | Dropped | None:
    """An uploader for several files. Pictures and vectors are bundled with the table that was dropped last."""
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
    """The files as one source, and a note if any table was left out."""
    from active_labeller.tables import belongs_in_a_bundle, bundled  # The first page should not wait for pandas.

    companions = [one for one in files if belongs_in_a_bundle(one.name, one.getvalue())]
    taken = {one.file_id for one in companions}
    tables = [one for one in files if one.file_id not in taken]
    used = [*tables[-1:], *companions]
    note = (
        f"Only one table can be read at a time, so the last one, {tables[-1].name}, is used." if len(tables) > 1 else ""
    )
    if len(used) == 1:
        return used[0], note
    name = tables[-1].name if tables else "pictures"
    return Dropped(bundled([(one.name, one.getvalue()) for one in used]), name, identity), note
