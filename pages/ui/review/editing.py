"""The Review page's forms. Each change is one event, so each can be undone."""

from functools import partial

import streamlit as st

from active_labeller import InputError
from active_labeller.labels import NOTHING, find_class, single_parts
from active_labeller.project import OpenProject
from active_labeller.reports import Report
from pages.ui.callbacks import bound, noting_problem, show_problem
from pages.ui.review.note import note_field
from pages.ui.text import heading, hint
from pages.ui.thumbnails import thumbnails

PREVIEW_CHARACTERS, SHORT_NAME = 90, 20


def row_editor(project: OpenProject, report: Report) -> None:
    with st.container(border=True):
        heading("Edit a row", tag="h3")
        st.session_state["review row"] = min(st.session_state.get("review row", 1), report.rows)
        row = st.number_input("Row", 1, report.rows, key="review row") - 1
        if report.has_pictures:
            st.html(thumbnails([report.picture(row)], 9))
        cells = " · ".join(cell.text for cell in report.card_cells(row))
        hint(cells[:PREVIEW_CHARACTERS] + "…" * (len(cells) > PREVIEW_CHARACTERS))
        _row_form(project, row, report)
        show_problem("row")
        note_field(project, report, row)


def _row_form(project: OpenProject, row: int, report: Report) -> None:
    names = list(report.classes.values())
    label = report.label(row)
    keys = (f"label {row} {label}", f"new class {row} {label}")

    def save(remove: bool) -> None:
        """Saves only if the form was changed, so that it never overwrites a label from another tab unasked."""
        chosen, typed = (st.session_state[key] for key in keys)
        with noting_problem("row"), project.held():
            meant = (_meant_several if report.several else _meant)(project, label, chosen, typed.strip())
            project.set_label(row, None if remove else meant or project.report().label(row))
            st.session_state[keys[1]] = ""

    if label is not None and len(label) > SHORT_NAME:
        hint(label, "Its label:")  # The menu would cut it.
    with st.form("row", border=False):
        if report.several:
            ticked = [] if label is None else single_parts(label) or [NOTHING]
            st.multiselect("Classes", [*names, NOTHING], ticked, placeholder="Choose", key=keys[0], select_all=False)
        else:
            st.selectbox(
                "Label", names, None if label is None else names.index(label), placeholder="Choose", key=keys[0]
            )
        st.text_input(f"{'And' if report.several else 'Or'} a new class", key=keys[1])
        with st.container(horizontal=True):
            st.form_submit_button("Save", type="primary", on_click=save, args=(False,))
            st.form_submit_button("Remove label", disabled=label is None, on_click=save, args=(True,))


def _meant_several(project: OpenProject, label: str | None, chosen: list[str], typed: str) -> str | None:
    """The answer that the menu and the box make together, or None if both are as they were."""
    before = set() if label is None else set(single_parts(label) or [NOTHING])
    if set(chosen) == before and not typed:
        return None
    if gone := [name for name in chosen if name not in (*project.classes, NOTHING)]:
        raise InputError(f"This was not saved: “{gone[0]}” has been renamed or merged in another tab or program.")
    return "; ".join(name for name in (*chosen, typed) if name not in ("", NOTHING)) or NOTHING


def _meant(project: OpenProject, label: str | None, chosen: str | None, typed: str) -> str | None:
    """The class that the menu or the box asks for, or None if both are as they were."""
    if chosen is None or chosen == label:
        return typed or None
    if typed and find_class(typed, {0: chosen}) is None:
        raise InputError(
            f"This was not saved: the menu says “{chosen}”, but “Or a new class” says “{typed}”. "
            "Clear one of the two, and save again."
        )
    if chosen not in project.classes:
        raise InputError(f"This was not saved: “{chosen}” has been renamed or merged in another tab or program.")
    return chosen


def class_editor(project: OpenProject, report: Report) -> None:
    def rename() -> None:
        with noting_problem("classes"):
            project.rename_class(st.session_state["class to change"], st.session_state["new name"])

    classes = report.classes
    # With a key, a panel stays open when the page is drawn afresh.
    renaming = st.expander("Rename or merge classes", key="renaming")
    with renaming, st.form("classes", clear_on_submit=True, border=False):
        st.selectbox("Class to change", list(classes.values()), key="class to change")
        st.text_input("New name", help="Give it another class's name to merge the two.", key="new name")
        st.form_submit_button("Rename or merge", disabled=not classes, on_click=rename)
        show_problem("classes")
    with st.expander("Describe a class", key="describing"):
        _description_form(project, report)


def _description_form(project: OpenProject, report: Report) -> None:
    name = st.selectbox("Class to describe", list(report.descriptions), key="class to describe")
    if name:
        help = (
            "It is shown on the class's button on the Label page. In a table with text, it also tells the model what "
            "to look for."
        )
        save = partial(project.describe_class, name)
        field = bound("description", f"description of {name}", report.descriptions[name], save)
        st.text_area("Description", height=80, help=help, placeholder="Type a description. It saves itself.", **field)
    show_problem("description")
