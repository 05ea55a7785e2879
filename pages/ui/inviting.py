"""An invitation's link and QR code, and who has joined. The Team page and the Class page share them."""

from collections.abc import Callable

import streamlit as st

from active_labeller import sharing
from active_labeller.sharing import Invitation, Invitations
from pages.ui.callbacks import bound, noting_problem, show_problem
from pages.ui.text import hint, plain, reported


def not_shared() -> None:
    st.info("Only this computer can reach the app just now. To invite people, stop the app and start it like this:")
    st.code("alcore --share", None)
    hint("From a clone of the source, the command is: make run ARGS=--share")


def invitation_link(invitation: Invitation, size: int) -> None:
    known, saved = sharing.addresses(), Invitations.here().secrets
    # An address that this computer had on another network is of no use here.
    address = saved.address if saved.proxied or saved.address in known else known[0]
    with reported():
        link = sharing.link(address, invitation.secret)
        st.image(sharing.qr_code(link), width=size, alt="The invitation link as a QR code")
        st.code(link, None, wrap_lines=True)
    if address.startswith(("http://127.", "http://localhost", "http://[::1]")):
        hint("This address works only on this computer, or through a proxy or a tunnel that leads to it.")
    elif address.startswith("http://"):
        hint("People must be on the same network. The connection is not encrypted, so use a network that you trust.")

    def keep(chosen: str) -> None:
        sharing.link(chosen, "")
        with Invitations.here().editing() as secrets:
            secrets.address, secrets.proxied = chosen.strip().rstrip("/"), chosen not in known

    with st.expander("The link does not open?", type="compact"):
        st.selectbox(
            "Try another of this computer's addresses, or type that of your proxy or tunnel",
            list(dict.fromkeys([*known, address])),
            accept_new_options=True,
            **bound("address", "invitation address", address, keep),
        )
        show_problem("address")
        hint("A firewall may also have to let the app in. Some guest networks keep their devices apart.")


def access_controls(
    invitation: Invitation, title_of: Callable[[int, str], str], release: Callable[[str], None]
) -> None:
    """`title_of` gives what to call a guest, by their number and name."""
    invitations = Invitations.here()

    def let_in(allowed: bool) -> None:
        with invitations.changing(invitation) as changed:
            changed.takes_newcomers = allowed

    def remove() -> None:
        with noting_problem("access"), invitations.changing(invitation) as changed:
            for guest in changed.guests:
                if guest.number == st.session_state.get("guest to remove"):
                    guest.removed, changed.takes_newcomers = True, False
                    release(guest.name)
        st.session_state["guest to remove"] = None

    def withdraw() -> None:
        with noting_problem("access"):
            invitations.withdraw(invitation.kind, invitation.target)
            for guest in invitation.guests:
                release(guest.name)

    st.toggle("Let new people join", **bound("access", "newcomers", invitation.takes_newcomers, let_in))
    with st.expander("Remove someone, or withdraw the invitation", type="compact"):
        present = {guest.number: title_of(guest.number, guest.name) for guest in invitation.guests if not guest.removed}
        chosen = st.selectbox("Who", present, None, format_func=present.__getitem__, key="guest to remove")
        st.button(plain(f"Remove {present.get(chosen or 0, '')}"), disabled=chosen is None, on_click=remove)
        hint(
            "Their answers stay. New people are then no longer let in, or the link would let them back by another name."
        )
        st.button("Withdraw the invitation", on_click=withdraw)
        hint("The link then stops working for everyone, and cannot be brought back. All answers stay.")
    show_problem("access")
