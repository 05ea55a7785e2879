"""Asks for a table whose classes are all known."""

from dataclasses import replace

import streamlit as st

from alcore import read_table
from alcore.io.table import Table
from alcore.simulation.dataset import Dataset
from pages.ui.reading import overrides_of, read_upload
from pages.ui.samples import SAMPLES
from pages.ui.text import hint


@st.cache_resource(show_spinner=False)
def sample_dataset(title: str) -> Dataset:
    return Dataset.from_table(read_table(SAMPLES[title].path), SAMPLES[title].label)


def class_column(table: Table, key: str) -> str:
    names = list(table.frame.columns)
    likely = names.index("label") if "label" in names else len(names) - 1
    return st.selectbox("Column with the true classes", names, likely, key=f"{key} {hash(tuple(names))}")


def uploaded_dataset(key: str, earlier: Dataset | None = None) -> Dataset | None:
    upload = st.file_uploader("A table with a column of true classes", key=f"{key} file")
    known = st.session_state.get(f"{key} dataset", earlier and (None, None, earlier))
    # The uploader forgets its file on a page switch.
    if known and not upload:
        hint("Using {}, with its classes in {}.".format(*known[2].origin))
        return known[2]
    if not upload or (table := read_upload(upload, key)) is None:
        return None
    label = class_column(table, key)
    if known is None or known[0] is not table or known[1] != label:
        dataset = replace(Dataset.from_table(table, label), overrides=overrides_of(key))
        known = st.session_state[f"{key} dataset"] = table, label, dataset
    hint(known[2].describe())
    return known[2]
