"""The goal, its target, and advice on whether to carry on."""

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import bound, show_problem
from pages.ui.goal_menu import goal_menu
from pages.ui.progress.methods import TITLE
from pages.ui.text import hint, plain


def stopping_advice(project: OpenProject, report: Report) -> None:
    shown = None if report.target is None else round(100 * report.target, 6)

    def set_target(percent: float | None) -> None:
        project.set_target(None if percent is None else min(percent / 100, 0.999))

    box = st.container(border=True, gap="xsmall")
    with box.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        goal_menu(project, report, "stopping")
        if help := report.goal.measure_help:
            # Only a field that starts out empty can be emptied again.
            field = bound("stopping", f"target {project.path}", shown, set_target)
            title = f"Target {report.goal.measure}, %"
            st.number_input(title, 1.0, 99.9, None, 1.0, "%g", help=help, placeholder="none", width=170, **field)
        if toggle := report.only_random:
            field = bound(
                "stopping", f"checks {project.path}", report.choices.check_every == 1, project.ask_only_checks
            )
            st.toggle(toggle.title, help=toggle.help, **field)
        if report.goal.measure and report.target is None:
            with st.container():
                hint("Set a target to be told when you can stop.")
    advice = report.advice
    with box:
        show_problem("stopping")
        st.markdown(f"{plain(advice.reason)}  \n**What to do next:** {plain(advice.step)}")
        if advice.statement:
            st.code(advice.statement, None, wrap_lines=True)
        with st.popover(TITLE, type="tertiary"):
            st.markdown(plain(report.goal.method))
