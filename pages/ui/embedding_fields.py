"""The offer of sentence embeddings, for a table with text."""

from typing import Any

import streamlit as st

from active_labeller.features import MAX_PIECES, MODELS, is_fetched
from pages.ui.text import hint

HELP = (
    "A small language model turns each text into numbers, so that texts which mean the same count as alike even "
    f"with no word in common. It reads about the first {MAX_PIECES * 2 // 3 // 100 * 100} words of a text. "
    "Words are counted either way."
)


def embedding_fields(key: str, ticked: bool, chosen: str | None = None, **widget: Any) -> str | None:
    """The model that the user wants, if any."""
    names = list(dict.fromkeys([*MODELS, *filter(None, [chosen])]))
    with st.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            wanted = st.checkbox("Read the text's meaning (sentence embeddings)", ticked, f"{key} on", HELP, **widget)
            model = st.selectbox(
                "Language, or another model's name or folder",
                names,
                names.index(chosen) if chosen else 0,
                lambda name: MODELS[name].title if name in MODELS else name,
                f"{key} model",
                accept_new_options=True,
                disabled=not wanted,
                label_visibility="collapsed",
                width=190,
                **widget,
            )
        if wanted and model:
            size = f", of about {round(MODELS[model].megabytes, -1)} MB," if model in MODELS else ""
            fetch = (
                "is already on this computer"
                if is_fetched(model)
                else "is fetched once from Hugging Face to this computer"
            )
            hint(f"The model{size} {fetch}. None of your data leaves it.")
    return model if wanted else None
