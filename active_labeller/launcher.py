"""Starts the app on this machine alone, and opens a browser on it."""

import os
import socket
import threading
import time
import webbrowser
from pathlib import Path
from urllib.parse import quote

from active_labeller.storage import home
from alcore.errors import InputError, whole_number

HOST, FIRST_PORT = "127.0.0.1", 8501
# Tells the Projects page which file the command was given.
FILE_VARIABLE = "ALCORE_FILE"


def app_folder() -> Path:
    """A wheel carries the app inside the package. In a clone it lies beside it."""
    package = Path(__file__).resolve().parent
    return package / "_app" if (package / "_app" / "app.py").exists() else package.parent


def launch(file: Path | None, port: int | None, browser: bool) -> None:
    page = ""
    if file is not None and not file.is_file():
        raise InputError(f"There is no file {file}. `alcore --help` lists the commands.")
    if file is not None and file.suffix == home.PROJECT:
        # It is opened where it lies, so that the labels go into this very file.
        os.environ["ALCORE_HOME"], page = str(file.resolve().parent), f"/label?project={quote(file.stem)}"
    elif file is not None:
        os.environ[FILE_VARIABLE] = str(file.resolve())
    if port is None:
        port = next((free for free in range(FIRST_PORT, FIRST_PORT + 100) if _is_free(free)), FIRST_PORT)
    if not _is_free(whole_number("--port", port, 1, 65535)):
        raise InputError(f"Port {port} is in use. Choose another with --port.")
    if browser:
        threading.Thread(target=_open_when_ready, args=(port, page), daemon=True).start()
    from streamlit.web.cli import main

    # Flags outrank the user's own Streamlit settings, which might open the app to the network.
    private = [f"--server.address={HOST}", "--server.headless=true", "--browser.gatherUsageStats=false"]
    main(["run", str(app_folder() / "app.py"), f"--server.port={port}", *private], prog_name="streamlit")


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _open_when_ready(port: int, page: str) -> None:
    for _ in range(300):
        time.sleep(0.1)
        try:
            socket.create_connection((HOST, port), 1).close()
        except OSError:
            continue
        webbrowser.open(f"http://{HOST}:{port}{page}")
        return
