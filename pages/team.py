"""Invite colleagues to a project, and see what each has done."""

import streamlit as st

from active_labeller import sharing
from active_labeller.sharing import TEAM, Invitations
from active_labeller.wording import counted
from pages.ui import panels
from pages.ui.callbacks import bound, show_problem
from pages.ui.inviting import access_controls, invitation_link, not_shared
from pages.ui.navigation import ensure_routed
from pages.ui.opinions import show_agreement
from pages.ui.session import current_project
from pages.ui.text import heading, hint, reported

REFRESH_SECONDS = 3

ensure_routed()
name, project = current_project()
heading("Team", name)
invitations = Invitations.here()
invitation = invitations.to(TEAM, name)
invitation = invitation if invitation and invitation.identity == project.identity else None
left, right = st.columns([2, 3], gap="large")
with left:
    hint(
        "Invite colleagues to label this project with you, in their own browser. The rows are shared out, and "
        "all the answers teach the same model. They see the same columns as you do on Label, but no other page."
    )
    if not sharing.listening():
        not_shared()
    elif invitation is None:
        if st.button("Invite people", type="primary"):
            with reported():
                invitations.invite(TEAM, name, project.identity)
                st.rerun()
    else:
        invitation_link(invitation, 240)
        access_controls(invitation, lambda _, guest: guest, project.release)


@st.fragment(run_every=REFRESH_SECONDS if invitation and sharing.listening() else None)
def people() -> None:
    report, now = project.report(), invitations.to(TEAM, name)
    guests = now.guests if now else []
    if invitation and now and len(guests) != len(invitation.guests):
        st.rerun()  # The list of people to remove is outside this fragment.
    panels.accuracy_line(report)
    heading("Who has done what", tag="h3")
    if report.team.empty and not guests:
        hint("Nobody has joined yet.")
        return
    counts = report.team.reindex(list(dict.fromkeys([*report.team.index, *(one.name for one in guests)])), fill_value=0)
    counts = counts.loc[:, counts.any() | (counts.columns == "labels")].rename_axis("person").reset_index()
    removed = {guest.name: f"{guest.name} (removed)" for guest in guests if guest.removed}
    counts = counts.replace({"person": removed | {"me": "You"}})
    st.dataframe(
        counts.rename(columns={"second answers": "rows labelled as second person"}), "content", hide_index=True
    )
    if waiting := report.second_answers_waiting:
        hint(f"{counted(waiting, 'row')} {'is' if waiting == 1 else 'are'} still waiting for a second person's answer.")
    if found := report.agreement:
        show_agreement(found, project, report, name)


with right, reported():
    overlap = round(100 * project.report().choices.overlap)
    st.number_input(
        "Percentage of rows that a second person also labels",
        0,
        100,
        step=5,
        width=380,
        **bound("overlap", "overlap", overlap, lambda percent: project.set_overlap(percent / 100)),
    )
    show_problem("overlap")
    hint(
        "Labelling some rows twice shows how well people agree. If two answers differ, the first is used until you "
        "choose between them on the Label page."
    )
    people()
