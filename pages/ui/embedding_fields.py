"""The tick boxes and menus that choose an embedding model, for a table with text or pictures."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from active_labeller.features import (
    MAX_PIECES,
    MODELS,
    NAMES_MODEL,
    OFFERS,
    PICTURE_MODELS,
    has_torch,
    is_fetched,
    stand_in,
)
from pages.ui.text import hint

TEXT = (
    "Use what the texts mean (downloads a model)",
    "A small language model turns each text into numbers, called an embedding. Texts that mean the same then count as "
    f"alike even if they share no words. It reads about the first {MAX_PIECES * 2 // 3 // 100 * 100} words of a text. "
    "Without it, texts are compared only by their words. Models are downloaded from the website huggingface.co.",
    "Language, or another model's name or folder",
)
PICTURES = (
    "Recognise what the pictures show",
    "A model turns each picture into numbers, so that pictures of the same thing count as alike. Without it they are "
    "compared by their pixels, which works only for simple pictures such as scanned digits. Models are "
    "downloaded from the website huggingface.co.",
    "Picture model, or another model's name or folder",
)
NO_MODEL = "Pictures will be compared by their pixels, because PyTorch is not available on this computer."


def embedding_fields(key: str, ticked: bool, chosen: str, staged: bool = False, **widget: Any) -> str | None:
    """The chosen model for the text, if any. If `staged`, a quick model stands in for a slow one at first."""
    return _fields(key, ticked, chosen, MODELS, TEXT, staged, widget)


def picture_model_fields(key: str, ticked: bool, chosen: str | None = None, **widget: Any) -> str | None:
    if not has_torch():
        hint(NO_MODEL)
        return None
    return _fields(key, ticked, chosen or next(iter(PICTURE_MODELS)), PICTURE_MODELS, PICTURES, False, widget)


def names_model_field(key: str) -> str | None:
    """The model that starts a project of pictures from its classes' names, if the user wants it."""
    help = (
        "A second model finds pictures that fit each name, so the first guesses are much better. That works for "
        "everyday things with English names, and matters little once you have given a hundred answers."
    )
    with st.container(gap="xxsmall"):
        if not st.checkbox("Also use the class names to make the first guesses", key=key, help=help):
            return None
        hint(_download([] if is_fetched(NAMES_MODEL) else [NAMES_MODEL]))
    return NAMES_MODEL


def _fields(
    key: str, ticked: bool, chosen: str, offers: Mapping, words: tuple[str, ...], staged: bool, widget: dict[str, Any]
) -> str | None:
    names, (title, help, menu) = list(dict.fromkeys([*offers, chosen])), words
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            wanted = st.checkbox(title, ticked, f"{key} on", help, **widget)
            model = st.selectbox(
                menu,
                names,
                names.index(chosen),
                lambda name: OFFERS[name].title if name in OFFERS else name,
                f"{key} model",
                accept_new_options=True,
                disabled=not wanted,
                label_visibility="collapsed",
                width=210,
                **widget,
            )
        if wanted and model:
            quick = stand_in(model) if staged else None
            missing = [name for name in (model, quick) if name and not is_fetched(name)]
            said = _download(missing) + " You need not wait for it." * bool(quick and missing)
            hint(f"{said} None of your data leaves this computer.")
    return model if wanted else None


def _download(models: list[str]) -> str:
    if not models:
        return "This needs no download."
    if any(model not in OFFERS for model in models):
        return "This needs one download."
    return f"This downloads about {round(sum(OFFERS[model].megabytes for model in models), -1)} MB, once."
