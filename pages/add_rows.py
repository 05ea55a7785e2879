"""Take another file's rows into the project."""

import streamlit as st

from pages.ui.adding import add_rows_form
from pages.ui.navigation import ensure_routed
from pages.ui.session import current_project
from pages.ui.text import heading, hint, reported
from pages.ui.uploads import read_upload

ensure_routed()
name, project = current_project()
heading("Add rows", name)
hint(
    f"The rows of another file go after this project's {project.report().rows:,}. Your labels, notes and settings "
    "stay, and Undo takes the rows out again."
)
upload = st.file_uploader("A table with the same columns, such as next month's", key=f"upload more {name}")
if upload and (table := read_upload(upload, "upload more")):
    with reported():
        add_rows_form(project, name, table)
