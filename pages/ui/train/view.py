"""Shows a training run, and the policies that have been saved."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from active_labeller.figures import figure
from active_labeller.palette import strategy_colour
from active_labeller.storage import home
from active_labeller.titles import title_of
from pages.ui.chart import chart, placeholder
from pages.ui.text import heading, hint, plain, reported
from pages.ui.train.job import TrainingJob, keep_policy


class Chart(NamedTuple):
    help: str
    # The log's columns, each with the strategy whose colour its line takes.
    lines: dict[str, str]
    smoothed: bool = False
    tick_format: str = ""


CHARTS = {
    "Labels needed in tests": Chart(
        "How many it takes to reach the target accuracy on tables kept out of practice. Lower is better.",
        {"validation": "dqn", "uncertainty": "uncertainty", "random": "random"},
    ),
    "Labels needed in practice": Chart(
        "The same count, on the tables that it practises on. It should fall.", {"episode": "dqn"}, smoothed=True
    ),
    "Forecast error": Chart(
        "How far off the network is when it forecasts the labels still needed.", {"loss": "dqn"}, smoothed=True
    ),
    "Random picks": Chart(
        "The share of rows that it picks at random in practice, to try new things.",
        {"exploration": "dqn"},
        tick_format=".0%",
    ),
}
METHOD = (
    "The network is a deep Q-network (DQN), trained as in Konyushkova, Sznitman and Fua, “Discovering General-Purpose "
    "Active Learning Strategies”. In each round it labels a few samples of up to 100 rows, with their classes grouped "
    "into two. It is penalised for each label until the model reaches the target, which is 98% of the accuracy with "
    "every label. About a third of the tables are kept out of practice, and the version of the network that does "
    "best on them is saved. The forecast error is the training loss. It and the labels in practice are averaged over "
    "15 rounds."
)


@st.fragment(run_every=1.5)
def running(job: TrainingJob) -> None:
    if not job.running:
        st.rerun()
    progress = job.progress
    done, total = (0, 1) if progress.empty else progress[["iteration", "iterations"]].iloc[-1]
    doing = (
        "Getting ready"
        if not done
        else "Choosing the best version of the network"
        if done == total
        else f"Practice round {done} of {total}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / total, f"{doing}. Training keeps running if you leave this page.")
        st.button("Cancel", on_click=job.cancel)
    _charts(progress)


def finished(job: TrainingJob) -> None:
    if job.error:
        st.error(plain(job.error))
    elif job.cancelled:
        st.info("Training was cancelled, and nothing was saved.")
    elif not home.path_of(job.name, home.POLICY).exists() or home.read_policy(job.name) != job.saved:
        st.info("The policy from this run has been deleted.")
    else:
        st.success(plain(f"Saved as {job.name}. You can now choose it as a strategy on Label, Compare and Learn."))
    if not (progress := job.progress).empty:
        _charts(progress)
        with st.popover("How is this worked out?", type="tertiary"):
            hint(METHOD)


def _charts(progress: pd.DataFrame) -> None:
    cells = [*st.columns(2), *st.columns(2)]
    for cell, (title, (help, lines, smoothed, tick_format)) in zip(cells, CHARTS.items(), strict=True):
        with cell, st.container(gap=None):
            hint(help, f"{title}.")
            if next(iter(lines)) not in progress:
                placeholder("There is nothing to show yet.", 220)
                continue
            traces = []
            for column, name in lines.items():
                values = progress.set_index("iteration")[column].dropna()
                values = values.rolling(15, 1).mean() if smoothed else values
                mode = "lines+markers" if len(lines) > 1 else "lines"
                line = {
                    "name": "This policy" if name == "dqn" else title_of(name),
                    "mode": mode,
                    "line": {"color": strategy_colour(name)},
                }
                traces.append(line | {"x": values.index.to_numpy(), "y": values.to_numpy()})
            span = [0, progress["iterations"].iloc[0]]
            drawn = figure(traces, "practice round", xaxis_range=span, yaxis_tickformat=tick_format)
            chart(drawn.update_layout(showlegend=len(lines) > 1), title, 220)


def saved_policies() -> None:
    heading("Your policies", tag="h2")
    listing = st.container()
    upload = st.file_uploader("Add a policy file that someone has trained")
    if upload and st.session_state.get("policy upload") != upload.file_id:
        with reported():
            keep_policy(upload.getvalue(), upload.name.removesuffix(home.POLICY).removesuffix(".json"))
            st.session_state["policy upload"] = upload.file_id
    with listing:
        names = home.names(home.POLICY)
        if not names:
            hint("You have no policies yet. One appears here when its training ends.")
        for name in names:
            with st.container(border=True, horizontal=True, vertical_alignment="center"), reported():
                heading(name, tag="h3")
                st.download_button("Download", home.read_policy(name), name + home.POLICY, key=f"download {name}")
                with st.popover("Delete", key=f"ask {name}"):
                    hint("Projects that use this policy will keep working, because each has its own copy.")
                    if st.button("Delete for good", type="primary", key=f"delete {name}"):
                        home.delete(name, home.POLICY)
                        st.rerun()
