"""What Label offers when every row has a label."""

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.text import hint, reported


def suggest_audit(project: OpenProject, report: Report) -> None:
    if (
        report.goal.needs_labels
        or report.labelled - report.accepted < report.rows
        or sum(map(bool, report.counts.values())) < 2
    ):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container():
            hint("Every row has a label. The model can now point out the labels that look wrong.")
        clicked = st.button("Check my labels", type="primary")
    if clicked:
        with reported():
            project.set_goal("check")
            st.rerun()
