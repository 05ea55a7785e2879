"""The form's fields for the tables to compare on, and for the goal."""

from typing import Any

import numpy as np
import streamlit as st

from active_labeller.comparisons import Dataset
from pages.ui.compare.study import Study
from pages.ui.labelled_tables import Labelled, sample_table, uploaded_tables
from pages.ui.samples import SAMPLES

OWN_FILE, SEVERAL = "A file of mine", "Several tables"
QUICK_SAMPLES = ["Penguins", "Breast cancer", "Two moons"]


def table_fields(before: Study, form: str, **widget: Any) -> tuple[list[Labelled], str | None]:
    """Returns the chosen tables, and the class that the goal's field should start on (None to sort every row)."""
    sources, samples = [*SAMPLES, OWN_FILE, SEVERAL], [one.sample for one in before.tables if one.sample]
    last = SEVERAL if len(before.tables) > 1 else samples[0] if samples else OWN_FILE
    source = st.selectbox("Labelled table", sources, sources.index(last), key=f"{form} table", **widget)
    own, ran = [one for one in before.tables if not one.sample and source == last], before.settings.get("find")
    if source == SEVERAL:
        start = samples if source == last else QUICK_SAMPLES
        chosen = st.multiselect("Sample tables", list(SAMPLES), start, key=f"{form} samples", wrap=True, **widget)
        return [*map(sample_table, chosen), *uploaded_tables(f"{form} several", own, several=True)], None
    if source == OWN_FILE:
        return uploaded_tables(form, own), ran if source == last else None
    return [sample_table(source)], ran if source == last else SAMPLES[source].find


def goal_field(dataset: Dataset, chosen: str | None, form: str, **widget: Any) -> str | None:
    """The class to find, or None to sort every row. The rarest classes come first."""
    counts = np.bincount(dataset.labels)
    titles = {"Sort every row": None} | {
        f"Find “{dataset.classes[label]}” ({counts[label]:,} of {counts.sum():,} rows)": dataset.classes[label]
        for label in np.argsort(counts, kind="stable")
    }
    start = list(titles.values()).index(chosen) if chosen in dataset.classes else 0
    return titles[st.selectbox("Goal", titles, start, key=f"{form} goal {hash(tuple(titles))}", **widget)]
