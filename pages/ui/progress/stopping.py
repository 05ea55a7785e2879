"""The goal, its target, and advice on whether to carry on."""

import streamlit as st

from active_labeller import Project
from active_labeller.reports.report import Report
from pages.ui.callbacks import bound, show_problem
from pages.ui.goal_menu import goal_menu
from pages.ui.panels import why_no_accuracy
from pages.ui.text import plain

MEASURES = {
    "accuracy": "The share of the exported table that should be right.",
    "recall": "The share of all the wanted rows that you need to find.",
}


def stopping_advice(project: Project, report: Report) -> None:
    shown = None if report.target is None else round(100 * report.target, 6)

    def set_target(percent: float | None) -> None:
        project.set_target(None if percent is None else min(percent / 100, 0.999))

    box = st.container(border=True)
    with box.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        goal_menu(project, report, "stopping")
        if help := MEASURES.get(report.goal.measure):
            # Only a field that starts out empty can be emptied again.
            field = bound("stopping", f"target {project.path}", shown, set_target)
            title = f"Target {report.goal.measure}, %"
            st.number_input(title, 1.0, 99.9, None, 1.0, "%g", help=help, placeholder="none", width=170, **field)
        if report.asks_check_rows:
            help = "Label asks nothing else until they run out. They narrow the interval, and do not change the model."
            field = bound(
                "stopping", f"checks {project.path}", report.choices.check_every == 1, project.ask_only_checks
            )
            st.toggle("Ask only check rows", help=help, **field)
    advice = report.advice
    box.markdown(f"**{advice.badge.capitalize()}.** {plain(advice.reason)}" if advice else why_no_accuracy(report))
    if advice and advice.statement:
        box.code(advice.statement, None, wrap_lines=True)
    show_problem("stopping")
