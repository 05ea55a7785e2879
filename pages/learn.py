"""The Learn page: animated lessons on how the strategies choose their points."""

import streamlit as st

from active_labeller.lessons import replay_picks
from pages.ui.learn import charts, player
from pages.ui.learn.lessons import LESSONS, METHOD
from pages.ui.learn.setup import choose_lesson, choose_setup, make_task, say_what_is_missing, write_address
from pages.ui.navigation import ensure_routed

ensure_routed()
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    lesson = choose_lesson()
    with st.popover("Change the example", icon=":material/tune:"):
        setup = choose_setup()
with st.container():
    say_what_is_missing()
    st.markdown(f"{LESSONS[lesson].text} **Try it:** {LESSONS[lesson].task}")
if not setup.strategies:
    st.info("Choose at least one strategy under “Change the example”.")
if not setup.strategies or (example := make_task(setup)) is None:
    write_address(lesson, setup)
    st.stop()

task, classes = example
key = f"{lesson}-{player.fingerprint(task, setup.model)}"
picks = player.picks(task, key) if lesson == "race" else []
write_address(lesson, setup, st.session_state["learn picks"] if picks else "")
replays = {
    name: player.strategy_replay(task, setup.model, name, LESSONS[lesson].options.get(name, {}))
    for name in setup.strategies
}
if lesson == "race":
    replays = {player.YOU: replay_picks(task, picks), **replays}

left, right = st.columns([7, 3], gap="medium")
# A lesson's own charts go in the side column, where a projector shows them without scrolling.
with left, st.container(gap="xxsmall"):
    player.player(task, replays, classes, key, low=lesson == "state")
    if lesson == "q-values":
        charts.curves(task, replays, 165)
        charts.weights(task, replays, 165)
    elif lesson == "restarts":
        one, other = st.columns(2, gap="xxsmall")
        with one, st.container(gap=None):
            charts.curves(task, replays, 165)
        with other, st.container(gap=None):
            charts.weights(task, replays, 165)
    charts.heatmaps(task, replays, classes, 260 if lesson == "state" else 130)
with right, st.container(gap="xxsmall"):
    if lesson == "q-values":
        charts.q_surfaces(task, classes)
    elif lesson == "restarts":
        charts.bandits(setup.seed)
    elif lesson == "state":
        charts.curves(task, replays, 240)
        charts.unsure_shares(task, replays, len(classes), 240)
    else:
        charts.curves(task, replays, 300)
        charts.weights(task, replays, 200)
    if lesson == "honest":
        charts.picked_accuracy(task, replays)
    with st.popover("How is this worked out?", type="tertiary"):
        st.markdown(f"{METHOD}\n\n{LESSONS[lesson].method}")
