"""Shows a comparison, while it runs and afterwards."""

from typing import Any

import pandas as pd
import streamlit as st

from active_labeller.added_strategies import strategy_files
from active_labeller.comparisons import Standings
from active_labeller.tables import write_table
from pages.ui.chart import chart, placeholder, print_buttons
from pages.ui.compare import report
from pages.ui.compare.command import command_for
from pages.ui.compare.job import ComparisonJob, jobs
from pages.ui.compare.study import Study, delete, kept_studies, reopen
from pages.ui.downloads import download
from pages.ui.text import heading, hint, plain


@st.fragment(run_every=0.7)
def running(job: ComparisonJob) -> None:
    if not job.running:
        st.rerun()
    study, results = job.study, job.study.results()
    doing = job.preparing or f"{len(study.trials)} of {study.first.trials} trials, {job.labels:,} labels so far"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done, f"{doing}. You can leave this page meanwhile.")
        st.button("Cancel", on_click=job.cancel)
    if not results:
        placeholder("The first results appear when the first trial ends.", 380)
    elif len(results) > 1:
        _show(report.standings(Standings(results)), 380)
    else:
        (found,) = results.values()
        _show(report.LAYOUTS[type(found)][0](study.first, found), 380)


def choose_earlier(job: ComparisonJob | None) -> str | None:
    """The name of the kept comparison that is chosen, unless it is the latest. The address holds it."""
    titles = kept_studies()
    latest = job.study.folder.name if job and job.study.folder else None
    chosen = st.session_state.get("comparison", st.query_params.get("comparison"))
    chosen = None if st.session_state.pop("show the latest comparison", False) else chosen
    st.session_state["comparison"] = chosen if chosen in titles else latest if latest in titles else None
    if not titles:
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        hint("", "Kept:")
        menu: dict[str, Any] = {
            "placeholder": "Reopen a comparison",
            "label_visibility": "collapsed",
            "key": "comparison",
        }
        chosen = st.selectbox("Kept comparisons", list(titles), None, titles.__getitem__, **menu)
        if chosen:
            with st.popover("Delete", key=f"delete {chosen}"):
                hint("This deletes its results, and its copies of the tables.")
                if st.button("Delete for good", type="primary"):
                    delete(chosen)
                    if chosen == latest:
                        jobs().clear()
                    st.rerun()
    if st.query_params.get("comparison") != (address := None if chosen == latest else chosen):
        st.query_params.from_dict({"comparison": address} if address else {})
    return address


def form_key(shown: Study | None) -> str:
    """The form starts from the comparison that is shown. Another one gives its fields new keys, and so its settings."""
    if shown is not None and shown is not st.session_state.get("the form's comparison"):
        st.session_state["the form's comparison"] = shown
        st.session_state["comparison forms"] = st.session_state.get("comparison forms", 0) + 1
    return f"compare {st.session_state.get('comparison forms', 0)}"


def show_latest(study: Study) -> None:
    """It was started from the form, which therefore stays as it is."""
    st.session_state["show the latest comparison"] = True
    st.session_state["the form's comparison"] = study


@st.cache_resource(max_entries=2, show_spinner="Reopening it")
def reopened(folder: str, name: str) -> Study:
    return reopen(name)


def finished(study: Study, error: str = "") -> None:
    if error:
        st.error(plain(error))
    if not (results := study.results()):
        placeholder("It stopped before the first trial ended.", 380)
        return
    if study.cancelled or study.failed:
        ended = "was cancelled" if study.cancelled else "was stopped by an error"
        st.warning(f"This run {ended} after {len(study.trials)} of its {study.first.trials} trials.")
    name = next(iter(results))
    if len(results) > 1:
        heading(study.verdict(), f"{len(study.trials)} of {study.first.trials} trials on each.", "h3")
        _show(report.standings(Standings(results)), 340)
        name = st.selectbox("One table in detail", list(results))
    comparison, found = study.comparisons[name], results[name]
    heading(name if len(results) > 1 else found.verdict(), comparison.describe(found), "h3")
    top, details = report.LAYOUTS[type(found)]
    _show(top(comparison, found), 340, printable=True)
    *tabs, downloads = st.tabs([*details, "Download"], on_change="rerun")
    for tab, build in zip(tabs, details.values(), strict=True):
        if tab.open:
            with tab:
                _show(build(comparison, found), 230, printable=True)
    whole, command = Standings(results) if len(results) > 1 else found, command_for(study) if study.folder else ""
    with downloads:
        with st.container(horizontal=True):
            download("Results as CSV", lambda: write_table(whole.lines().astype("str"), "csv"), "results.csv")
            download("Report as HTML", lambda: report.html_report(study.comparisons, results, command), "report.html")
        if command:
            own = " It reads your own strategies from their files as they are now." * bool(strategy_files())
            hint(f"This repeats the run, from the copies of the tables and policies that are kept with it.{own}")
            st.code(command, None, wrap_lines=True)


def _show(section: report.Section, height: int, printable: bool = False) -> None:
    hint(section.help, f"{section.title}.")
    for place, (name, part) in enumerate(section.parts.items()):
        if isinstance(part, pd.DataFrame):
            st.dataframe(part, alt=name)
            continue
        if place % 2 == 0:
            columns = st.columns(2 if name else 1)
        with columns[place % 2], st.container(gap=None):
            if name:
                hint("", name)
            chart(part, title := ", ".join(filter(None, (section.title, name))), height)
            if printable:
                print_buttons(part, title, section.y)
