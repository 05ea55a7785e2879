"""The earlier projects, to resume, rename or delete."""

import streamlit as st

from active_labeller import InputError, open_projects
from active_labeller.sharing import TEAM, Invitations
from active_labeller.storage import home
from active_labeller.wording import counted
from pages.ui import session
from pages.ui.text import heading, hint, reported

# Older projects go in an expander, so that the samples below stay within reach.
SHOWN = 3


def project_list() -> None:
    names = home.names()
    if names:
        heading("Your projects", tag="h2")
    _rows(names[:SHOWN])
    if older := names[SHOWN:]:
        with st.expander(f"Show {counted(len(older), 'older project')}", type="compact"):
            _rows(older)


def _rows(names: list[str]) -> None:
    for name in names:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                readable = _describe(name)
            in_memory = open_projects.find(home.path_of(name)) is not None
            if st.button("Resume", key=f"resume {name}", type="primary", disabled=not (readable or in_memory)):
                session.go_to("label", name)
            if st.button("Rename", key=f"rename {name}", disabled=not readable):
                _rename(name)
            if st.button("Delete", key=f"delete {name}"):
                _delete(name)


def too_big_advice() -> str:
    return (
        f"A file of over {st.get_option('server.maxUploadSize')} MB cannot be dropped on the Projects page. "
        f"If it is a project file, copy it into {home.folder()}, or open it with the command “alcore FILE”. "
        "If it is a table, split it into smaller files."
    )


def _describe(name: str) -> bool:
    try:
        summary = home.summary(name)
    except InputError as error:
        heading(name, tag="h3")
        hint(str(error))
        return False
    heading(name, f"{summary.labelled:,} of {counted(summary.rows, 'row')} labelled", "h3")
    return True


@st.dialog("Rename the project")
def _rename(name: str) -> None:
    with st.form("rename", border=False):
        new_name = st.text_input("New name", name).strip()
        if st.form_submit_button("Rename", type="primary"):
            with reported():
                home.rename(name, new_name)
                Invitations.here().follow_rename(name, new_name)
                for changed in (name, new_name):
                    open_projects.forget(home.path_of(changed))
                if st.session_state.get("project") == name:
                    st.session_state["project"] = new_name
                st.rerun()


@st.dialog("Delete the project?")
def _delete(name: str) -> None:
    heading(name, tag="h3")
    st.write("Its labels will be deleted too, and this cannot be undone. The file that you started from is kept.")
    with st.container(horizontal=True), reported():
        if st.button("Keep it"):
            st.rerun()
        if st.button("Delete for good", type="primary"):
            Invitations.here().withdraw(TEAM, name)
            home.delete(name)
            open_projects.forget(home.path_of(name))
            if st.session_state.get("project") == name:
                del st.session_state["project"]
            st.rerun()
