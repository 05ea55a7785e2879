"""Other people on the network, by invitation: a team on one project, or a classroom with a run for each student."""

from active_labeller.sharing.addresses import addresses, link, listening, qr_code
from active_labeller.sharing.invitations import CLASS, MAX_GUESTS, TEAM, Invitation, Invitations

# What the pages use.
__all__ = ["CLASS", "MAX_GUESTS", "TEAM", "Invitation", "Invitations", "addresses", "link", "listening", "qr_code"]
