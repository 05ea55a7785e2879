"""The lecturer's screen: the QR code, everyone's curves as they grow, and any one run's other charts."""

import streamlit as st

from active_labeller import sharing
from active_labeller.sharing import CLASS, Invitations
from active_labeller.sharing.classroom import Classroom, Run, about_way
from active_labeller.tables import write_table
from active_labeller.wording import counted
from pages.ui import figures
from pages.ui.chart import chart, placeholder
from pages.ui.classroom.charts import class_curves
from pages.ui.downloads import download
from pages.ui.inviting import access_controls, invitation_link, not_shared
from pages.ui.text import heading, hint, plain

REFRESH_SECONDS = 2
CURVES_HEIGHT, RUN_HEIGHT = 400, 220


def class_screen(room: Classroom) -> None:
    name, invitations = room.folder.name, Invitations.here()
    invitation = invitations.to(CLASS, name) if sharing.listening() else None
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(room.plan.title)
        # In the address, so that a reload in front of the class does not show the names.
        hidden = st.toggle("Hide names", key="hidden", bind="query-params")
        with st.container(width="content"):
            results = f"{room.plan.title.replace(':', '.')} results.csv"
            download("Download results", lambda: write_table(room.results(hidden).astype("str"), "csv"), results)
        st.button("Other classes", on_click=_leave)
    left, right = st.columns([1, 3], gap="large")
    with left:
        if not sharing.listening():
            not_shared()
        elif invitation is None:
            hint("The invitation has been withdrawn.")
            if st.button("Invite students", type="primary"):
                invitations.invite(CLASS, name)
                st.rerun()
        else:
            invitation_link(invitation, 460)
            access_controls(invitation, lambda number, guest: f"Student {number}" if hidden else guest, lambda _: None)
        with st.expander("Delete this class", type="compact"):
            hint("Every student's run goes with it, and this cannot be undone.")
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
        placeholder("Each student's learning curve appears here once they have scanned the code.", CURVES_HEIGHT)
        return
    curves = {run: run.curve() for run in runs}
    groups = {way: [run for run in runs if run.strategy == way] for way in room.plan.strategies}
    groups = {way: some for way, some in groups.items() if some}
    finished = sum(max(curve) >= room.plan.budget for curve in curves.values())
    hint(
        f"Each thin line is one student's model, tested on {room.test_rows:,} rows that nobody is asked. A thick line "
        "is a group's average, as far as half of the group have come.",
        f"{counted(len(runs), 'student')}, {finished} finished.",
    )
    named = {way: [(run.title(hidden), curves[run]) for run in some] for way, some in groups.items()}
    chart(class_curves(named, room.plan.budget), "Everyone's learning curves", CURVES_HEIGHT)
    hint("Click a student to see the other charts of their run.")
    chosen = st.session_state.get("run shown")
    for way, some in groups.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            with st.container(width=130):
                hint("", about_way(way).title)
            for run in some:
                kind = "primary" if chosen == (room.folder.name, run.number) else "secondary"
                st.button(plain(run.title(hidden)), f"run {run.number}", type=kind, on_click=_show, args=(run,))  # type: ignore[arg-type]
    for run in runs:
        if chosen == (room.folder.name, run.number):
            _one_run(run, hidden)


def _show(run: Run) -> None:
    wish = run.classroom.folder.name, run.number
    st.session_state["run shown"] = None if st.session_state.get("run shown") == wish else wish


def _one_run(run: Run, hidden: bool) -> None:
    report, (labels, accuracy), first = run.project.report(), max(run.curve().items()), run.classroom.start.labelled
    heading(run.title(hidden), f"{accuracy:.0%} right after {counted(labels, 'label')}", "h3")
    left, right = st.columns(2)
    with left:
        hint(figures.STATE_HELP, "State vector.")
        shown = [place for place, step in enumerate(report.steps) if step >= first]
        steps = [report.steps[place] - first for place in shown]
        chart(figures.state_heatmap(steps, report.states[shown], report.classes), "State vector", RUN_HEIGHT)
    with right:
        if weights := [step | {"labels": step["labels"] - first} for step in report.expert_steps]:
            hint(figures.SIGNED_HELP if weights[-1].get("signed") else figures.WEIGHTS_HELP, "Expert weights.")
            chart(figures.expert_weights(weights), "Expert weights", RUN_HEIGHT)
        else:
            hint("", "Expert weights.")
            placeholder("They appear once an ensemble of strategies, such as DEAL, has picked a row.", RUN_HEIGHT)
