"""Review's Undo and Redo."""

import uuid
from typing import Any

import streamlit as st

from active_labeller import InputError
from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import noting_problem, show_problem
from pages.ui.component import mount
from pages.ui.text import hint


def undo_buttons(project: OpenProject, report: Report) -> None:
    # One dictionary for all runs, so that a quick second click builds on the first before the page is redrawn.
    seen: dict[str, Any] = st.session_state.setdefault("review seen", {"turn": uuid.uuid4().hex, "done": {}})
    seen["version"] = report.version

    def catch_up() -> None:
        clicks = st.session_state["undo"]["clicks"]
        with noting_problem("undo"), project.held():
            done = seen["done"].get(clicks["id"], 0)
            if clicks["turn"] != seen["turn"] or len(clicks["steps"]) <= done:
                return
            seen["done"][clicks["id"]] = len(clicks["steps"])
            # An overlapping run may have stored an older version, so also accept the one that our last undo made.
            if all(map(project.owner_changed_since, filter(None, (seen["version"], seen.get("undone to"))))):
                seen["turn"] = uuid.uuid4().hex  # Clicks that are on their way were aimed at the same old screen.
                raise InputError(
                    "Nothing was undone or redone: the project had just been changed, here or in another tab or "
                    "program. Check what was saved last, then press the button again."
                )
            for step in clicks["steps"][done:]:
                (project.undo if step == "Undo" else project.redo)()
            seen["undone to"] = project.report().version

    changes = {"Undo": report.last_change, "Redo": report.undone_change}
    with st.container(gap="xxsmall"):
        data = {"turn": seen["turn"], "done": dict(seen["done"]), "changes": changes}
        mount("review/undo", "../labelling/keys", key="undo", data=data, width="content", on_clicks_change=catch_up)
        hint(report.status or "Nothing has been changed yet.")
    show_problem("undo")
