"""What Label offers when a class is rare: to find its rows, and ways to tell the model what they are like."""

import html

import streamlit as st

from active_labeller import Project
from active_labeller.project.project import report_of
from active_labeller.reports.rare_rows import RARE_SHARE, examples, rare_class
from active_labeller.reports.report import Report
from active_labeller.wording import counted
from pages.ui.callbacks import bound, noting_problem, show_problem
from pages.ui.goal_menu import start_finding
from pages.ui.text import hint

SHOWN, LETTERS = 5, 400


def suggest_finding(project: Project, report: Report) -> None:
    declined = st.session_state.setdefault("finding declined", set())
    if project.path in declined or not (name := rare_class(report)):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="xsmall", key="rare"):
        with st.container():
            hint(f"The model expects “{name}” in under {RARE_SHARE:.0%} of the rows. Are those what you are after?")
        if st.button("Find them", type="primary", help="The likeliest come first. Your labels stay."):
            start_finding(project, name)
            st.rerun()
        st.button("No", on_click=declined.add, args=(project.path,))


def search_button(project: Project) -> None:
    if st.button("Search or describe", "seek", type="tertiary", icon=":material/search:"):
        _search(project)


@st.dialog("Show the model what you seek", width="large", on_dismiss="rerun")
def _search(project: Project) -> None:
    report = report_of(project)
    if not report.search:
        st.rerun()  # Another tab has changed the goal.
    name = report.search.name
    if report.reads_terms:
        field = bound("search", "sought", report.descriptions[name], lambda text: project.describe_class(name, text))
        st.text_input("Describe the rows, in words that they might use", placeholder="Then press Enter", **field)
    words = st.text_input("Search the unlabelled rows for an example", placeholder="A few words, then Enter")
    show_problem("search")
    if not words.strip():
        return
    rows = examples(report, words)
    hint(f"{counted(len(rows), 'row')} with all of these words. {report.search.found:,} found so far.")

    def label(row: int) -> None:
        with noting_problem("search"):
            project.set_label(row, name)

    for row in rows[:SHOWN].tolist():
        cells = sorted(report.cells(row), key=lambda cell: cell[2] != "text")
        text = " · ".join(text if kind == "text" else f"{column}: {text}" for column, text, kind in cells if text)
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            shown = html.escape(text[:LETTERS]) + "…" * (len(text) > LETTERS)
            st.html(f'<p class="al-hint"><b>Row {row + 1:,}.</b> {shown}</p>')
            st.button("This is one", key=f"example {row}", on_click=label, args=(row,))
