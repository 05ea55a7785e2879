"""Search the rows, label many at once, correct labels and notes, and rename or merge classes."""

import streamlit as st

from pages.ui.class_bars import labelled_counts
from pages.ui.navigation import ensure_routed
from pages.ui.review.editing import class_editor, row_editor
from pages.ui.review.lists import browse_rows, confirm_guesses
from pages.ui.review.rows import settle
from pages.ui.review.undo import undo_buttons
from pages.ui.session import current_project
from pages.ui.text import heading

WAYS = {"Search and edit": browse_rows, "Confirm the model's guesses": confirm_guesses}

ensure_routed()
name, project = current_project()
settle(project)
report = project.report()
with st.container(horizontal=True, vertical_alignment="center"):
    heading("Review", name)
    offered = list(WAYS)[: 1 + (report.has_model and report.labelled < report.rows)]
    way = offered[0]
    if len(offered) > 1:
        way = st.segmented_control(
            "What to do",
            offered,
            default=way,
            required=True,
            label_visibility="collapsed",
            key="way",
            bind="query-params",
        )
labelled_counts(report)
left, right = st.columns([3, 1], gap="medium")

with left:
    WAYS[way](project, report)
with right:
    undo_buttons(project, report)
    row_editor(project, report)
    class_editor(project, report)
