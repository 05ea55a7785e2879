"""Asks what the strategies are compared for."""

from typing import Any

import numpy as np
import streamlit as st

from alcore.simulation.dataset import Dataset


def goal_field(dataset: Dataset, chosen: str | None, **widget: Any) -> str | None:
    """The class to find, or None to sort every row. The rarest classes come first."""
    counts = np.bincount(dataset.labels)
    titles = {"Sort every row": None} | {
        f"Find “{dataset.classes[label]}” ({counts[label]:,} of {counts.sum():,} rows)": dataset.classes[label]
        for label in np.argsort(counts, kind="stable")
    }
    start = list(titles.values()).index(chosen) if chosen in dataset.classes else 0
    return titles[
        st.selectbox("What you are after", titles, start, key=f"compare goal {hash(tuple(titles))}", **widget)
    ]
