"""Saves changes in widgets' callbacks, which see what was on screen and run even if the user leaves the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from active_labeller import InputError
from pages.ui.text import plain


@contextmanager
def noting_problem(place: str) -> Iterator[None]:
    """Keeps an error for `show_problem`, because a callback cannot draw beside its widget."""
    try:
        yield
    except InputError as error:
        st.session_state[f"{place} problem"] = str(error)


def show_problem(place: str) -> None:
    if problem := st.session_state.pop(f"{place} problem", None):
        st.error(plain(problem))


def bound(place: str, key: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that saves each change, and shows `value` even if an undo or another tab set it."""

    def changed() -> None:
        with noting_problem(place):
            save(st.session_state[key])

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": changed}
