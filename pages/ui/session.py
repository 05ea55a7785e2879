"""Which project is open. The address holds its name, so that a reload or a second tab finds it again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import streamlit as st

from active_labeller import open_projects
from active_labeller.errors import DamagedError, ReplacedError
from active_labeller.storage import home
from pages.ui.navigation import page
from pages.ui.text import heading, hint, plain, reported

if TYPE_CHECKING:
    from active_labeller.features import Progress
    from active_labeller.project import OpenProject


def current_project() -> tuple[str, "OpenProject"]:
    """The open project and its name. If there is none, it links to the Projects page and stops this one."""
    name = st.query_params.get("project") or st.session_state.get("project")
    if not name or not home.path_of(name).exists():
        missing = "That project could not be found. It may have been renamed or deleted."
        st.info(missing if name else "No project is open yet.")
        st.page_link(page("projects"), label="Choose or start a project")
        st.stop()
    st.session_state["project"] = name
    if st.query_params.get("project") != name:
        st.query_params["project"] = name
    st.session_state.pop("started", None)
    # The notices share one container. Otherwise Streamlit would rebuild the rest of the page whenever one appeared.
    with st.container(key="notices"):
        project = st.session_state["open project"] = _load(name)
        _notices(project, name)
    return name, project


def _notices(project: "OpenProject", name: str) -> None:
    from pages.ui.embedding_status import embedding_status

    st.session_state["histories offered"] = project.displaced_histories
    if project.displaced_histories:
        st.warning(
            "This project's file was replaced by another copy of it, perhaps by a sync service. You now see that "
            "copy. It lacks some changes that were made here: you can save those as a new project, or discard them."
        )
        _offer_rescue(project, name, "Discard my version")
    embedding_status(project)


def _load(name: str) -> "OpenProject":
    from active_labeller.project import OpenProject

    path = home.path_of(name)
    with open_projects.one_tab_at_a_time(path):
        project = open_projects.find(path)
        try:
            if project is not None:
                with project.held():
                    pass
        except ReplacedError:
            project = None
        except DamagedError as error:
            assert project is not None
            st.error(plain(f"{error} The app still holds the table and every label that was saved before that."))
            _offer_rescue(project, name)
            st.stop()
        if project is None:
            with st.spinner("Opening the project"):
                project = OpenProject.read(path)
            unknown = [model for model in project.embedding_models if not home.is_approved(model)]
            agreed = not unknown or _agrees_to(unknown, name)
            with progress_bar("Opening the project") as progress:
                project.prepare(agreed, progress)
        open_projects.keep(project)
    return project


def _agrees_to(models: list[str], name: str) -> bool:
    """Stops the page until the user has answered."""
    with (question := st.empty()).container():
        heading(name, tag="h2")
        st.write("This project uses a downloaded model to compare what its texts mean or its pictures show:")
        st.code("\n".join(models), None, wrap_lines=True)
        hint(
            "The model will be loaded from the folder of that name or, if there is none, downloaded from the website "
            "Hugging Face. None of your data is sent. Use it only if you trust whoever gave you the project. "
            "The project also works without it, but its guesses may be worse."
        )
        with st.container(horizontal=True):
            agreed, declined = st.button("Use this model", type="primary"), st.button("Open without it")
    if not (agreed or declined):
        st.stop()
    question.empty()
    for model in models if agreed else ():
        home.approve(model)
    return agreed


def _offer_rescue(project: "OpenProject", name: str, decline: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center"), reported():
        if st.button("Save my version as a new project", type="primary"):
            start_once(f"{name} rescued", f"{name} rescued", lambda free: project.rescue(home.path_of(free)))
        if decline and st.button(decline):
            project.rescue(None)
            st.rerun()


def start_once(click: str, wish: str, make: Callable[[str], object], exact: bool = False) -> None:
    """Calls `make` to save a project under the name `wish`, and opens it. Unless `exact`, a taken name gets a number.

    `click` identifies the button, so that the second click of a double click opens the same project.
    """
    started = st.session_state.setdefault("started", {})
    with open_projects.one_tab_at_a_time(home.folder()):
        name = started.get(click)
        if name is None or not home.path_of(name).exists():
            name = wish if exact else home.free_name(wish)
            if not home.path_of(name).exists():
                started[click] = name
                open_projects.forget(home.path_of(name))
            make(name)
    for key in [key for key in st.session_state if str(key).startswith("upload")]:
        del st.session_state[key]
    go_to("label", name)


def is_starting(click: str) -> bool:
    """Whether `start_once` has begun a project for this button that has not been shown yet."""
    return click in st.session_state.get("started", {})


def go_to(page_name: str, project_name: str) -> None:
    st.session_state["project"] = project_name
    st.switch_page(page(page_name), query_params={"project": project_name})


@contextmanager
def progress_bar(doing: str = "") -> Iterator["Progress"]:
    """Without `doing`, the bar appears only once some progress is reported."""
    bar = st.empty()

    def progress(share: float, step: str) -> None:
        bar.progress(min(share, 1.0), step)

    try:
        if doing:
            progress(0.0, doing)
        yield progress
    finally:
        bar.empty()
