"""Changes what an open project is after."""

import streamlit as st

from active_labeller import Project
from active_labeller.goals import GOALS
from active_labeller.goals.find_rows import USUAL_RECALL
from active_labeller.reports.report import Report
from pages.ui.callbacks import bound


def start_finding(project: Project, name: str) -> None:
    project.set_goal("find", name, target=USUAL_RECALL)


def goal_menu(project: Project, report: Report, place: str) -> None:
    """`place` is where a problem is shown."""
    entries = {goal.title: (key, None) for key, goal in GOALS.items() if key != "find"}
    finds = {f"Find the “{name}” rows": ("find", name) for name in report.classes.values() if not report.several}
    current = f"Find the “{report.search.name}” rows" if report.search else report.goal.title

    def change(title: str) -> None:
        if title in finds:
            start_finding(project, finds[title][1])
        else:
            project.set_goal(*entries[title])

    help = "Your labels stay. A new goal brings its own strategy and target."
    field = bound(place, f"{place} goal {project.path}", current, change)
    st.selectbox("Goal", [*entries, *finds], help=help, width=260, **field)
