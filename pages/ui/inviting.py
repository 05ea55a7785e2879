"""An invitation's link and QR code, and who has joined. The Team page and the Classroom page share them."""

from collections.abc import Callable

import streamlit as st

from active_labeller import sharing
from active_labeller.sharing import Invitation, Invitations
from pages.ui.callbacks import bound, noting_problem, show_problem
from pages.ui.text import hint, plain, reported

LOCAL = ("http://127.", "http://localhost", "http://[::1]")


def not_shared() -> None:
    st.info("Other people cannot reach the app yet. To invite them, stop the app and start it again with this command:")
    st.code("alcore --share", None)
    hint("If you start the app with “make run”, use “make run ARGS=--share” instead.")


def invitation_link(invitation: Invitation, size: int) -> None:
    known, saved = sharing.addresses(), Invitations.here().secrets
    # The saved address may be from another network, and no longer this computer's.
    address = saved.address if saved.proxied or saved.address in known else known[0]
    local = address.startswith(LOCAL)
    with reported(), st.container(key="invitation"):
        link = sharing.link(address, invitation.secret)
        if not local:
            hint("To join, people scan this code or open the link below it.")
            st.image(sharing.qr_code(link), width=size, alt="The invitation link as a QR code")
        elif all(one.startswith(LOCAL) for one in known):
            st.warning(
                "This link opens only on this computer. To let others in, connect to a network and start the app "
                "with `alcore --share`, or give the address of a proxy below."
            )
        else:
            st.warning("This link opens only on this computer. To let others in, choose another address below.")
        st.code(link, None, wrap_lines=True)
    if address.startswith("http://") and not local:
        hint("People must be on the same network. The connection is not encrypted, so use a network that you trust.")

    def keep(chosen: str) -> None:
        sharing.link(chosen, "")
        with Invitations.here().editing() as secrets:
            secrets.address, secrets.proxied = chosen.strip().rstrip("/"), chosen not in known

    with st.expander("The link does not open?", local, type="compact"):
        st.selectbox(
            "Try another of this computer's addresses, or type that of your proxy or tunnel",
            list(dict.fromkeys([*known, address])),
            accept_new_options=True,
            **bound("address", "invitation address", address, keep),
        )
        show_problem("address")
        hint(
            "You may also have to allow the app through this computer's firewall. "
            "On some public and guest Wi-Fi networks, devices cannot reach each other at all."
        )


def access_controls(
    invitation: Invitation, title_of: Callable[[int, str], str], release: Callable[[str], None]
) -> None:
    """`title_of` gives what to call a guest, by their number and name."""
    invitations = Invitations.here()

    def let_in(allowed: bool) -> None:
        with invitations.changing(invitation) as changed:
            changed.takes_newcomers = allowed

    def remove() -> None:
        with noting_problem("remove"), invitations.changing(invitation) as changed:
            for guest in changed.guests:
                if guest.number == st.session_state.get("guest to remove"):
                    guest.removed, changed.takes_newcomers = True, False
                    release(guest.name)
        st.session_state["guest to remove"] = None

    def withdraw() -> None:
        with noting_problem("withdraw"):
            invitations.withdraw(invitation.kind, invitation.target)
            for guest in invitation.guests:
                release(guest.name)

    st.toggle("Let new people join", **bound("access", "newcomers", invitation.takes_newcomers, let_in))
    show_problem("access")
    with st.expander("Remove someone, or withdraw the invitation", type="compact"):
        present = {guest.number: title_of(guest.number, guest.name) for guest in invitation.guests if not guest.removed}
        chosen = st.selectbox("Person to remove", present, None, format_func=present.__getitem__, key="guest to remove")
        st.button(plain(f"Remove {present.get(chosen or 0, '')}"), disabled=chosen is None, on_click=remove)
        show_problem("remove")
        hint(
            "Their answers are kept. This also turns off “Let new people join”, so that they cannot come back under "
            "another name."
        )
        st.button("Withdraw the invitation", on_click=withdraw)
        show_problem("withdraw")
        hint("The link then stops working for everyone, for good. All answers are kept.")
