"""Changes what an open project is after."""

import streamlit as st

from active_labeller.goals import GOALS
from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import bound


def set_goal(project: OpenProject, goal: str, wanted: str | None) -> None:
    project.set_goal(goal, wanted, target=GOALS[goal].usual_target)


def goal_menu(project: OpenProject, report: Report, place: str) -> None:
    """`place` is where a problem is shown."""
    entries = report.goal_menu
    help = "Your labels stay. A new goal brings its own strategy and target."
    field = bound(
        place, f"{place} goal {project.path}", report.goal.menu_title, lambda title: set_goal(project, *entries[title])
    )
    st.selectbox("Goal", list(entries), help=help, width=260, **field)
