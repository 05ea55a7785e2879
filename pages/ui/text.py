"""Shows users' text as text. Streamlit's widgets would read it as Markdown."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from active_labeller import InputError

WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Escapes text for Markdown. The word joiners stop Streamlit from rewriting ->, :smile: and web addresses."""
    words = re.split(r"(\s+)", str(text))
    # Ordinary prose is left alone, so that it can be copied and searched.
    harmless = re.compile(r"\s+|\(?[^\W_]*(['’-][^\W_]+)*\)?[,;?]?|[^\W\d_]+[.:]")
    escaped = (
        word if harmless.fullmatch(word) else re.sub(r"([!-/:-@\[-`{-~])", rf"\\\1{WORD_JOINER}", word)
        for word in words
    )
    return re.sub(r"\s+", " ", "".join(escaped))


def heading(text: str, detail: str = "", tag: str = "h1") -> None:
    st.html(f'<div class="al-heading"><{tag}>{html.escape(text)}</{tag}><span>{html.escape(detail)}</span></div>')


def hint(text: str, title: str = "") -> None:
    """Like a caption, but with enough contrast to read on a projector."""
    st.html(f'<p class="al-hint">{f"<b>{html.escape(title)}</b> " if title else ""}{html.escape(text)}</p>')


@contextmanager
def reported() -> Iterator[None]:
    """Shows an `InputError` where it happened, and carries on with the rest of the page."""
    try:
        yield
    except InputError as error:
        st.error(plain(error))
