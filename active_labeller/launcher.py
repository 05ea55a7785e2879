"""Starts the app, for this machine alone unless it is shared, and opens a browser on it."""

import errno
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from active_labeller.atomic_files import save
from active_labeller.sharing.addresses import OWNER, SHARED_VARIABLE, is_everywhere, origin
from active_labeller.sharing.invitations import Invitations, new_secret
from active_labeller.storage import home
from alcore.errors import InputError, whole_number

HOST, FIRST_PORT = "127.0.0.1", 8501
# Tells the Projects page which file the command was given.
FILE_VARIABLE = "ALCORE_FILE"
# These override the user's own Streamlit settings, which might open the app to the network.
PRIVATE = {"server.address": HOST, "server.headless": True, "browser.gatherUsageStats": False}


def app_folder() -> Path:
    """The folder with app.py: inside the package when installed from a wheel, and beside it in a clone."""
    package = Path(__file__).resolve().parent
    return package / "_app" if (package / "_app" / "app.py").exists() else package.parent


def launch(
    file: Path | None,
    port: int | None,
    browser: bool,
    share: bool = False,
    host: str | None = None,
    new_link: bool = False,
) -> None:
    page = ""
    if (host is not None or new_link) and not share:
        raise InputError("--host and --new-link work only with --share. Add it to let other people join.")
    if new_link:
        with Invitations.here().editing() as secrets:
            secrets.owner = new_secret()
    if file is not None and not file.exists():
        raise InputError(f"There is no file {file}. Check the path, or run `alcore --help` to see the commands.")
    if file is not None and file.suffix == home.PROJECT:
        # The project is opened in place, not copied, so that new labels are saved in this file.
        os.environ["ALCORE_HOME"], page = str(file.resolve().parent), f"/label?project={quote(file.stem)}"
    elif file is not None:
        os.environ[FILE_VARIABLE] = str(file.resolve())
    if share:
        return _launch_shared(host or "0.0.0.0", port, browser, page)
    _listen(HOST, port := _chosen_port(HOST, port)).close()
    if browser:
        threading.Thread(target=_open_when_ready, args=(HOST, port, page), daemon=True).start()
    from streamlit.web.cli import main

    flags = [f"--{name}={value}" for name, value in PRIVATE.items()]
    return main(["run", str(app_folder() / "app.py"), f"--server.port={port}", *flags], prog_name="streamlit")


def _launch_shared(host: str, port: int | None, browser: bool, page: str) -> None:
    """Streamlit opens no port of its own, so the only way to it is through the gate."""
    import streamlit
    import uvicorn
    from streamlit.web.bootstrap import load_config_options

    from active_labeller.sharing.gate import Gate
    from active_labeller.sharing.guest_page import GuestPage
    from alcore.evaluation.parallel import use_one_thread

    invitations = Invitations.here()
    with invitations.editing() as secrets:
        # Links that were handed out name the port, so the last one is tried first.
        last, secrets.port = secrets.port, _chosen_port(host, port, secrets.port)
        listener = _listen(host, port := secrets.port)
    # Without this, the end of each reply would wait 40 ms for the browser to acknowledge its start.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if last not in (None, port) and secrets.invitations:
        print(f"The port has changed from {last} to {port}, so earlier invitation links will not work. Send new ones.")
    os.environ[SHARED_VARIABLE], own_host = origin(host, port), HOST if is_everywhere(host) else host
    _tell_link(origin(own_host, port) + (own_page := f"{OWNER}{secrets.owner}{page}"), invitations.path)
    use_one_thread()
    sys.path.insert(0, str(app_folder()))
    app = streamlit.App(app_folder() / "app.py")
    load_config_options({"server.port": port, **PRIVATE})
    if browser:
        threading.Thread(target=_open_when_ready, args=(own_host, port, own_page), daemon=True).start()
    gate, largest = Gate(app, invitations, GuestPage.read(app_folder())), streamlit.get_option("server.maxMessageSize")
    # At any lower level, uvicorn would log the addresses, and with them the secrets.
    quiet: dict[str, Any] = {"log_level": "error", "access_log": False, "server_header": False}
    sockets: dict[str, Any] = {"ws_max_size": largest * 2**20, "ws_per_message_deflate": False}
    uvicorn.Server(uvicorn.Config(gate, timeout_graceful_shutdown=3, **quiet, **sockets)).run([listener])


def _tell_link(link: str, beside: Path) -> None:
    """Prints the owner's secret link only to a terminal. Other output may be logged, so it gets the file's path."""
    save(f"{link}\n".encode(), path := beside.with_suffix(".link"))
    path.chmod(0o600)
    where = f"is\n\n  {link}\n" if sys.stdout.isatty() else f"is in the file {path}"
    print(
        f"Active Labeller is shared by invitation. Your own link opens everything, so keep it to yourself. It {where}"
    )
    print("Invite people from the Team page or the Classroom page. The connection is not encrypted.", flush=True)


def _chosen_port(host: str, port: int | None, last: int | None = None) -> int:
    if port is not None:
        return whole_number("--port", port, 1, 65535)
    for free in filter(None, (last, *range(FIRST_PORT, FIRST_PORT + 100))):
        with suppress(InputError), _listen(host, free):
            return free
    return FIRST_PORT


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES) or host == HOST:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"{host} is not an address of this computer. Leave --host out to use them all.") from error


def _open_when_ready(host: str, port: int, page: str) -> None:
    for _ in range(300):
        time.sleep(0.1)
        try:
            socket.create_connection((host, port), 1).close()
        except OSError:
            continue
        webbrowser.open(origin(host, port) + page)
        return
