"""The Review page's forms. Each change is one event, so each can be undone."""

import streamlit as st

from alcore import Project
from alcore.project import unchanged_since
from alcore.standing import Standing
from pages.ui.card import last_change
from pages.ui.text import heading, hint, reported

PREVIEW_CHARACTERS = 240


def row_editor(project: Project, now: Standing) -> None:
    ledger, settings = now.ledger, now.material.settings
    with st.container(border=True):
        heading("Edit a row", tag="h3")
        st.session_state["review row"] = min(st.session_state.get("review row", 1), settings.rows)
        row = st.number_input("Row", 1, settings.rows, key="review row") - 1
        cells = " · ".join(now.material.frame.iloc[row][list(settings.columns)])
        hint(cells[:PREVIEW_CHARACTERS] + "…" * (len(cells) > PREVIEW_CHARACTERS))
        names = list(ledger.classes.values())
        label, note = ledger.classes.get(ledger.labels.get(row, -1)), ledger.notes.get(row, "")
        with st.form("row", border=False):
            one, other = st.columns(2)
            place = None if label is None else names.index(label)
            chosen = one.selectbox("Label", names, place, placeholder="Choose", key=f"label {row} {label}")
            new_label = other.text_input("Or a new class", key=f"new class {row} {label}").strip() or chosen
            new_note = st.text_input("Note", note, key=f"note {row} {note}")
            with st.container(horizontal=True):
                saved = st.form_submit_button("Save", type="primary")
                removed = st.form_submit_button("Remove the label", disabled=label is None)
        if saved or removed:
            with reported():
                project.set_label(row, None if removed else new_label, note=new_note)
                st.rerun()


def class_editor(project: Project, now: Standing) -> None:
    classes = now.ledger.classes
    with st.expander("Rename or merge classes"), st.form("classes", clear_on_submit=True, border=False):
        name = st.selectbox("Class to change", list(classes.values()))
        new_name = st.text_input("New name", help="Give it another class's name to merge the two.")
        if st.form_submit_button("Rename or merge", disabled=not classes):
            with reported():
                project.rename_class(name, new_name)
                st.rerun()


def undo_button(project: Project, now: Standing) -> None:
    change, seen = last_change(now), st.session_state.get("review version", now.version)
    st.session_state["review version"] = now.version
    with st.container(horizontal=True, vertical_alignment="center"):
        # The key changes with the project, so the second click of a double click finds no button.
        clicked = st.button("Undo", icon=":material/undo:", disabled=not change, key=f"undo {now.version}")
        hint(f"Last saved: {change}" if change else "Nothing to undo.")
    if clicked:
        with reported(), unchanged_since(project, seen):
            project.undo()
            st.rerun()
