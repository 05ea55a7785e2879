"""Review's field for a note. The browser says which row it was typed for, and sends it until it has a receipt."""

import uuid

import streamlit as st

from active_labeller import InputError
from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.component import mount


def note_field(project: OpenProject, report: Report, row: int) -> None:
    key = f"note-{project.path.name}".replace("__", "_-")
    session = st.session_state.setdefault("card session", uuid.uuid4().hex)
    receipt = st.session_state.setdefault(f"{key} receipt", {})

    def save() -> None:
        event, error = st.session_state[key]["outbox"], ""
        if event["session"] == session and event["id"] != receipt.get("id"):
            try:
                project.set_note(event["row"], event["text"])
            except InputError as problem:
                error = f"The note “{event['text']}” was not saved. {problem}"
            receipt.update(id=event["id"], error=error)

    data = {"name": key, "session": session, "receipt": dict(receipt), "row": row, "note": report.note(row)}
    mount("review/note", "../labelling/outbox", key=key, data=data, on_outbox_change=save)
