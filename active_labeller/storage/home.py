"""The folder that holds a user's projects and trained policies."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from active_labeller.atomic_files import draft_of, sweep, write_durably
from active_labeller.storage.state import ProjectState
from active_labeller.storage.store import Store, check_free, making_sense
from alcore.errors import InputError

PROJECT, POLICY = ".alcore", ".policy.json"
MAX_NAME_BYTES = 150
# What some file system forbids, so that a project can move to any machine.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def folder() -> Path:
    return Path(os.environ.get("ALCORE_HOME") or user_data_path("active-labeller", appauthor=False)).expanduser()


def path_of(name: str, suffix: str = PROJECT) -> Path:
    """Always directly inside the home folder."""
    if not name or name != tidy(name):
        raise InputError(
            'That name cannot be a file name. Keep it short, without < > : " / \\ | ? * '
            "and without a dot or space at either end."
        )
    return folder() / (name + suffix)


def tidy(name: str) -> str:
    name = _FORBIDDEN.sub("_", name).encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
    name = re.sub(r"^[\s.]+|[\s.]+$", "", name)
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def free_name(wish: str, suffix: str = PROJECT) -> str:
    whole = tidy(wish) or "table"
    name, number = whole, 1
    while path_of(name, suffix).exists():
        number += 1
        stem = whole.encode()[: MAX_NAME_BYTES - len(f" {number}")].decode(errors="ignore")
        name = f"{tidy(stem)} {number}"
    return name


def names(suffix: str = PROJECT) -> list[str]:
    """Most recently changed first."""
    with _reported():
        sweep(folder(), home=True)
        paths = sorted(folder().glob(f"*{suffix}"), key=lambda path: -path.lstat().st_mtime)
    found = (path.name.removesuffix(suffix) for path in paths)
    return [name for name in found if name and name == tidy(name)]


class Summary(NamedTuple):
    rows: int
    labelled: int


def summary(name: str) -> Summary:
    """Without loading the table."""
    store = Store(path_of(name))
    with making_sense(store.path):
        state, rows = ProjectState().after(store.events_after(0)), json.loads(store.part("settings"))["rows"]
        rows = state.added[-1].stop if state.added else rows
        return Summary(rows, len(state.labels))


def read_policy(name: str) -> str:
    with _reported():
        return path_of(name, POLICY).read_text(encoding="utf-8", errors="replace")


def rename(name: str, new_name: str) -> None:
    path, new_path = path_of(name), path_of(new_name)
    with _reported():
        if not (new_path.exists() and new_path.samefile(path)):
            check_free(new_path)
        Store(path)  # Opening finishes any interrupted write, whose journal would not follow the new name.
        path.rename(new_path)


def delete(name: str, suffix: str = PROJECT) -> None:
    path = path_of(name, suffix)
    with _reported():
        path.unlink(missing_ok=True)
        path.with_name(path.name + "-journal").unlink(missing_ok=True)


@contextmanager
def adopting(content: bytes, name: str, suffix: str = PROJECT) -> Iterator[Path]:
    """Yields a draft of an uploaded file, which takes the name only if the caller's checks raise nothing."""
    check_free(path := path_of(name, suffix))
    with _reported():
        folder().mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            write_durably(content, draft)
            yield draft
            check_free(path)
            draft.rename(path)


def is_approved(model: str) -> bool:
    """Whether the user has agreed, in this home folder, to load this embedding model."""
    return _approval(model).exists()


def approve(model: str) -> None:
    with _reported():
        _approval(model).parent.mkdir(parents=True, exist_ok=True)
        _approval(model).write_text(model, encoding="utf-8", errors="replace")


def _approval(model: str) -> Path:
    return folder() / ".approved-models" / hashlib.sha256(model.encode(errors="replace")).hexdigest()


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename or folder()} could not be used: {error.strerror}.") from error
