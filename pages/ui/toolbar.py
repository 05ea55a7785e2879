"""The line above the card: the project's name, its strategy and model, and a download."""

from collections.abc import Callable

import streamlit as st

from alcore import InputError, Project
from alcore.asking import strategy_in_use
from alcore.models import MODELS
from alcore.project import standing
from alcore.standing import Standing
from pages.ui import choices
from pages.ui.downloads import download_table
from pages.ui.text import heading, hint, plain, reported


def toolbar(name: str, project: Project) -> None:
    now = standing(project)
    strategy, options = strategy_in_use(now.ledger)

    def switch_strategy(entry: str) -> None:
        kind, own = choices.resolve(entry)
        project.switch(strategy=kind, options=own)

    with st.container(gap="xsmall"):
        heading(name, tag="h2")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            entry, model = choices.entry_of(strategy, options), now.ledger.choices["model"]
            _menu("Strategy", choices.strategy_names(), entry, choices.strategy_title, switch_strategy)
            _menu("Model", list(MODELS), model, choices.model_title, lambda chosen: project.switch(model=chosen))
            with st.popover("Options"):
                _options(project, now, entry, options)
            download_table(project, "Download CSV", name, "csv")
    if now.material.lacks_embeddings:
        st.warning("This project's sentence-embedding model is not available here, so its text is read by TF-IDF.")
    if problem := st.session_state.pop("toolbar problem", None):
        st.error(plain(problem))


def _menu(title: str, names: list[str], current: str, describe: Callable, switch: Callable[[str], None]) -> None:
    """Shows the project's choice, even if an undo or another tab has changed it."""

    def changed() -> None:
        try:
            switch(st.session_state[title])
        except InputError as error:
            st.session_state["toolbar problem"] = str(error)

    st.session_state[title] = current
    st.selectbox(title, list(dict.fromkeys([*names, current])), format_func=describe, key=title, on_change=changed)


def _options(project: Project, now: Standing, entry: str, options: dict) -> None:
    hint(choices.strategy_summary(entry), f"{choices.strategy_title(entry)}.")
    if choices.has_options(entry):
        with st.form("options", border=False):
            chosen = choices.option_fields(entry, options, f"{entry} {options}")
            if st.form_submit_button("Apply", type="primary"):
                with reported():
                    project.switch(options=chosen)
                    st.rerun()
