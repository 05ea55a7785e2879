"""Label the rows that the strategy suggests, and watch the charts."""

import streamlit as st

from pages.ui import panels, warmup
from pages.ui.class_bars import labelled_counts
from pages.ui.labelling.card import row_card
from pages.ui.labelling.finding import suggest_finding
from pages.ui.labelling.label_audit import suggest_audit
from pages.ui.labelling.toolbar import missing_strategy, toolbar
from pages.ui.navigation import ensure_routed
from pages.ui.session import current_project
from pages.ui.text import hint, reported

CHART_HEIGHT = 145
SAMPLE = (
    "A colleague would like your own opinion of these rows, so no guesses are shown. When you have labelled them all, "
    "press Download CSV and send your colleague that file."
)

ensure_routed()
name, project = current_project()
if slow_work := project.report().goal.preparing:
    with st.spinner(slow_work), reported():
        project.report().goal.prepare()
left, right = st.container(key="labelling").columns([11, 9], gap="medium")
beside = right.container(gap="xxsmall")
counts = beside.container()


@st.fragment(key="card")
def card() -> None:
    with reported():
        report = row_card(project)
        with counts:
            labelled_counts(report)
    warmup.freeze()


@st.fragment(key="charts")
def charts() -> None:
    with reported(), st.container(gap="xxsmall", key="beside-card"):
        report = project.report()
        if report.is_sample:
            hint(SAMPLE, "A second opinion.")
            return
        missing_strategy(project, report)
        panels.accuracy_line(report, brief=True)
        if not report.goal.strategy:
            hint(report.advice.text)
        elif report.advice.state == "reached":
            hint("The Progress page says why, and the Export page has your labelled table.", "You can stop.")
        elif report.guess_column is None:
            panels.unknown_classes(report)
        panels.guess_line(report)
        suggest_finding(project, report)
        suggest_audit(project, report)
        panels.three_charts(project, report, CHART_HEIGHT)
    warmup.freeze()


with left:
    toolbar(name, project)
    card()
with beside:
    charts()
