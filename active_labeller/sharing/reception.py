"""An invitation's one address: the page, joining, and the messages of those who have joined."""

import json
import logging
import re
from typing import Any

import anyio
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from active_labeller.people.disagreements import OWNER
from active_labeller.people.members import clean_person, name_key
from active_labeller.sharing import limits
from active_labeller.sharing.desks import Refusal, venue_of
from active_labeller.sharing.guest_page import GuestPage
from active_labeller.sharing.invitations import MAX_GUESTS, Guest, Invitation, Invitations, digest, new_secret
from alcore.errors import InputError

# The address holds a secret, so no other site and no cache may learn it.
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
COOKIE, COOKIE_SECONDS = "alcore-guest", 365 * 24 * 3600
WORKERS = 3
REMOVED = "Whoever invited you has ended your access. The answers that you had saved are kept."
OUT_OF_REACH = "The project cannot be opened just now. Tell whoever invited you."


def set_cookie(response: Response, connection: HTTPConnection, name: str, secret: str, path: str) -> None:
    secure = connection.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(name, secret, COOKIE_SECONDS, path=path, secure=secure, httponly=True, samesite="lax")


class Reception:
    def __init__(self, invitations: Invitations, page: GuestPage) -> None:
        self._invitations, self._page = invitations, page
        self._allowances: dict[tuple[str, int], limits.Allowance] = {}
        self._workers = anyio.CapacityLimiter(WORKERS)

    async def serve(self, request: Request, invitation: Invitation) -> Response:
        secret = request.cookies.get(COOKIE, "")
        secret = secret if re.fullmatch(r"[\w-]{43}", secret, re.ASCII) else ""
        guest = invitation.guest_with(secret)
        if guest and guest.removed:
            return Response(REMOVED, 403, PRIVATE, "text/plain")
        allowance = self._allowance(invitation, guest)
        if not allowance.take() or (guest and allowance.waiting >= limits.MAX_WAITING):
            return _refusal(429, "Too many requests came at once. Wait a moment, and try again.")
        if request.method == "GET":
            page = HTMLResponse(self._page.html, 200, PRIVATE | {"Content-Security-Policy": self._page.policy})
            # The browser has its secret before it joins, so a lost reply cannot lock a guest out of their own name.
            set_cookie(page, request, COOKIE, secret or new_secret(), request.scope["path"])
            return page
        if request.method != "POST":
            return _refusal(405, "This address takes no such request.")
        if not secret:
            return _refusal(400, "This page needs a cookie to recognise you. Allow cookies for it, and reload.")
        allowance.waiting += 1
        try:
            message = await _message_of(request)
            reply = await anyio.to_thread.run_sync(self._reply, invitation, secret, message, limiter=self._workers)
            return JSONResponse(reply, 200, PRIVATE)
        except Refusal as refusal:
            return _refusal(refusal.status, str(refusal))
        except Exception as error:
            # The error's own message may name the owner's files, so the guest gets a general one.
            logging.getLogger("alcore").error("A guest was not served", exc_info=not isinstance(error, InputError))
            return _refusal(503, OUT_OF_REACH)
        finally:
            allowance.waiting -= 1

    def _allowance(self, invitation: Invitation, guest: Guest | None) -> limits.Allowance:
        rate = (limits.GUEST_RATE, limits.GUEST_BURST) if guest else (limits.NEWCOMERS_RATE, limits.NEWCOMERS_BURST)
        return self._allowances.setdefault((invitation.key, guest.number if guest else 0), limits.Allowance(*rate))

    def _reply(self, asked: Invitation, secret: str, message: dict[str, Any]) -> dict[str, Any]:
        # Access may have been withdrawn while the request waited.
        invitation = self._invitations.with_secret(asked.secret)
        guest = invitation.guest_with(secret) if invitation else None
        if invitation is None or (guest and guest.removed):
            raise Refusal(REMOVED, 403)
        venue = venue_of(invitation)
        if guest is None and message.get("do") == "join":
            try:
                name = clean_person(message.get("name", ""))
            except InputError as error:
                raise Refusal(str(error)) from error
            taken = [OWNER, "owner", "you", *venue.names]
            with self._invitations.changing(invitation) as changed:
                if (guest := changed.guest_with(secret)) is None:
                    _check_room(changed, name, taken)
                    strategy = venue.strategy_for(message.get("strategy"), changed.guests)
                    changed.guests.append(guest := Guest(venue.next_number(changed), name, digest(secret), strategy))
            message = {"do": "show"}
        if guest is None:
            return venue.welcome | {"open": invitation.takes_newcomers}
        desk = venue.desk(guest, self._invitations.secrets.signing + invitation.key)
        return venue.welcome | {"name": guest.name} | desk.serve(message)


def _check_room(invitation: Invitation, name: str, taken: list[str]) -> None:
    if not invitation.takes_newcomers:
        raise Refusal("Nobody new can join just now. Ask whoever invited you.")
    if len(invitation.guests) >= MAX_GUESTS:
        raise Refusal(f"This invitation is full: {MAX_GUESTS} people have joined. Ask whoever invited you.")
    joined = name_key(name) in (name_key(guest.name) for guest in invitation.guests)
    if joined or name_key(name) in map(name_key, taken):
        own = " If you joined under it yourself, you can also carry on in the browser that you used then." * joined
        raise Refusal(f"That name is taken. Add your surname or an initial to it.{own}")


async def _message_of(request: Request) -> dict[str, Any]:
    body = b""
    try:
        with anyio.fail_after(limits.BODY_SECONDS):
            async for chunk in request.stream():
                if len(body := body + chunk) > limits.MAX_BODY_BYTES:
                    raise Refusal(f"A message can have at most {limits.MAX_BODY_BYTES:,} bytes.", 413)
        message = json.loads(body)
    except (ValueError, RecursionError, TimeoutError, ClientDisconnect):
        message = None
    if not isinstance(message, dict):
        raise Refusal("The message could not be read.")
    return message


def _refusal(status: int, problem: str) -> Response:
    return Response(problem, status, PRIVATE, "text/plain")
