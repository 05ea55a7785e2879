"""Changes what an open project is after."""

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import bound


def goal_menu(project: OpenProject, report: Report, place: str) -> None:
    """`place` is where a problem is shown."""
    entries = report.goal_menu
    help = "Your labels stay. Each goal keeps its own strategy and target."
    field = bound(
        place,
        f"{place} goal {project.path}",
        report.goal.menu_title,
        lambda title: project.change_goal(*entries[title]),
    )
    st.selectbox("Goal", list(entries), help=help, width=260, **field)
