"""The app, for many tests in a row. Whenever they ask, it forgets what the last one left."""

import shutil
import socket
import sys
import threading

from active_labeller.cli import main
from active_labeller.features import embeddings
from active_labeller.storage import home


def forget_everything() -> None:
    # Only what a page has already imported can hold anything.
    for name in ("pages.ui.compare.job", "pages.ui.train.job"):
        jobs = sys.modules[name].jobs() if hasattr(sys.modules.get(name), "jobs") else {}
        while jobs:
            _, job = jobs.popitem()
            if job.running:
                job.cancel()
                # A job that is ending still writes into the home folder.
                for thread in vars(job).values():
                    if isinstance(thread, threading.Thread):
                        thread.join()
    if projects := sys.modules.get("active_labeller.open_projects"):
        for path in list(projects._open):
            projects.forget(path)
    shutil.rmtree(home.folder(), ignore_errors=True)
    home.folder().mkdir(exist_ok=True)


def obey(port: int) -> None:
    # A fault closes the line, so that the tests do not wait for ever.
    with socket.create_connection(("127.0.0.1", port)) as tests:
        while tests.recv(1):
            forget_everything()
            tests.sendall(b".")


if __name__ == "__main__":
    embeddings.STRONG_CHARACTERS = 0  # The strong text model would cost these tests minutes, and a large download.
    threading.Thread(target=obey, args=(int(sys.argv[1]),), daemon=True).start()
    raise SystemExit(main(sys.argv[2:]))
