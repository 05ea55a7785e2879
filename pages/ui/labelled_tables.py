"""Asks for a table whose classes are all known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from active_labeller import read_table
from active_labeller.comparisons import Dataset
from active_labeller.labels import named_as_labels
from active_labeller.tables import Table
from pages.ui.samples import SAMPLES
from pages.ui.sources import Source, dropped_files
from pages.ui.text import hint
from pages.ui.uploads import overrides_of, read_upload


class Labelled(NamedTuple):
    dataset: Dataset
    source: bytes
    # The sample's title, or empty for a user's file, even one with a sample's name.
    sample: str


def labelled(table: Table, label: str, overrides: dict[str, Any], sample: str = "") -> Labelled:
    return Labelled(replace(Dataset.from_table(table, label), overrides=overrides), table.source, sample)


@st.cache_resource(show_spinner=False)
def sample_table(title: str) -> Labelled:
    return labelled(read_table(SAMPLES[title].path), SAMPLES[title].label, {}, title)


def class_column(table: Table, key: str) -> str:
    names = list(table.frame.columns)
    likely = max(
        range(len(names)),
        key=lambda place: (
            names[place] == "label",
            named_as_labels(names[place]) == 2,
            table.kinds[names[place]] != "vector",
            place,
        ),
    )
    return st.selectbox("Column with the true classes", names, likely, key=f"{key} {hash(tuple(names))}")


def uploaded_tables(key: str, earlier: list[Labelled], several: bool = False) -> list[Labelled]:
    """The uploaded tables. The `earlier` ones are used until the user uploads others or removes them."""
    # The uploader forgets its files when the user changes page, so the tables are also kept in the session.
    name, carried = f"{key} tables", f"{key} carried"

    def forget() -> None:
        st.session_state[name] = st.session_state[carried] = []

    def changed() -> None:
        st.session_state[name] = st.session_state.get(carried, []) if several else []

    title = f"{'Tables' if several else 'A table'} with a column of true classes"
    uploads: Sequence[Source]
    if several:
        uploads = st.file_uploader(title, accept_multiple_files=True, key=f"{key} file", on_change=changed)
    else:
        uploads = [given] if (given := dropped_files(title, f"{key} file", on_change=changed)) else []
    if not uploads:
        st.session_state[carried] = st.session_state.get(name, earlier)
    known = st.session_state.get(carried, earlier) if several or not uploads else []
    if known:
        hint(
            " ".join("Using {}, with its true classes in the column “{}”.".format(*one.dataset.origin) for one in known)
        )
        title = "Stop using " + ("them" if len(known) > 1 else "it")
        st.button(title, f"{key} remove", type="tertiary", icon=":material/close:", on_click=forget)
    found = [_read(upload, f"{key} {place}", several) for place, upload in enumerate(uploads)]
    st.session_state[name] = [*known, *filter(None, found)]
    return st.session_state[name] if all(found) else []


def _read(upload: Source, key: str, named: bool) -> Labelled | None:
    if named:
        hint("", upload.name)
    if (table := read_upload(upload, key)) is None:
        return None
    label, known = class_column(table, key), st.session_state.get(f"{key} dataset")
    if known is None or known[0] is not table or known[1] != label:
        known = st.session_state[f"{key} dataset"] = table, label, labelled(table, label, overrides_of(key))
    hint(known[2].dataset.describe())
    return known[2]
