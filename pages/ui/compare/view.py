"""Shows a comparison, while it runs and afterwards."""

import pandas as pd
import streamlit as st

from alcore.io.write import write_table
from pages.ui.chart import chart, placeholder
from pages.ui.compare import report
from pages.ui.compare.job import ComparisonJob
from pages.ui.downloads import download
from pages.ui.text import heading, hint, plain


@st.fragment(run_every=0.7)
def running(job: ComparisonJob) -> None:
    results, trials = job.results, job.comparison.trials
    if not job.running:
        st.rerun()
    done = len(results.trials) if results else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(
            done / trials, f"{job.preparing or f'{done} of {trials} trials'}. You can leave this page meanwhile."
        )
        st.button("Cancel", on_click=job.cancel)
    if results:
        top, _ = report.LAYOUTS[type(results)]
        _show(top(job.comparison, results), 380)
    else:
        placeholder("The first curves appear when the first trial ends.", 380)


def finished(job: ComparisonJob) -> None:
    comparison, results = job.comparison, job.results
    if job.error:
        st.error(plain(job.error))
    if results is None:
        placeholder("It stopped before the first trial ended.", 380)
        return
    heading(results.verdict(), comparison.describe(results) + " It was then cancelled." * job.cancelled, "h3")
    top, details = report.LAYOUTS[type(results)]
    _show(top(comparison, results), 340)
    *tabs, downloads = st.tabs([*details, "Download"], on_change="rerun")
    for tab, build in zip(tabs, details.values(), strict=True):
        if tab.open:
            with tab:
                _show(build(comparison, results), 230)
    with downloads:
        with st.container(horizontal=True):
            download("Results as CSV", lambda: write_table(results.lines().astype("str"), "csv"), "results.csv")
            download("Report as HTML", lambda: report.html_report(comparison, results, job.command), "report.html")
        hint("This repeats the run, beside the table and any policy files.")
        st.code(job.command, None, wrap_lines=True)


def _show(section: report.Section, height: int) -> None:
    hint(section.help, f"{section.title}.")
    for place, (name, part) in enumerate(section.parts.items()):
        if isinstance(part, pd.DataFrame):
            st.dataframe(part, alt=name)
        elif not name:
            chart(part, section.title, height)
        else:
            if place % 2 == 0:
                columns = st.columns(2)
            with columns[place % 2], st.container(gap=None):
                hint("", name)
                chart(part, f"{section.title}: {name}", height)
