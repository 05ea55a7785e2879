"""The line above the card: the project's name, its strategy and model, and a download."""

from collections.abc import Callable

import streamlit as st

from active_labeller.project import OpenProject
from active_labeller.reports import Report
from active_labeller.titles import MODEL_TITLES, title_of
from pages.ui import choices
from pages.ui.callbacks import bound, show_problem
from pages.ui.downloads import download_table
from pages.ui.goal_menu import goal_menu
from pages.ui.labelling.finding import search_button
from pages.ui.navigation import page
from pages.ui.text import heading, hint, plain, reported


def toolbar(name: str, project: OpenProject) -> None:
    report = project.report()
    strategy, options = report.choices.strategy, report.choices.options

    def switch_strategy(entry: str) -> None:
        kind, own = choices.resolve(entry)
        project.switch(strategy=kind, options=own)

    with st.container(gap="xsmall", key="toolbar"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            heading(name, tag="h2")
            if report.wanted:
                search_button(project)
            if not report.is_sample:
                help = "Add the rows of another file to this project."
                st.page_link(page("add_rows"), help=help, query_params={"project": name})
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            entry, model = choices.entry_of(strategy, options), report.choices.model
            if report.goal.strategy:
                names = choices.strategy_names(bool(report.wanted))
                choices.mark_groups("Strategy", names)
                _menu("Strategy", names, entry, title_of, switch_strategy, None if report.wanted else choices.ADVICE)
            _menu("Model", list(MODEL_TITLES), model, choices.model_title, lambda chosen: project.switch(model=chosen))
            # A new widget key closes the popover after Apply or a change of goal, so that the card gets the keys.
            turn = f"{st.session_state.get('options applied', 0)} {report.goal.menu_title}"
            with st.popover("Options", key=f"options {turn}"):
                _options(project, report, entry, options)
            with st.container(width="content"):
                download_table(project, "Download CSV", name, "csv")
        show_problem("toolbar")


def missing_strategy(project: OpenProject, report: Report) -> None:
    if report.missing_strategy:
        st.warning(plain(report.missing_strategy))
        if st.button(plain(f"Keep using {title_of(report.choices.strategy)}")):
            with reported():
                project.switch(strategy=report.choices.strategy, options={})
                st.rerun()


def _menu(
    title: str,
    names: list[str],
    current: str,
    describe: Callable,
    switch: Callable[[str], None],
    help: str | None = None,
) -> None:
    entries = list(dict.fromkeys([*names, current]))
    st.selectbox(title, entries, format_func=describe, help=help, **bound("toolbar", title, current, switch))


def _options(project: OpenProject, report: Report, entry: str, options: dict) -> None:
    goal_menu(project, report, "options")
    show_problem("options")
    if not report.goal.strategy:
        return
    hint(choices.strategy_summary(entry, bool(report.wanted)), f"{title_of(entry)}.")
    if choices.has_options(entry):
        with st.form("options", border=False):
            chosen = choices.option_fields(
                entry, options, f"{entry} {options} {report.goal.title}", bool(report.wanted)
            )
            if st.form_submit_button("Apply", type="primary"):
                with reported():
                    project.switch(options=chosen)
                    st.session_state["options applied"] = st.session_state.get("options applied", 0) + 1
                    st.rerun()
