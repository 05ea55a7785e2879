"""The lecturer's screen: the QR code, everyone's curves as they grow, and any one run's other charts."""

from typing import Literal

import streamlit as st

from active_labeller import figures, sharing
from active_labeller.sharing import CLASS, Invitations
from active_labeller.sharing.classroom import Classroom, Run, about_way
from active_labeller.tables import write_table
from active_labeller.wording import counted
from pages.ui.chart import chart, placeholder
from pages.ui.classroom.charts import class_curves
from pages.ui.downloads import download
from pages.ui.inviting import access_controls, invitation_link, not_shared
from pages.ui.text import heading, hint, plain, reported

REFRESH_SECONDS = 2
CURVES_HEIGHT, RUN_HEIGHT = 440, 175


def class_screen(room: Classroom) -> None:
    name, invitations = room.folder.name, Invitations.here()
    invitation = invitations.to(CLASS, name) if sharing.listening() else None
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(room.plan.title)
        # Kept in the page's address, so that a reload in front of the students does not reveal the names.
        hidden = st.toggle("Hide names", key="hidden", bind="query-params")
        with st.container(width="content"):
            results = f"{room.plan.title.replace(':', '.')} results.csv"
            download("Download results", lambda: write_table(room.results(hidden).astype("str"), "csv"), results)
        st.button("Other classrooms", on_click=_leave)
    left, right = st.columns([1, 3], gap="large")
    with left:
        if not sharing.listening():
            not_shared()
        elif invitation is None:
            hint("The invitation has been withdrawn. Invite students again to get a new link.")
            if st.button("Invite students", type="primary"):
                with reported():
                    invitations.invite(CLASS, name)
                    st.rerun()
        else:
            invitation_link(invitation, 460)
            access_controls(invitation, lambda number, guest: f"Student {number}" if hidden else guest, lambda _: None)
        with st.expander("Delete this classroom", type="compact"), reported():
            hint("Every student's labels and results will be deleted too, and this cannot be undone.")
            if st.button("Delete for good"):
                invitations.withdraw(CLASS, name)
                room.delete()
                _leave()
                st.rerun()

    @st.fragment(run_every=REFRESH_SECONDS if invitation else None)
    def live() -> None:
        now = invitations.to(CLASS, name)
        if invitation and now and len(now.guests) != len(invitation.guests):
            st.rerun()  # The list of students to remove is outside this fragment.
        _everyone(room, hidden, {guest.number for guest in now.guests if guest.removed} if now else set())

    with right:
        live()


def _leave() -> None:
    st.session_state.pop("class", None)
    st.query_params.pop("class", None)


def _everyone(room: Classroom, hidden: bool, removed: set[int]) -> None:
    runs = [run for run in room.runs if run.number not in removed]
    if not runs:
        placeholder("Once students have joined, this shows how each one's model improves as they label.", CURVES_HEIGHT)
        return
    curves = {run: run.curve() for run in runs}
    groups = {way: [run for run in runs if run.strategy == way] for way in room.plan.strategies}
    groups = {way: some for way, some in groups.items() if some}
    finished = sum(max(curve) >= room.plan.budget for curve in curves.values())
    hint(
        f"Each thin line shows how often one student's model is right on {room.test_rows:,} test rows, which nobody "
        "labels. A thick line is the average for one way of picking rows. Every model starts from one row of each "
        "class, and may dip before it improves.",
        f"{counted(len(runs), 'student')}, {finished} finished.",
    )
    chosen = next((run for run in runs if st.session_state.get("run shown") == (room.folder.name, run.number)), None)
    named = {way: [(run.title(hidden), curves[run]) for run in some] for way, some in groups.items()}
    with st.container():
        left, *right = st.columns([5, 4] if chosen else 1)
        with left:
            drawn = class_curves(named, room.plan.budget, chosen.title(hidden) if chosen else None)
            chart(drawn, "Everyone's learning curves", CURVES_HEIGHT)
        if chosen:
            with right[0], st.container(gap="xxsmall"):
                _one_run(chosen, hidden)
    hint("Click a student's name to see more about their model. Click it again to close those charts.")
    for column, (way, some) in zip(st.columns(len(groups)), groups.items(), strict=True):
        with column, st.container(gap="xxsmall"):
            hint("", about_way(way).title)
            with st.container(horizontal=True, gap="xxsmall"):
                for run in some:
                    kind: Literal["primary", "secondary"] = "primary" if run is chosen else "secondary"
                    st.button(plain(run.title(hidden)), f"run {run.number}", type=kind, on_click=_show, args=(run,))


def _show(run: Run) -> None:
    wish = run.classroom.folder.name, run.number
    st.session_state["run shown"] = None if st.session_state.get("run shown") == wish else wish


def _one_run(run: Run, hidden: bool) -> None:
    report, (labels, accuracy), first = run.project.report(), max(run.curve().items()), run.classroom.start.labelled
    heading(run.title(hidden), f"{accuracy:.0%} right after {counted(labels, 'label')}", "h3")
    hint("How sure the model is of 30 sample rows, after each label. Pale means unsure.", "State vector.")
    shown = [place for place, step in enumerate(report.steps) if step >= first]
    steps = [report.steps[place] - first for place in shown]
    chart(figures.state_heatmap(steps, report.states[shown], report.classes), "State vector", RUN_HEIGHT)
    if weights := [step | {"labels": step["labels"] - first} for step in report.expert_steps]:
        hint(
            "Several strategies, called experts, suggest rows. The bands show how much each was trusted, and each "
            "square shows whose row was asked.",
            "Expert weights.",
        )
        drawn = figures.expert_weights(weights).update_layout(margin_t=48, legend_font_size=11)
        chart(drawn, "Expert weights", RUN_HEIGHT + 25)
    else:
        hint("This chart is only for students who use a mix of strategies, such as DEAL.", "Expert weights.")
