"""Shows a training run, and the policies that have been saved."""

import pandas as pd
import streamlit as st

from active_labeller.figures import figure
from active_labeller.palette import strategy_colour
from active_labeller.storage import home
from active_labeller.titles import title_of
from pages.ui.chart import chart, placeholder
from pages.ui.text import heading, hint, plain, reported
from pages.ui.train.job import TrainingJob, keep_policy

# Title -> how to read it, and the log's columns with the name of each line.
CHARTS = {
    "Validation": (
        "Labels needed on a table left out of training. Lower is better.",
        {"validation": "dqn", "uncertainty": "uncertainty", "random": "random"},
    ),
    "Episode length": ("Labels needed in practice runs, smoothed.", {"episode": "dqn"}),
    "Loss": ("How far off the network's own forecasts are, smoothed.", {"loss": "dqn"}),
    "Exploration": ("The share of practice picks made at random.", {"exploration": "dqn"}),
}


@st.fragment(run_every=1.5)
def running(job: TrainingJob) -> None:
    if not job.running:
        st.rerun()
    progress = job.progress
    done, total = (0, 1) if progress.empty else progress[["iteration", "iterations"]].iloc[-1]
    doing = (
        "Warming up"
        if not done
        else "Choosing the best checkpoint"
        if done == total
        else f"Iteration {done} of {total}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(done / total, f"{doing}. You can leave this page meanwhile.")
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
        st.success(plain(f"Saved as {job.name}. It is now a strategy in Label, Compare and Learn."))
    _charts(job.progress)


def _charts(progress: pd.DataFrame) -> None:
    cells = [*st.columns(2), *st.columns(2)]
    for cell, (title, (help, lines)) in zip(cells, CHARTS.items(), strict=True):
        with cell, st.container(gap=None):
            hint(help, f"{title}.")
            if next(iter(lines)) not in progress:
                placeholder("Nothing yet.", 220)
                continue
            traces = []
            for column, name in lines.items():
                values = progress.set_index("iteration")[column].dropna()
                values = values.rolling(15, 1).mean() if "smoothed" in help else values
                mode = "lines+markers" if len(lines) > 1 else "lines"
                line = {
                    "name": "This policy" if name == "dqn" else title_of(name),
                    "mode": mode,
                    "line": {"color": strategy_colour(name)},
                }
                traces.append(line | {"x": values.index.to_numpy(), "y": values.to_numpy()})
            span = [0, progress["iterations"].iloc[0]]
            chart(figure(traces, "iteration", xaxis_range=span, showlegend=len(lines) > 1), title, 220)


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
            hint("None yet. A policy appears here when its training ends.")
        for name in names:
            with st.container(border=True, horizontal=True, vertical_alignment="center"), reported():
                heading(name, tag="h3")
                st.download_button("Download", home.read_policy(name), name + home.POLICY, key=f"download {name}")
                with st.popover("Delete", key=f"ask {name}"):
                    hint("Projects that use it keep their own copy.")
                    if st.button("Delete for good", type="primary", key=f"delete {name}"):
                        home.delete(name, home.POLICY)
                        st.rerun()
