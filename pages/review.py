"""Search the rows, correct or add labels and notes, and rename or merge classes."""

from typing import Any

import streamlit as st

from alcore.project import browse
from alcore.project.project import report_of
from pages.ui import panels
from pages.ui.navigation import ensure_routed
from pages.ui.review.editing import class_editor, row_editor, undo_button
from pages.ui.session import current_project
from pages.ui.text import counted, heading, hint

PAGE_ROWS = 200

ensure_routed()
name, project = current_project()
report = report_of(project)
heading("Review", name)
panels.class_counts(report)
left, right = st.columns([5, 2], gap="medium")

with left:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = st.text_input("Search", placeholder="Text in any cell or note", icon=":material/search:")
        show = st.selectbox("Show", browse.FILTERS, width=170)
        class_name = st.selectbox("Class", list(report.classes.values()), None, placeholder="Any", width=150)
        order = st.selectbox("Sort by", browse.sortable(report), None, placeholder="Row", width=150)
        descending = st.toggle("Reverse")
    with st.spinner("Finding rows"):
        rows = browse.find_rows(report, search, show, class_name, order, descending)
    if show == browse.DOUBTFUL:
        hint("Your labels, the least believable first. Each is judged by a model that was not shown it.")
    table, footer = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with footer:
        hint(f"{counted(len(rows), 'row')}. Tick the box at the left of one to edit it.")
        pages = -(-len(rows) // PAGE_ROWS)
        page = st.number_input(f"Page, of {pages:,}", 1, pages, width=130) if pages > 1 else 1
    rows = rows[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    key = f"rows {hash(rows.tobytes())}"

    def pick() -> None:
        if ticked := st.session_state[key].selection.rows:
            st.session_state["review row"] = int(rows[ticked[0]]) + 1

    shown = browse.describe_rows(report, rows, doubts=show == browse.DOUBTFUL)
    # Widths are set at first sight, when there may be no label yet to size them by.
    widths = {name: st.column_config.Column(width=100) for name in ("label", "prediction")}
    selection: dict[str, Any] = {"on_select": pick, "selection_mode": "single-row"}
    table.dataframe(shown, height=450, hide_index=True, column_config=widths, key=key, **selection)

with right:
    row_editor(project, report)
    class_editor(project, report)
    undo_button(project, report)
