"""Take the labelled table, the history or the project away, or apply the model to another file."""

import streamlit as st

from alcore import InputError, outputs
from alcore.data.write import Format, check_fits_sheet, guarded_cells, write_table
from alcore.project import standing
from alcore.store import Store
from pages.ui import panels
from pages.ui.downloads import TYPES, download_table
from pages.ui.navigation import ensure_routed
from pages.ui.reading import read_upload
from pages.ui.session import current_project
from pages.ui.text import counted, heading, hint, reported

FORMATS: dict[str, Format] = {"CSV": "csv", "Excel": "xlsx", "Parquet": "parquet"}

ensure_routed()
name, project = current_project()
now = standing(project)
heading("Export", name)
panels.accuracy_line(now)
panels.class_counts(now)
with st.spinner("Predicting every row"):
    table = outputs.labelled_table(now)
label, source, prediction, confidence = table.columns[-4:]
hint(
    f"Every row, with your cells unchanged and four new columns: {label} (your answer, or blank), {source}, "
    + (
        f"{prediction} (the model's answer for every row) and {confidence}."
        if now.learner.view.model
        else f"{prediction} and {confidence}. The last two stay blank until you have labelled rows of two classes."
    )
)
st.dataframe(table.head(50), column_order=[*table.columns[-4:], *table.columns[:-4]], height=220, hide_index=True)

buttons = st.container(horizontal=True)
verbatim = False
if guarded := guarded_cells(table):
    hint(f"A spreadsheet would run {counted(guarded, 'cell')} as a formula, so the CSV puts an apostrophe in front.")
    verbatim = st.checkbox("Write the CSV verbatim, without those apostrophes")
for title, format in FORMATS.items():
    try:
        if format == "xlsx":
            check_fits_sheet(table)
        with buttons:
            download_table(project, f"Download {title}", name, format, verbatim)
    except InputError as error:
        hint(str(error))
hint("Excel drops leading zeros and rounds long numbers when it opens a CSV. The Excel download keeps them.")

left, right = st.columns(2, border=True)
with left:
    heading("Apply this model to another file", tag="h3")
    upload = st.file_uploader("A table with the same columns")
    if upload and (other := read_upload(upload, "apply")):
        with reported():
            predicted = outputs.predicted_table(now, other.frame)
            st.dataframe(predicted.head(50), height=180, hide_index=True)
            file_name = f"{other.name.split('.')[0]} predicted.csv"
            st.download_button(
                "Download predictions",
                lambda: write_table(predicted, "csv", verbatim=verbatim),
                file_name,
                TYPES["csv"],
            )
with right:
    heading("Keep a record", tag="h3")
    store = Store(project.path)
    st.download_button(
        "Download history",
        lambda: write_table(outputs.history(store.events_after(0)), "csv"),
        f"{name} history.csv",
        TYPES["csv"],
        on_click="ignore",
    )
    hint("Every answer, skip, correction and undo, with its time and the strategy that chose the row.")
    st.download_button("Download project file", store.copy, project.path.name, on_click="ignore")
    hint("The table and all your work in one file. Drop it on the Projects page of another computer to carry on.")
