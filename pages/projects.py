"""Start a project from a file or a sample, or go back to an earlier one."""

import os
from pathlib import Path

import streamlit as st

from active_labeller.launcher import FILE_VARIABLE
from active_labeller.storage import home
from pages.ui import session
from pages.ui.navigation import ensure_routed
from pages.ui.projects.project_list import project_list, too_big_advice
from pages.ui.samples import SAMPLES
from pages.ui.sources import source_fields
from pages.ui.text import heading, hint, reported

ensure_routed()
heading("Active Labeller", "Label a hundred rows. A model labels the rest, and tells you how right it is.")
upload = source_fields(
    "Drop a table here (CSV, Excel, ODS, Parquet, JSON, RIS or zip), pictures, or a project file. "
    "It all stays on this computer.",
    "new file",
)
# The browser itself refuses a file that is too big, so a style shows this beside its error.
with st.container(key="too-big"):
    hint(too_big_advice())
file = upload or (Path(os.environ[FILE_VARIABLE]) if FILE_VARIABLE in os.environ else None)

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
    heading("Or try a sample", tag="h2")
    samples, across = st.container(key="samples"), -(-len(SAMPLES) // 2)
    columns = [column for _ in range(2) for column in samples.columns(across, border=True)]
    clicked = None
    for column, (title, sample) in zip(columns, SAMPLES.items(), strict=False):
        with column:
            clicked = title if st.button(title, width="stretch") else clicked
            hint(sample.summary)
    if clicked:
        from pages.ui.projects.new_project import start_sample

        with reported():
            start_sample(clicked, SAMPLES[clicked])
    project_list()
