"""Shows a table's main groups, to be named or unticked."""

import html
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from active_labeller import InputError
from active_labeller.wording import counted
from pages.ui.text import hint

if TYPE_CHECKING:
    from active_labeller.features.groups import Group

USUAL_GROUPS = 8
MAX_GROUPS = 30


def pick_groups(frame: pd.DataFrame, texts: list[str], key: str) -> dict[str, str]:
    """The chosen groups as classes, once the button is pressed."""
    with st.spinner("Looking for groups"):
        from active_labeller.features.groups import Grouping, as_classes  # scikit-learn takes a second to import

        if st.session_state.get("upload grouping", (None,))[0] is not frame:
            st.session_state["upload grouping"] = frame, Grouping(frame, texts), {}
    _, grouping, found = st.session_state["upload grouping"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = max(2, min(USUAL_GROUPS, grouping.rows // 10))
        count = st.number_input("How many groups", 2, MAX_GROUPS, usual, width=150)
        if count not in found:
            found[count] = grouping.groups(count)
        sample = f" They were found in a sample of {counted(len(grouping.texts), 'row')}." * grouping.sampled
        fewer = " Too few texts differ to make more groups." * (len(found[count]) < count)
        hint(
            f"Rows in a group use similar words.{sample}{fewer} Name the groups that you want, and untick the rest. "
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
        hint("Each group's words become its description, which the model starts from. No row is labelled yet.")
    if pressed and not named:
        raise InputError("Tick at least one group.")
    return as_classes(named) if pressed else {}


def _summary(group: "Group") -> str:
    words = html.escape(", ".join(group.words) or "No word stands out.")
    rows = "".join(f'<p dir="auto" title="{text}">{text}</p>' for text in map(html.escape, group.examples))
    return f'<div class="al-group" data-testid="group"><p><b>{words}</b></p>{rows}</div>'


def _suggested_name(words: list[str]) -> str:
    """Two words, but not "movie movies"."""
    return " ".join([*words[:1], *[word for word in words[1:] if word[:4] != words[0][:4]][:1]])
