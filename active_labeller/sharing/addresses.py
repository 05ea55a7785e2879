"""Where guests can reach this computer. No host is contacted to find out."""

import io
import ipaddress
import os
import socket
from urllib.parse import urlsplit

from alcore.errors import InputError

# The launcher sets it to the address that it listens on, if the app is shared.
SHARED_VARIABLE = "ALCORE_SHARED_AT"
LOOPBACK = "127.0.0.1"
JOIN, OWNER = "/join/", "/owner/"
# Containers and virtual machines have networks that nobody else is on.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet", "bridge")


def origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listening() -> str | None:
    return os.environ.get(SHARED_VARIABLE)


def is_everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def addresses() -> list[str]:
    """The likeliest to work comes first."""
    import psutil

    where = urlsplit(listening() or "")
    if not is_everywhere(where.hostname or ""):
        return [where.geturl()]
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.ip_address(one.address))
        for name, some in psutil.net_if_addrs().items()
        for one in some
        if name in up and one.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[1].is_loopback, pair[1].is_link_local, pair[0], not pair[1].is_private))
    return [origin(str(address), where.port or 80) for _, address in found] or [origin(LOOPBACK, where.port or 80)]


def link(address: str, secret: str) -> str:
    """`address` may be a proxy's or a tunnel's.

    >>> link("https://label.example.org/", "abc")
    'https://label.example.org/join/abc'
    """
    address = address.strip().rstrip("/")
    if not address.startswith(("http://", "https://")) or address.count("/") != 2 or len(address) > 200:
        raise InputError("Give an address that starts with http:// or https:// and has no path after the name.")
    return f"{address}{JOIN}{secret}"


def qr_code(text: str) -> bytes:
    """A PNG, black on white in any theme, which is what cameras read best."""
    import segno

    segno.make_qr(text).save(picture := io.BytesIO(), kind="png", scale=16, border=3)
    return picture.getvalue()
