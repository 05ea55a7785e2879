"""The menu that changes an open project's goal."""

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import bound


def goal_menu(project: OpenProject, report: Report, place: str) -> None:
    """The caller shows any error with `show_problem(place)`."""
    entries = report.goal_menu
    help = "Your labels are kept when you change the goal. Each goal remembers its own strategy and target."
    field = bound(
        place,
        f"{place} goal {project.path}",
        report.goal.menu_title,
        lambda title: project.change_goal(*entries[title]),
    )
    st.selectbox("Goal", list(entries), help=help, width=260, **field)
