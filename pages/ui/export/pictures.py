"""Saves a project's pictures into a folder for each class."""

import io
from pathlib import Path

import streamlit as st

from active_labeller import InputError
from active_labeller.project import OpenProject
from active_labeller.wording import counted
from pages.ui.downloads import download
from pages.ui.session import progress_bar
from pages.ui.sources import folder_field
from pages.ui.text import heading, hint, plain, reported

# A download is held in memory several times over.
MAX_ZIP_BYTES = 10**9


class _Limited(io.BytesIO):
    def write(self, content: bytes) -> int:  # type: ignore[override]
        if self.tell() + len(content) > MAX_ZIP_BYTES and len(content) > 1000:  # The archive's index must still fit.
            raise InputError("These pictures are too large to download as one file. Save them into a folder instead.")
        return super().write(content)


def sorted_pictures(project: OpenProject, name: str) -> None:
    heading("Sort the pictures into folders", tag="h3")
    hint("Each picture is copied into a folder for its final class. Your own files are never moved or changed.")
    left, right = st.columns(2)
    with left:
        target = folder_field("A new folder to save them in", f"sorted into {name}")
    with right:
        originals = (
            folder_field("The folder that holds the originals (needed only if a warning asks)", f"originals {name}")
            or None
        )
    with st.container(), reported():
        _say_if_lost(project, originals)

    def zipped() -> bytes:
        with progress_bar() as progress:
            saved = project.save_pictures(file := _Limited(), originals, progress)
        if saved.warning:
            st.warning(plain(saved.warning))
        return file.getvalue()

    with st.container(horizontal=True):
        clicked = st.button("Save into that folder", icon=":material/folder:")
        with st.container():
            download("Download as a zip", zipped, f"{name} sorted.zip", project=project)
    with reported():
        if clicked:
            if not (path := Path(target).expanduser()).is_absolute():
                raise InputError(f"Type the new folder's whole path, such as {Path.home() / f'{name} sorted'}.")
            with progress_bar("Copying the pictures") as progress:
                saved = project.save_pictures(path, originals, progress)
            st.success(plain(f"Saved {counted(saved.files, 'file')} in {path}."))
            if saved.warning:
                st.warning(plain(saved.warning))


def _say_if_lost(project: OpenProject, originals: str | None) -> None:
    """Warns if the original pictures cannot be found. The search can be slow, so its result is cached."""
    key = f"finds originals {project.path} {project.report().rows} {originals}"
    if key not in st.session_state:
        st.session_state[key] = project.finds_originals(originals)
    if not st.session_state[key]:
        lost = "The originals are not in that folder." if originals else "The app cannot find the original files."
        st.warning(
            f"{lost} Type the path of the folder that holds them. Otherwise the project's smaller copies will be saved."
        )
