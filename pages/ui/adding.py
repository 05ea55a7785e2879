"""The form that previews the rows of another file, and adds them to the project."""

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.tables import Table
from active_labeller.wording import counted
from pages.ui.session import go_to, progress_bar
from pages.ui.text import hint, plain, reported

PREVIEW_ROWS = 50


def add_rows_form(project: OpenProject, name: str, table: Table) -> None:
    key = f"upload more {id(table)}"
    # Until the user chooses a column of labels, None lets the project find the likeliest.
    column, repeats = st.session_state.get(f"{key} chosen"), st.session_state.get(f"{key} repeats", False)

    def choose() -> None:
        st.session_state[f"{key} chosen"] = st.session_state[f"{key} labels"]

    asked, known = (key, column, repeats), st.session_state.get("upload more plan")
    if known is None or known[0] != asked or project.owner_changed_since(known[2]):
        version = project.report().version
        with st.spinner("Comparing the file with the project"):
            known = st.session_state["upload more plan"] = asked, project.plan_addition(table, column, repeats), version
    addition = known[1]
    left, right = st.columns([2, 3], gap="large")
    with right:
        if len(addition.cells):
            hint(f"Here is a preview of the {counted(len(addition.cells), 'row')} that will be added.")
            st.dataframe(addition.cells.head(PREVIEW_ROWS), height=233, hide_index=True)
        if addition.repeated.any():
            with st.expander(f"See the {counted(int(addition.repeated.sum()), 'row')} that the project has already"):
                st.dataframe(table.frame[addition.repeated].head(1000), height=233, hide_index=True)
    with left:
        if addition.spare_columns and not isinstance(addition.label_column, list):
            options = ["", *addition.spare_columns]
            st.session_state.setdefault(f"{key} labels", addition.label_column or "")
            help = (
                "If people have labelled some of the new rows, choose that column. Rows with a blank stay unlabelled."
            )
            st.selectbox(
                "Column of labels, if the file has one",
                options,
                format_func=lambda one: one or "None",
                key=f"{key} labels",
                help=help,
                on_change=choose,
            )
        for warning in addition.warnings:
            st.warning(plain(warning))
        if addition.repeated.any():
            st.checkbox("Also add the rows that the project has already", key=f"{key} repeats")
        for note in addition.notes:
            hint(note)
        count = len(addition.cells)
        if st.button(f"Add {counted(count, 'row')}", type="primary", disabled=not count, width="stretch", key="add"):
            with reported():
                with progress_bar("Adding the rows") as progress:
                    project.add(addition, known[2], progress)
                go_to("label", name)
