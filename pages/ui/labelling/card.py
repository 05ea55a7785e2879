"""The row card. The browser sends one event at a time, and again until it is acknowledged.

Each event names the version of the project that was painted, so a repeat or a late one changes nothing.
The card is also sent the rows that follow the likeliest answers, to paint while an answer is being saved.
"""

import threading
import uuid
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitAPIException

from active_labeller import InputError
from active_labeller.errors import DamagedError, StaleError
from active_labeller.labels import find_class, parse_classes
from active_labeller.project import OpenProject, Question
from active_labeller.reports import Report, card_data, face
from pages.ui.component import mount

MAX_PLAYED = 50
LOOK_AHEAD_SECONDS = 0.12


def row_card(project: OpenProject) -> Report:
    """Call it inside the fragment "card". The fragment "charts" is redrawn when the keys pause."""
    key = f"card-{project.path.name}".replace("__", "_-")
    session = st.session_state.setdefault("card session", uuid.uuid4().hex)
    if event := _unsettled(key):
        st.session_state[f"{key} receipt"] = {"id": event["id"], "error": _apply(project, event)}
    receipt = st.session_state.get(f"{key} receipt", {})
    shown = st.session_state.get("card shown", {}).get(key)
    try:
        with project.held():
            report = project.report()
            question, (ahead, more), held = project.ask(), project.questions_ahead(), project.rows_held
    except DamagedError:
        st.rerun()  # The page offers to rescue the labels.
    except InputError:
        if shown is None:
            raise
        report, question = shown  # The file is out of reach. The same row stays, and the receipt says why.
        ahead, more, held = [], False, 0
    st.session_state["card shown"] = {key: (report, question)}
    if project.displaced_histories > st.session_state["histories offered"]:
        st.rerun()
    if shown and (shown[0].choices, shown[0].rows) != (report.choices, report.rows) and event:
        st.rerun()  # An undo, or another tab, has changed the menus above the card, or the rows that need embeddings.

    def redraw_if_playing() -> None:
        if st.session_state[key]["outbox"]["kind"] == "key":
            _redraw("card", "charts")

    def redraw_if_idle() -> None:
        if not _unsettled(key):  # A key can arrive in the same run.
            _redraw("charts")

    data = card_data(report, question, held=held)
    data |= {"name": key, "session": session, "receipt": receipt, "moreAhead": more}
    data["ahead"] = [face(report, one.question, one.view) | {"after": one.after} for one in ahead]
    mount(
        "labelling/card",
        *("outbox", "keys", "row", "classes", "menus"),
        key=key,
        data=data,
        on_outbox_change=redraw_if_playing,
        on_idle_change=redraw_if_idle,
        on_fetch_change=lambda: None,
    )
    if question:
        # A short delay leaves the processor free to send and paint this row first.
        timer = threading.Timer(LOOK_AHEAD_SECONDS, _look_ahead, (project, report.version))
        timer.daemon = True
        timer.start()
    return report


def _redraw(*fragments: str) -> None:
    """After a restart, the card can send an event before the page's first run has reached the charts."""
    with suppress(StreamlitAPIException):
        st.rerun(list(fragments))


def _unsettled(key: str) -> dict[str, Any] | None:
    event, receipt = st.session_state.get(key, {}).get("outbox"), st.session_state.get(f"{key} receipt", {})
    # After a restart the browser resends its last event, which an earlier session may have saved long ago.
    is_new = event and event["session"] == st.session_state["card session"] and event["id"] != receipt.get("id")
    return event if is_new else None


def _look_ahead(project: OpenProject, version: str) -> None:
    with suppress(InputError):
        project.look_ahead(version)


def _apply(project: OpenProject, event: dict[str, Any]) -> str:
    """Saves the event. Returns an error message for the user, or "" if all went well."""
    try:
        # An event that waited behind another was made on a row painted ahead, before its version existed.
        question, waited = Question(event["row"], event["number"]), event.get("waited")
        if _outlived_settings(project, event, question):
            return ""
        with project.held(event["version"], question if waited else None):
            if waited and event["kind"] == "answer" and not project.report().knows(event["name"]):
                raise StaleError("This was not saved: that class has been renamed or merged in another tab or program.")
            match event["kind"]:
                case "answer":
                    project.answer(question, event["name"])
                case "skip":
                    project.skip(question)
                case "undo":
                    project.undo()
                case "redo":
                    project.redo()
                case "class":
                    project.add_classes(parse_classes(event["name"]))
                case "key":
                    for _ in range(min(event["count"], MAX_PLAYED)):
                        if asked := project.ask():
                            project.answer_from_key(asked)
    except StaleError as error:
        return "" if _is_done(project.report(), event) else str(error)
    except InputError as error:
        return str(error) if "not saved" in str(error) else f"This was not saved. {error}"
    return ""


def _outlived_settings(project: OpenProject, event: dict[str, Any], question: Question) -> bool:
    """Saves an event that crossed with a change of settings, for the row that was on screen. Returns whether it did."""
    with project.held():
        if event["kind"] not in ("answer", "skip", "class") or not project.only_settings_changed(event["version"]):
            return False
        stands = question.is_same(project.ask())
        match event["kind"]:
            case "class":
                project.add_classes(parse_classes(event["name"]))
            case "skip" if stands:
                project.skip(question)
            case "skip":
                raise InputError("The strategy or the goal changed at that moment, so a different row is now shown.")
            case "answer" if stands:
                project.answer(question, event["name"])
            case "answer":
                project.set_label(question.row, event["name"])
        return True


def _is_done(report: Report, event: dict[str, Any]) -> bool:
    """Whether the event is already saved. The server may have stopped before it could acknowledge it."""
    row = event["row"]
    match event["kind"]:
        case "answer" | "skip":
            return report.is_resolved(row, event.get("name"), bool(event.get("disputed")))
        case "undo":
            return report.changes < event["depth"]
        case "redo":
            return report.changes > event["depth"] and report.status.startswith("Redone")
        case "class":
            return _has_classes(report, event["name"])
    return report.label(row) is not None or row in report.skipped


def _has_classes(report: Report, typed: str) -> bool:
    with suppress(InputError):
        found = [(find_class(name, report.classes), text) for name, text in parse_classes(typed).items()]
        return all(one is not None and text in ("", report.descriptions[report.classes[one]]) for one, text in found)
    return False
