"""Review's list of rows. Ticks stay in the browser, which sends a change until it has a receipt, as the card does."""

import uuid
from collections import defaultdict
from typing import Any

import numpy as np
import streamlit as st

from active_labeller import InputError
from active_labeller.errors import StaleError
from active_labeller.labels import NOTHING
from active_labeller.palette import class_colour
from active_labeller.project import OpenProject
from active_labeller.reports import Report, browse
from active_labeller.wording import counted
from alcore.arrays import Ints
from pages.ui.component import mount

KEPT_VERSIONS = 3


def row_list(
    project: OpenProject, report: Report, rows: Ints, query: list, doubts: bool, about: dict[str, Any]
) -> None:
    """`query` identifies the list. The ticks are cleared when it changes."""

    def follow() -> None:
        if focus := _sent(project).get("focus"):
            st.session_state["review row"] = focus["row"] + 1

    # In a team the model moves on while the list is read, and a change must mean the rows and guesses that were shown.
    painted = st.session_state.setdefault("review painted", {})
    painted[report.version] = report
    while len(painted) > KEPT_VERSIONS:
        del painted[next(iter(painted))]
    data = about | {
        "name": _key(project),
        "session": _session(),
        "receipt": dict(_receipt(project)),
        "nothing": NOTHING if report.several else None,
        "version": report.version,
        "query": query,
        "doubts": doubts,
        "hasModel": report.has_model,
        "grid": report.has_pictures,
        "columns": [{"name": name, "display": display} for name, _, display in report.cells(0)],
        "classes": [{"name": name, "colour": class_colour(label)} for label, name in report.classes.items()],
        "rows": browse.describe_rows(report, rows, doubts),
    }
    changes = {"on_outbox_change": lambda: None, "on_place_change": lambda: None, "on_focus_change": follow}
    mount("review/rows", "../labelling/outbox", "../labelling/keys", "table", key=_key(project), data=data, **changes)


def place(project: OpenProject, query: list) -> dict[str, Any]:
    """The order and the page that were asked for. A new search starts on its first page, and a new filter unsorted."""
    asked, start = _sent(project).get("place"), {"order": None, "descending": False, "page": 0}
    if not asked or asked["query"][1] != query[1]:
        return start
    return {name: asked[name] for name in start} | ({} if asked["query"] == query else {"page": 0})


def steady(project: OpenProject, report: Report, name: str | None) -> Report:
    """The report that the guesses for this class were first shown from, until the person has dealt with them.

    Embeddings or a colleague's answer can change the model at any time. Without this, new rows would arrive already
    ticked, and could be confirmed unread.
    """
    turn = _key(project), name, _receipt(project).get("id")
    shown_at, shown = st.session_state.get("review steady", (None, report))
    if shown_at != turn or shown.has_model_of(report):
        return report
    if project.owner_changed_since(shown.version) and not project.only_notes_changed(shown.version):
        return report
    return shown


def hold_steady(project: OpenProject, report: Report, name: str) -> None:
    st.session_state["review steady"] = (_key(project), name, _receipt(project).get("id")), report


def passed_over(project: OpenProject) -> dict[str, list[int]]:
    """For each class, the rows that were unticked in this tab."""
    return st.session_state.setdefault(f"{_key(project)} passed", defaultdict(list))


def settle(project: OpenProject) -> None:
    """Saves the change that the list has sent, if it is new. Call it before anything is drawn."""
    # Do not touch session state between saving a change and acknowledging it: Streamlit may stop the run there.
    event, receipt, passed = _sent(project).get("outbox"), _receipt(project), passed_over(project)
    painted = st.session_state.get("review painted", {})
    if not event or event["session"] != _session() or event["id"] == receipt.get("id"):
        return
    done = error = ""
    with project.held():
        if event["id"] == receipt.get("id"):
            return  # A run that this one overtook has saved it meanwhile.
        try:
            # A note is saved as its field is left, perhaps by this very click.
            noted = project.only_notes_changed(event["version"])
            with project.held(None if noted else event["version"]):
                if (shown := painted.get(event["version"])) is None:
                    raise StaleError
                done = _apply(project, shown, event)
            passed[event["name"]] += event["unticked"]
        except StaleError:
            error = (
                "This was not saved, because the project had just changed. Look at the list, and try again if you need "
                "to."
            )
        except InputError as problem:
            error = str(problem) if "not saved" in str(problem) else f"This was not saved. {problem}"
        receipt.update(id=event["id"], error=error, done=done)


def _apply(project: OpenProject, report: Report, event: dict[str, Any]) -> str:
    """`report` is the one that was on screen."""
    rows, now = np.array(event["rows"], dtype=np.int64), project.report()
    if event["all"]:
        rows = np.setdiff1d(browse.find_rows(report, *event["query"]), rows)
    if now is not report:
        # A label that a colleague has given since then is left alone.
        rows = rows[np.array([now.label(row) == report.label(row) for row in rows.tolist()], bool)]
    if event["kind"] == "keep":
        project.keep_labels(rows.tolist())
        return f"Kept {counted(len(rows), 'label')}."
    labels: dict[int, Any] = dict.fromkeys(rows.tolist(), event["name"])
    if event["kind"] == "accept":
        labels = browse.guesses_for(report, rows)
    before = [report.label(row) for row, name in labels.items() if report.label(row) != name]
    confirmed = sum(report.is_guess(row) and report.label(row) == name for row, name in labels.items())
    project.label_in_bulk(labels, browse.repeated_guesses(report, labels))
    if event["kind"] == "remove":
        return f"Removed the label from {counted(len(before), 'row')}."
    said = [f"Labelled {counted(len(before), 'row')}."]
    if replaced := sum(name is not None for name in before):
        said.append(f"{replaced:,} of them had another label.")
    if confirmed:
        said.append(f"{counted(confirmed, 'accepted guess')} now count{'s' * (confirmed == 1)} as your own.")
    if kept := len(rows) - len(before) - confirmed:
        said.append(f"{kept:,} kept the label that {'it' if kept == 1 else 'they'} had.")
    return " ".join(said)


def _receipt(project: OpenProject) -> dict[str, Any]:
    return st.session_state.setdefault(f"{_key(project)} receipt", {})


def _key(project: OpenProject) -> str:
    return f"rows-{project.path.name}".replace("__", "_-")


def _sent(project: OpenProject) -> dict[str, Any]:
    return st.session_state.get(_key(project)) or {}


def _session() -> str:
    return st.session_state.setdefault("card session", uuid.uuid4().hex)
