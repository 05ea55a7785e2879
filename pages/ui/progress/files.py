"""The tab of Progress that compares the files which a table is made of."""

import streamlit as st

from active_labeller.reports import Report, by_file
from pages.ui.text import hint


def file_by_file(report: Report) -> None:
    hint(
        "This is the share of each file's rows that have the right class, counting your labels and the model's "
        f"guesses. Each file is measured by its own {report.goal.graded_row}s.",
        "Accuracy.",
    )
    st.dataframe(by_file.accuracy_table(report), hide_index=True)
    hint(
        "This is each class's share of each file, with its likely range in brackets. A dash means that there is no "
        "estimate yet.",
        "Shares.",
    )
    with st.spinner("Working out the shares"):
        st.dataframe(by_file.share_table(report))
