"""How right the model is, whether to stop, and what it goes by."""

import streamlit as st

from active_labeller.goals import NO_MODEL
from active_labeller.reports import explain
from pages.ui import panels
from pages.ui.chart import chart, placeholder
from pages.ui.navigation import ensure_routed
from pages.ui.opinions import second_opinion
from pages.ui.progress import figures
from pages.ui.progress.classes import class_by_class, class_shares
from pages.ui.progress.files import file_by_file
from pages.ui.progress.guesses import guess_report
from pages.ui.progress.stopping import stopping_advice
from pages.ui.session import current_project
from pages.ui.text import heading, hint

ensure_routed()
name, project = current_project()
report = project.report()
heading("Progress", name)
panels.accuracy_line(report)
panels.guess_line(report)
panels.class_counts(report)
stopping_advice(project, report)
TABS = ["Charts", "Class by class", "Shares", "What the model goes by", "Second opinion"]
# These are there only in a project that has such a thing.
MORE = {"The machine's guesses": guess_report} if report.guess_column else {}
MORE |= {"File by file": file_by_file} if len(report.file_names) > 1 else {}
charts, classes, shares, model, opinion, *more = st.tabs([*TABS, *MORE], on_change="rerun", key="progress tab")

for tab, draw in zip(more, MORE.values(), strict=True):
    if tab.open:
        with tab:
            draw(report)

if charts.open:
    with charts:
        panels.three_charts(project, report, 320, printable=True)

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
        question = project.ask()
        # A check row's place among the colours would give away the model's guess.
        current = question.row if question and not question.check else None
        left, right = st.columns([2, 3], gap="large")
        with right:
            hint(
                "Similar rows lie close together. Diamonds are your labels; dots have their predicted colour."
                + " A row with several classes has the rarest one's." * report.several
                + " Some rows are drawn as their picture." * report.has_pictures,
                "Map.",
            )
            with st.spinner("Placing the rows"):
                places = explain.table_map(report, current)
            chart(figures.table_map(places, report.classes, current, explain.map_pictures(report, places)), "Map", 460)
        with left:
            hint(panels.model_in_use(report), "Model.")
            if not report.has_model:
                placeholder(NO_MODEL, 200)
            else:
                with st.spinner("Shuffling each column"):
                    moves = explain.column_influence(report).head(12)
                if len(moves) > 1:
                    hint("How much the predictions change when a column is shuffled.", "Columns.")
                    chart(figures.influence(moves), "Influence of columns", 90 + 26 * len(moves))
                for class_name, words in explain.telling_words(report).items():
                    hint(", ".join(words), f"Words for {class_name}:")
