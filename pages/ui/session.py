"""Which project is open. The address holds its name, so that a reload or a second tab finds it again."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

import alcore
from alcore import home
from alcore.store import Store
from pages.ui.navigation import page

if TYPE_CHECKING:
    from alcore.data.table import Progress

# Tabs share an open project. Only a few stay open, since each holds its table in memory.
KEPT = 2
_open: OrderedDict[tuple[Path, bytes], "alcore.Project"] = OrderedDict()
_lock = threading.Lock()


def current_project() -> tuple[str, "alcore.Project"]:
    """Stops the page, with a way on, if there is none."""
    name = st.query_params.get("project") or st.session_state.get("project")
    if not name or not home.path_of(name).exists():
        st.info("That project is not here. It may have been renamed or deleted." if name else "No project is open yet.")
        st.page_link(page("projects"), label="Choose or start a project")
        st.stop()
    st.query_params["project"] = st.session_state["project"] = name
    return name, load(name)


def load(name: str) -> "alcore.Project":
    path = home.path_of(name)
    project = _open.get((path, Store(path).identity))
    if project is None:
        with progress_bar("Opening the project") as progress:
            project = alcore.Project.open(path, progress=progress)
            project.ask()
    keep(project)
    return project


def keep(project: "alcore.Project") -> None:
    key = (project.path, Store(project.path).identity)
    with _lock:
        _open[key] = project
        _open.move_to_end(key)
        while len(_open) > KEPT:
            _open.popitem(last=False)


def go_to(page_name: str, project_name: str) -> None:
    st.session_state["project"] = project_name
    st.switch_page(page(page_name), query_params={"project": project_name})


@contextmanager
def progress_bar(doing: str) -> Iterator["Progress"]:
    bar = st.progress(0.0, doing)

    def progress(share: float, step: str) -> None:
        bar.progress(min(share, 1.0), step)

    try:
        yield progress
    finally:
        bar.empty()
