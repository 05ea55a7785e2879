"""Add another file's rows to the project."""

import streamlit as st

from pages.ui.adding import add_rows_form
from pages.ui.navigation import ensure_routed, page
from pages.ui.session import current_project
from pages.ui.sources import rows_like
from pages.ui.text import heading, hint, reported
from pages.ui.uploads import read_upload

ensure_routed()
name, project = current_project()
heading("Add rows", name)
hint(
    f"Add the rows of another file after the {project.report().rows:,} that this project has. Your labels, notes and "
    "settings are kept. Adding them is one step, which Undo on the Label page can take back."
)
upload = rows_like(project.report(), ", such as next month's file", f"upload more {name}")
if upload and (table := read_upload(upload, "upload more")):
    with reported():
        add_rows_form(project, name, table)
st.page_link(page("label"), label="Go back without adding rows", icon=":material/arrow_back:")
