"""Shows a comparison, while it runs and afterwards."""

import html
from pathlib import Path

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
    done = f"{len(study.trials)} of {study.first.trials} trials are done, with {job.labels:,} labels simulated"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.done, f"{job.preparing or done}. It keeps running if you leave this page.")
        st.button("Cancel", on_click=job.cancel)
    if not results:
        placeholder("Results will appear here when the first trial is done.", 380)
    elif len(results) > 1:
        _show(report.standings(Standings(results)), 380)
    else:
        (found,) = results.values()
        _show(report.LAYOUTS[type(found)][0](study.first, found), 380)


def choose_earlier(job: ComparisonJob | None) -> str | None:
    """Draws the menu of saved comparisons. Returns the chosen one's name, or None if it is the latest job's.

    The choice is also written to the address, so that it survives a reload.
    """
    titles = kept_studies()
    latest = job.study.folder.name if job and job.study.folder else None
    chosen = st.session_state.get("comparison", st.query_params.get("comparison"))
    chosen = None if st.session_state.pop("show the latest comparison", False) else chosen
    st.session_state["comparison"] = chosen if chosen in titles else latest if latest in titles else None
    if not titles:
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Saved comparisons",
            list(titles),
            None,
            titles.__getitem__,
            "comparison",
            placeholder="Choose one to reopen",
        )
        if chosen:
            with st.popover("Delete", key=f"delete {chosen}"):
                hint("This deletes the results and the saved copies of the tables. Your own files are not touched.")
                if st.button("Delete for good", type="primary"):
                    delete(chosen)
                    if chosen == latest:
                        jobs().clear()
                    st.rerun()
    if st.query_params.get("comparison") != (address := None if chosen == latest else chosen):
        st.query_params.from_dict({"comparison": address} if address else {})
    return address


def form_key(shown: Study | None) -> str:
    """A prefix for the form's widget keys. It changes with the comparison shown, which refills the form."""
    if shown is not None and shown is not st.session_state.get("the form's comparison"):
        st.session_state["the form's comparison"] = shown
        st.session_state["comparison forms"] = st.session_state.get("comparison forms", 0) + 1
    return f"compare {st.session_state.get('comparison forms', 0)}"


def show_latest(study: Study) -> None:
    """Shows the comparison that was just started from the form, without refilling the form."""
    st.session_state["show the latest comparison"] = True
    st.session_state["the form's comparison"] = study


@st.cache_resource(max_entries=2, show_spinner="Reopening the comparison")
def reopened(folder: str, name: str) -> Study:
    return reopen(name)


def finished(study: Study, error: str = "") -> None:
    results = study.results()
    _say_how_it_ended(study, error)
    if not results:
        return
    name = next(iter(results))
    if len(results) > 1:
        heading(study.verdict(), tag="h3")
        _show(report.standings(Standings(results)), 340, final=True)
        name = st.selectbox("Show one table in detail", list(results))
    comparison, found = study.comparisons[name], results[name]
    with st.container(gap="xxsmall"):
        if len(results) == 1:
            heading(found.verdict(), tag="h3")
        hint(comparison.describe(found))
    top, details = report.LAYOUTS[type(found)]
    _show(top(comparison, found), 340, final=True)
    *tabs, downloads = st.tabs([*details, "Download"], on_change="rerun")
    for tab, build in zip(tabs, details.values(), strict=True):
        if tab.open:
            with tab:
                _show(build(comparison, found), 230, final=True)
    whole, command = Standings(results) if len(results) > 1 else found, command_for(study) if study.folder else ""
    with downloads:
        with st.container(horizontal=True):
            with st.container(width="content"):
                download("Results as CSV", lambda: write_table(whole.lines().astype("str"), "csv"), "results.csv")
            download("Report as HTML", lambda: report.html_report(study.comparisons, results, command), "report.html")
        if command:
            own = " If you edit your own strategy files, the result may change." * bool(strategy_files())
            hint(f"To repeat this comparison, paste this into a terminal on this computer.{own}")
            st.code(command, None, wrap_lines=True)


def _say_how_it_ended(study: Study, error: str) -> None:
    """Shows at most one message, and none for a run that finished and was saved."""
    done, planned = len(study.trials), study.first.trials
    partly = f" The results below come from the first {done} of its {planned} trials." * (0 < done < planned)
    if error:
        st.error(plain(error + partly))
    elif study.failed:
        st.warning(f"This comparison was stopped by an error.{partly}")
    elif study.cancelled:
        st.info(
            f"This comparison was cancelled.{partly if done else ' No trial had finished, so there are no results.'}"
        )


def _show(section: report.Section, height: int, final: bool = False) -> None:
    """Only a `final` section gets buttons, since a running one is redrawn too often to use them."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        with st.container():  # Without it, a long caption would push the button on to a line of its own.
            hint(section.help, f"{section.title}{'' if final else ', so far'}.")
        if final and section.method:
            with st.popover(report.METHOD_TITLE, type="tertiary", key=f"method {section.title}"):
                hint(section.method)
    for place, (name, part) in enumerate(section.parts.items()):
        if isinstance(part, pd.DataFrame):
            if name in section.notes:
                hint(section.notes[name], f"{name}.")
            _table(name, part)
            continue
        if place % 2 == 0:
            columns = st.columns(2 if name else 1)
        with columns[place % 2], st.container(gap=None):
            if name:
                hint(section.notes.get(name, ""), name + "." * (name in section.notes))
            chart(part, title := ", ".join(filter(None, (section.title, name))), height)
            if final:
                print_buttons(part, title, section.y)


def _table(name: str, table: pd.DataFrame) -> None:
    """Unlike `st.dataframe`, an HTML table wraps its long headings."""
    st.html(Path(__file__).with_name("table.css"))
    region = f'role="region" tabindex="0" aria-label="{html.escape(name)}"'
    st.html(f'<div class="al-results" {region}>{report.html_table(table)}</div>')
