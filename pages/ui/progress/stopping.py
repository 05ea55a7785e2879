"""The target accuracy, and advice on whether to carry on."""

import streamlit as st

from alcore import Project
from alcore.project.report import Report
from pages.ui.callbacks import bound, show_problem
from pages.ui.panels import why_no_accuracy
from pages.ui.text import counted

STATES = {
    "reached": "**Reached.** The whole interval is above your target, so you can stop and export.",
    "still improving": "**Still improving.** The model's predictions are changing as you label.",
    "levelled off": "**Levelled off.** Recent labels changed little. Try another model, or review doubtful labels.",
}


def stopping_advice(project: Project, report: Report) -> None:
    choices, settings = report.state.choices, report.data.settings
    shown = None if choices["target"] is None else round(100 * choices["target"], 6)

    def set_target(percent: float | None) -> None:
        project.set_target(None if percent is None else min(percent / 100, 0.999))

    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        # Only a field that starts out empty can be emptied again.
        field = bound("stopping", f"target {project.path}", shown, set_target)
        st.number_input("Target accuracy, %", 1.0, 99.9, None, 1.0, "%g", placeholder="none", width=170, **field)
        st.markdown(_advice(report), width="stretch")
        if settings.check_every:
            help = "Label asks nothing else until they run out. They narrow the interval, and do not change the model."
            field = bound("stopping", f"checks {project.path}", choices["check_every"] == 1, project.ask_only_checks)
            st.toggle("Ask only check rows", help=help, **field)
    show_problem("stopping")


def _advice(report: Report) -> str:
    if report.advice is None:
        return why_no_accuracy(report)
    state, needed = report.advice
    if state == "reached":
        return STATES[state]
    if report.state.choices["target"] is None:
        return f"{STATES[state]} Set a target to be told when you can stop."
    if needed is None:
        return f"{STATES[state]} Too few check rows are left to tell whether the target is met."
    if needed == 0:
        return f"{STATES[state]} The model is clearly below the target."
    return f"{STATES[state]} About {counted(needed, 'more check row')} would settle whether the target is met."
