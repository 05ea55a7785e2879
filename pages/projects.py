"""Start a project from a file or a sample, or go back to an earlier one."""

import os
from pathlib import Path

import streamlit as st

from active_labeller.launcher import FILE_VARIABLE
from active_labeller.storage import home
from pages.ui import session
from pages.ui.navigation import ensure_routed
from pages.ui.projects.project_list import project_list, too_big_advice
from pages.ui.projects.welcome import sample_gallery, three_steps
from pages.ui.sources import source_fields
from pages.ui.text import heading, hint, reported

ensure_routed()
heading("Active Labeller", "Give every row of a big table a category, by labelling only a few yourself.")
steps = st.empty()
upload = source_fields(
    "Drop a table (such as CSV or Excel), pictures or a saved project here. Your data stays on this computer.",
    "new file",
    "A table can be CSV, plain text, Excel, ODS, Parquet, JSON or a list of references (RIS or PubMed), zipped or not. "
    "A saved project ends in .alcore, and comes from the Export page.",
)
# The browser refuses a file that is too big without telling the server, so the style sheet reveals this advice.
with st.container(key="too-big"):
    hint(too_big_advice())
file = upload or (Path(os.environ[FILE_VARIABLE]) if FILE_VARIABLE in os.environ else None)

if not file:
    with steps:
        three_steps()

# The form's modules are imported only when needed, which keeps the first page quick.
if upload and not isinstance(upload, Path) and upload.name.endswith(home.PROJECT):
    content = upload.getvalue()

    def adopt(name: str) -> None:
        from active_labeller.project import OpenProject

        with home.adopting(content, name) as draft:
            OpenProject.read(draft)

    with reported():
        session.start_once(upload.file_id, upload.name.removesuffix(home.PROJECT), adopt)
elif file:
    from pages.ui.projects.new_project import setup_form
    from pages.ui.uploads import read_upload

    if table := read_upload(file, "upload"):
        setup_form(table)

if not upload:
    project_list()
    sample_gallery()
