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
from pages.ui.train.verdict import verdict


class Chart(NamedTuple):
    title: str
    help: str
    y: str
    # The log's columns, each with the strategy whose colour its line takes.
    lines: dict[str, str]
    smoothed: bool = False
    tick_format: str = ""
    waiting: str = "This chart will appear once the policy has started to learn."


TESTS = Chart(
    "Labels needed in tests",
    "How many labels the model needs to become nearly as accurate as it would be with all of them, on tables that "
    "the policy does not practise on. Lower is better.",
    "labels",
    {"validation": "dqn", "uncertainty": "uncertainty", "random": "random"},
    waiting="The policy is tested only now and then. This chart will appear after its first test.",
)
PRACTICE = (
    Chart(
        "Labels needed while practising",
        "These are not the test tables.",
        "labels",
        {"episode": "dqn"},
        True,
    ),
    Chart("Training loss", "A low loss does not prove that it picks well.", "loss", {"loss": "dqn"}, True),
    Chart("Random picks", "It tries fewer rows at random as it learns.", "", {"exploration": "dqn"}, tick_format=".0%"),
)
METHOD = (
    "The policy is a deep Q-network (DQN), trained as in Konyushkova, Sznitman and Fua, “Discovering General-Purpose "
    "Active Learning Strategies”. In each round it labels a few samples of up to 100 rows, with their classes grouped "
    "into two. It is penalised for each label until the model reaches 98% of the accuracy with every label. As in "
    "the paper, each count is one more than the labels asked for. About a third of the tables are kept for tests. "
    "The few versions that do best there are tested again, and the winner is saved, so the scores flatter it a "
    "little. The first two charts below are averaged over 15 rounds."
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
    _charts(progress, ended=False)


def finished(job: TrainingJob) -> None:
    progress = job.progress
    if job.error:
        st.error(plain(job.error))
    elif job.cancelled:
        st.info("Training was cancelled, and nothing was saved.")
    elif not home.path_of(job.name, home.POLICY).exists() or home.read_policy(job.name) != job.saved:
        st.info("The policy from this run has been deleted.")
    else:
        if "validation" in progress:
            kind, text = verdict(progress, job.preset)
            getattr(st, kind)(text)
        hint(f"Saved as “{job.name}”. You can choose it as a strategy on Label, Compare and Learn.")
    if not progress.empty:
        _charts(progress, ended=True)


def _charts(progress: pd.DataFrame, ended: bool) -> None:
    _chart(TESTS, progress, 280, ended)
    with st.expander("How is this worked out?"):
        hint(METHOD)
        for cell, one in zip(st.columns(len(PRACTICE), vertical_alignment="bottom"), PRACTICE, strict=True):
            with cell:
                _chart(one, progress, 200, ended)


def _chart(shown: Chart, progress: pd.DataFrame, height: int, ended: bool) -> None:
    with st.container(gap=None):
        hint(shown.help, f"{shown.title}.")
        if next(iter(shown.lines)) not in progress:
            placeholder("Training stopped before there was anything to show here." if ended else shown.waiting, height)
            return
        traces, several = [], len(shown.lines) > 1
        for column, name in shown.lines.items():
            values = progress.set_index("iteration")[column].dropna()
            values = values.rolling(15, 1).mean() if shown.smoothed else values
            line = {
                "name": "This policy" if name == "dqn" else title_of(name),
                "mode": "lines+markers" if several else "lines",
                "line": {"color": strategy_colour(name)},
                "cliponaxis": False,
            }
            traces.append(line | {"x": values.index.to_numpy(), "y": values.to_numpy()})
        drawn = figure(traces, "practice round", shown.y, showlegend=several)
        drawn.update_xaxes(range=[0, progress["iterations"].iloc[0]])
        chart(drawn.update_yaxes(tickformat=shown.tick_format, rangemode="tozero"), shown.title, height)


def saved_policies() -> None:
    heading("Your policies", tag="h2")
    listing = st.container()
    upload = st.file_uploader("Add a policy that someone else has trained (a .policy.json file)")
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
