"""Asks for a table whose classes are all known."""

import streamlit as st

from alcore import read_table
from alcore.data.table import Table
from alcore.simulation.dataset import Dataset
from pages.ui.reading import read_upload
from pages.ui.samples import SAMPLES


@st.cache_resource(show_spinner=False)
def sample_dataset(title: str) -> Dataset:
    return Dataset.from_table(read_table(SAMPLES[title].path), SAMPLES[title].label)


def class_column(table: Table, key: str) -> str:
    names = list(table.frame.columns)
    likely = names.index("label") if "label" in names else len(names) - 1
    return st.selectbox("Column with the true classes", names, likely, key=f"{key} {hash(tuple(names))}")


def uploaded_dataset(key: str) -> Dataset | None:
    upload = st.file_uploader("A table with a column of true classes", key=f"{key} file")
    table = read_upload(upload, key) if upload else None
    if table is None:
        return None
    label, known = class_column(table, key), st.session_state.get(f"{key} dataset")
    if known is None or known[0] is not table or known[1] != label:
        known = st.session_state[f"{key} dataset"] = table, label, Dataset.from_table(table, label)
    return known[2]
