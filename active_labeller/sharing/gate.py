"""The one place that decides who may reach what while the app is shared. Every request passes through it.

The owner reaches Streamlit. A guest reaches one address, their invitation's, and never Streamlit or any of its routes.
"""

from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from active_labeller.sharing.addresses import JOIN, OWNER
from active_labeller.sharing.guest_page import GuestPage
from active_labeller.sharing.invitations import Invitations, is_same
from active_labeller.sharing.reception import PRIVATE, Reception, set_cookie

NO_ENTRY = (
    "This page opens only by invitation. If you had a link, it is incomplete or has been withdrawn: ask whoever "
    "invited you. If you started the app, open the link that it printed."
)
_LOCAL = ((b"host", b"127.0.0.1"), (b"origin", b"http://127.0.0.1"))


class Gate:
    def __init__(self, streamlit: ASGIApp, invitations: Invitations, page: GuestPage) -> None:
        self._streamlit, self._invitations, self._reception = streamlit, invitations, Reception(invitations, page)
        # Browsers send a host's cookies to all its ports, and two apps must not overwrite each other's.
        self._cookie = f"alcore-owner-{invitations.path.stem}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._streamlit(scope, receive, send)
        connection, path, owner = HTTPConnection(scope), scope["path"], self._invitations.secrets.owner
        trusted, is_page = _comes_from_our_page(connection), scope["type"] == "http"
        response: Response = PlainTextResponse(NO_ENTRY, 403, PRIVATE)
        if path.startswith(JOIN):
            if trusted and is_page and (invitation := self._invitations.with_secret(path.removeprefix(JOIN))):
                response = await self._reception.serve(Request(scope, receive), invitation)
        elif path.startswith(OWNER):
            secret, _, page = path.removeprefix(OWNER).partition("/")
            if is_page and is_same(secret, owner):
                query = scope["query_string"].decode("latin-1")
                response = RedirectResponse(
                    f"/{page if page.isalpha() else ''}{'?' * bool(query)}{query}", 303, PRIVATE
                )
                set_cookie(response, connection, self._cookie, owner, "/")
        elif trusted and is_same(connection.cookies.get(self._cookie, ""), owner):
            return await self._streamlit(_as_local(scope), receive, send)
        return await response(scope, receive, send) if is_page else await send({"type": "websocket.close"})


def _comes_from_our_page(connection: HTTPConnection) -> bool:
    """Another site's page must not use the browser's cookie. A page cannot set the headers that it is compared with."""
    if (origin := connection.headers.get("origin")) is None:
        return True
    return origin.partition("://")[2] in (connection.headers.get("host"), connection.headers.get("x-forwarded-host"))


def _as_local(scope: Scope) -> Scope:
    """Streamlit accepts only local names, and would look up the computer's public address to judge any other."""
    local = dict(_LOCAL)
    return {**scope, "headers": [(name, local.get(name, value)) for name, value in scope["headers"]]}
