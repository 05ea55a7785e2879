"""How right the model is, whether to stop, and what the model relies on."""

import streamlit as st

from pages.ui import panels
from pages.ui.class_bars import labelled_counts
from pages.ui.navigation import ensure_routed
from pages.ui.opinions import second_opinion
from pages.ui.progress.classes import class_by_class, class_shares
from pages.ui.progress.files import file_by_file
from pages.ui.progress.guesses import guess_report
from pages.ui.progress.methods import chart_methods
from pages.ui.progress.model import model_tab
from pages.ui.progress.stopping import stopping_advice
from pages.ui.session import current_project
from pages.ui.text import heading

ensure_routed()
name, project = current_project()
report = project.report()
heading("Progress", name)
panels.accuracy_line(report)
labelled_counts(report)
stopping_advice(project, report)
TABS = ["Charts", "Class by class", "Shares", "What the model relies on", "Second opinion"]
# These tabs appear only in a project with a column of guesses, or with several files.
MORE = {"Imported guesses": guess_report} if report.guess_column else {}
MORE |= {"File by file": file_by_file} if len(report.file_names) > 1 else {}
charts, classes, shares, model, opinion, *more = st.tabs([*TABS, *MORE], on_change="rerun", key="progress tab")

for tab, draw in zip(more, MORE.values(), strict=True):
    if tab.open:
        with tab:
            draw(report)

if charts.open:
    with charts:
        panels.three_charts(project, report, 260, printable=True)
        chart_methods(report)

if classes.open:
    with classes:
        class_by_class(report)

if shares.open:
    with shares:
        class_shares(report)

if opinion.open:
    with opinion:
        second_opinion(project, report, name)

if model.open:
    with model:
        model_tab(project, report)
