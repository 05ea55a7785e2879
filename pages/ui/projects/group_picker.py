"""Shows groups of similar rows, which the user can name and turn into classes."""

import html
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from active_labeller import InputError
from active_labeller.features import Picture
from active_labeller.project import CACHE_FOLDER
from active_labeller.storage import home
from active_labeller.wording import counted
from pages.ui.session import progress_bar
from pages.ui.text import hint, plain
from pages.ui.thumbnails import thumbnails

if TYPE_CHECKING:
    from active_labeller.features.groups import Group

USUAL_GROUPS = 8
MAX_GROUPS = 30
# The key of the form's fields for the picture model.
PICTURE_FIELDS = "upload picture model"


def text_groups(frame: pd.DataFrame, texts: list[str], key: str) -> dict[str, str]:
    with st.spinner("Looking for groups"):
        from active_labeller.features.groups import TextGrouping  # scikit-learn takes a second to import

        if st.session_state.get("upload grouping", (None,))[0] is not frame:
            st.session_state["upload grouping"] = frame, TextGrouping(frame, texts), {}
    described = (
        "The names are added to your classes, with the words as descriptions. Groups are rough, so no row is labelled."
    )
    return _pick(key, "Rows in a group use similar words.", described)


def picture_groups(pictures: list[Picture], key: str) -> dict[str, str]:
    """Groups by the picture model that the form has ticked, or by pixels if there is none or it cannot be loaded."""
    from active_labeller.features.groups import PictureGrouping

    model = st.session_state.get(f"{PICTURE_FIELDS} on") and st.session_state.get(f"{PICTURE_FIELDS} model")
    known = st.session_state.get("upload grouping", (None,))
    if known[0] is not pictures or known[1].wanted_model != model:
        with progress_bar("Looking for groups") as progress:
            grouping = PictureGrouping(pictures, model, home.folder() / CACHE_FOLDER, progress)
        known = st.session_state["upload grouping"] = pictures, grouping, {}
    if known[1].problem:
        st.warning(plain(known[1].problem))
    alike = "show similar things" if model and not known[1].problem else "have similar pixels"
    return _pick(
        key,
        f"Pictures in a group {alike}.",
        "The names are added to your classes. Groups are rough, so no row is labelled.",
    )


def _pick(key: str, alike: str, outcome: str) -> dict[str, str]:
    """The chosen groups as classes, once the button is pressed."""
    from active_labeller.features.groups import as_classes

    _, grouping, found = st.session_state["upload grouping"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = max(2, min(USUAL_GROUPS, grouping.rows // 10))
        count = st.number_input("How many groups", 2, MAX_GROUPS, usual, width=150)
        if count not in found:
            found[count] = grouping.groups(count)
        sample = f" They were found in a sample of {counted(grouping.sample_rows, 'row')}." * grouping.sampled
        fewer = " The rows are too alike to make more groups." * (len(found[count]) < count)
        hint(
            f"{alike}{sample}{fewer} Give the groups that you want better names, and untick the rest. "
            "Groups with the same name become one class."
        )
    named = []
    with st.container(height=420 if len(found[count]) > 4 else "content", border=True):
        for number, group in enumerate(found[count], 1):
            field = f"{key} group {number} of {count}"
            choice, about = st.columns([1, 3])
            rounded = round(group.rows, 2 - len(str(group.rows)))
            size = f"about {counted(rounded, 'row')}" if grouping.sampled else counted(group.rows, "row")
            with choice.container(gap="xxsmall"):
                ticked = st.checkbox(f"Group {number}: {size}", True, key=f"{field} ticked")
                name = st.text_input(
                    f"Name of group {number}",
                    _suggested_name(group.words) or f"group {number}",
                    key=f"{field} name",
                    disabled=not ticked,
                    label_visibility="collapsed",
                )
            about.html(_summary(group))
            named += [(name, group)] * ticked
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button("Turn into classes", type="primary")
        hint(outcome)
    if pressed and not named:
        raise InputError("Tick at least one group.")
    return as_classes(named) if pressed else {}


def _summary(group: "Group") -> str:
    if group.pictures:
        return f'<div data-testid="group">{thumbnails(group.pictures, 5, "A picture of this group")}</div>'
    words = html.escape(", ".join(group.words) or "No word stands out.")
    rows = "".join(f'<p dir="auto" title="{text}">{text}</p>' for text in map(html.escape, group.examples))
    return f'<div class="al-group" data-testid="group"><p><b>{words}</b></p>{rows}</div>'


def _suggested_name(words: list[str]) -> str:
    """The two most typical words, skipping another form of the first, as in "movie movies"."""
    return " ".join([*words[:1], *[word for word in words[1:] if word[:4] != words[0][:4]][:1]])
