"""What Label offers when a class is rare: to find its rows, and ways to tell the model what they are like."""

import html

import streamlit as st

from active_labeller.features import Display
from active_labeller.project import OpenProject
from active_labeller.reports import RARE_SHARE, Report, examples, rare_class
from active_labeller.wording import counted
from pages.ui.callbacks import bound, noting_problem, show_problem
from pages.ui.text import hint, plain, reported
from pages.ui.thumbnails import thumbnails

SHOWN, LETTERS = 5, 400


def suggest_finding(project: OpenProject, report: Report) -> None:
    declined = st.session_state.setdefault("finding declined", set())
    if project.path in declined or not (name := rare_class(report)):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="xsmall", key="rare"):
        with st.container():
            hint(
                f"“{name}” seems rare: it is expected in under {RARE_SHARE:.0%} of the rows. Do you mainly want to "
                "find those rows?"
            )
        help = "You will be shown the likeliest rows first. Your labels are kept."
        clicked = st.button("Find them", type="primary", help=help)
        st.button("No", on_click=declined.add, args=(project.path,))
    if clicked:
        with reported():
            project.change_goal("find", name)
            st.rerun()


def search_button(project: OpenProject) -> None:
    if st.button("Search or describe", "seek", type="tertiary", icon=":material/search:"):
        _search(project)


@st.dialog("Show the model what you are looking for", width="large", on_dismiss="rerun")
def _search(project: OpenProject) -> None:
    report = project.report()
    if not (name := report.wanted):
        st.rerun()  # Another tab has changed the goal.
    if report.reads_terms:
        field = bound("search", "sought", report.descriptions[name], lambda text: project.describe_class(name, text))
        st.text_input("Words that those rows are likely to contain", placeholder="Type, then press Enter", **field)
        show_problem("search")
    words = st.text_input("Search the unlabelled rows for an example", placeholder="Type a few words, then press Enter")
    if not words.strip():
        return
    rows = examples(report, words)
    hint(
        f"The search matches {counted(len(rows), 'unlabelled row')}. So far, you have labelled "
        f"{report.counts[name]:,} as “{name}”."
    )

    def label(row: int) -> None:
        with noting_problem(f"example {row}"):
            project.set_label(row, name)

    for row in rows[:SHOWN].tolist():
        cells = [cell for cell in report.card_cells(row) if cell.text]
        text = " · ".join(one.text if one.display is Display.PROSE else f"{one.column}: {one.text}" for one in cells)
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            if report.has_pictures:
                st.html(thumbnails([report.picture(row)], 6), width="content")
            shown = html.escape(text[:LETTERS]) + "…" * (len(text) > LETTERS)
            st.html(f'<p class="al-hint"><b>Row {row + 1:,}.</b> {shown}</p>')
            help = plain(f"Label this row as “{name}”.")
            st.button("This is one", key=f"example {row}", help=help, on_click=label, args=(row,))
        show_problem(f"example {row}")
