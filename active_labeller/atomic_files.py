"""Atomic writes: a file is written as a draft and then renamed, so it is never left half written."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from alcore.errors import InputError

_DRAFT = re.compile(r"\.alcore-draft-[0-9a-f]{32}")
# Only this app writes in the home folder, so drafts without the prefix are safe to remove there too.
_DRAFT_AT_HOME = re.compile(r"\.(alcore-draft-)?[0-9a-f]{32}(\.tmp(-journal)?)?")
# A younger draft may belong to a program that is still at work.
ABANDONED_SECONDS = 3600


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Yields a temporary path with the same file name, in a hidden folder beside `path` that is removed afterwards."""
    sweep(path.parent)
    folder = path.parent / f".alcore-draft-{uuid.uuid4().hex}"
    folder.mkdir()
    try:
        yield folder / path.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_durably(content: bytes, path: Path) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sweep(folder: Path, home: bool = False) -> None:
    """Removes the drafts that killed programs left behind."""
    for path in folder.glob(".*"):
        with suppress(OSError):
            ours = (_DRAFT_AT_HOME if home else _DRAFT).fullmatch(path.name)
            if ours and time.time() - path.lstat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def save(data: bytes, path: str | Path) -> None:
    """Writes a file atomically, so that a failure leaves the old one as it was."""
    path = Path(path)
    try:
        with draft_of(path) as draft:
            write_durably(data, draft)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} could not be written: {error.strerror}. Close it if it is open, or choose another place."
        ) from error
