"""The target accuracy, and advice on whether to carry on."""

import streamlit as st

from alcore import Project
from alcore.project.report import Report
from pages.ui.callbacks import bound, show_problem
from pages.ui.panels import why_no_accuracy


def stopping_advice(project: Project, report: Report) -> None:
    shown = None if report.target is None else round(100 * report.target, 6)

    def set_target(percent: float | None) -> None:
        project.set_target(None if percent is None else min(percent / 100, 0.999))

    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        # Only a field that starts out empty can be emptied again.
        field = bound("stopping", f"target {project.path}", shown, set_target)
        st.number_input("Target accuracy, %", 1.0, 99.9, None, 1.0, "%g", placeholder="none", width=170, **field)
        advice = report.advice
        st.markdown(
            f"**{advice.state.capitalize()}.** {advice.reason}" if advice else why_no_accuracy(report), width="stretch"
        )
        if report.asks_check_rows:
            help = "Label asks nothing else until they run out. They narrow the interval, and do not change the model."
            field = bound(
                "stopping", f"checks {project.path}", report.choices.check_every == 1, project.ask_only_checks
            )
            st.toggle("Ask only check rows", help=help, **field)
    show_problem("stopping")
