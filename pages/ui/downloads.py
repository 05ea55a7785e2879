"""Download buttons. Each file is made when it is clicked, so it holds every label given by then."""

import streamlit as st

from alcore import Project, outputs
from alcore.data.write import Format
from alcore.project import standing

TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


def download_table(project: Project, title: str, name: str, format: Format, verbatim: bool = False) -> None:
    def content() -> bytes:
        now = standing(project)
        return outputs.table_bytes(outputs.labelled_table(now), format, verbatim, now.material.settings)

    file_name = f"{name} labelled.{format}"
    help = (
        "A cell that a spreadsheet would run gets an apostrophe in front." if format == "csv" and not verbatim else None
    )
    st.download_button(
        title, content, file_name, TYPES[format], help=help, on_click="ignore", icon=":material/download:"
    )
