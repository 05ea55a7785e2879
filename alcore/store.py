"""A project's SQLite file: its parts, and an append-only log of events. docs/project-file.md has the format."""

import json
import sqlite3
import uuid
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from alcore.errors import InputError, StaleError

APPLICATION_ID = int.from_bytes(b"ALCR")
VERSION = 1
BUSY_SECONDS = 10
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (name TEXT PRIMARY KEY, crc INTEGER NOT NULL, content BLOB NOT NULL);
CREATE TABLE events (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL,
    crc INTEGER NOT NULL, snapshot BLOB NOT NULL
);
"""


@dataclass(frozen=True)
class Event:
    kind: str
    data: dict[str, Any]
    # What the charts need of the model after this event. Empty if the model did not change.
    snapshot: bytes = b""
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


class Store:
    """Holds no connection between calls, so any thread may use it and the file can be moved at any time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_header()
        self.identity = self.part("identity")

    @classmethod
    def create(cls, path: Path, parts: Mapping[str, bytes], events: Sequence[Event]) -> "Store":
        """The file appears whole or not at all."""
        draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            with _explained(path, "The project was not created."):
                path.parent.mkdir(parents=True, exist_ok=True)
                with closing(sqlite3.connect(draft)) as database, database:
                    database.executescript(SCHEMA)
                    for name, content in {"identity": uuid.uuid4().bytes, **parts}.items():
                        values = (name, zlib.crc32(content), content)
                        database.execute("INSERT INTO parts VALUES (?, ?, ?)", values)
                    for number, event in enumerate(events, 1):
                        _insert(database, number, event)
                check_free(path)
                draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
        return cls(path)

    def part(self, name: str) -> bytes:
        with self._connect() as database:
            found = database.execute("SELECT crc, content FROM parts WHERE name = ?", (name,)).fetchone()
        if not found or not isinstance(found[1], bytes) or zlib.crc32(found[1]) != found[0]:
            raise damaged(self.path, f"its {name} does not match its checksum")
        return found[1]

    def verify(self) -> None:
        with self._connect() as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise damaged(self.path, "SQLite's own check failed")

    def events_after(self, count: int) -> list[Event]:
        with self._connect() as database:
            self._check_identity(database)
            query = "SELECT id, time, kind, data, crc, snapshot FROM events WHERE id > ? ORDER BY id"
            rows = database.execute(query, (count,)).fetchall()
        if not count and not rows:
            raise damaged(self.path, "its events are missing")
        events = []
        for expected, (number, time, kind, data, crc, snapshot) in enumerate(rows, count + 1):
            if number != expected or not isinstance(snapshot, bytes) or _crc(kind, data, snapshot) != crc:
                raise damaged(self.path, f"event {expected} is missing or altered")
            events.append(Event(kind, json.loads(data), snapshot, time))
        return events

    def append(self, event: Event, count: int) -> None:
        """On disk when this returns. `count` is how many events the writer knows of, which settles races."""
        with self._connect("This was not saved.") as database:
            # EXTRA also syncs the folder, without which a power cut could bring the journal back.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE")
            self._check_identity(database)
            if database.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()[0] != count:
                raise StaleError("This was not saved: the project has just been changed elsewhere. Try again.")
            _insert(database, count + 1, event)
            database.execute("COMMIT")

    def copy(self) -> bytes:
        """The whole file at one moment, even while another process is writing."""
        with self._connect() as database:
            return database.serialize()

    @contextmanager
    def _connect(self, consequence: str = "") -> Iterator[sqlite3.Connection]:
        with _explained(self.path, consequence):
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True, isolation_level=None)) as database:
                database.execute("PRAGMA trusted_schema = OFF")
                yield database

    def _check_identity(self, database: sqlite3.Connection) -> None:
        if database.execute("SELECT content FROM parts WHERE name = 'identity'").fetchone() != (self.identity,):
            raise InputError(f"{self.path.name} has been replaced by another project. Open it again.")

    def _check_header(self) -> None:
        """Reads the bytes itself, because SQLite may write to a file that it merely opens."""
        with _explained(self.path, ""), self.path.open("rb") as file:
            header = file.read(100)
        if not header.startswith(b"SQLite format 3\0") or int.from_bytes(header[68:72]) != APPLICATION_ID:
            raise InputError(f"{self.path.name} is not an Active Labeller project. It was left untouched.")
        if (version := int.from_bytes(header[60:64])) > VERSION:
            raise InputError(
                f"{self.path.name} was saved by a newer Active Labeller (format {version}; this one reads "
                f"{VERSION}). Upgrade to open it. It was left untouched."
            )


def check_free(path: Path) -> None:
    with _explained(path, ""):
        if path.exists():
            raise InputError(f"{path.name} already exists. Open it, or choose another name.")


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path.name} is damaged: {cause}. It was left untouched; use a backup or an export.")


@contextmanager
def making_sense(path: Path) -> Iterator[None]:
    """For reading what a file holds: its checksums can be right, and its contents still nonsense."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OSError) as error:
        raise damaged(path, f"its contents make no sense ({error})") from error


def _crc(kind: str, data: str, snapshot: bytes) -> int:
    return zlib.crc32(snapshot, zlib.crc32(f"{kind}{data}".encode()))


def _insert(database: sqlite3.Connection, number: int, event: Event) -> None:
    data = json.dumps(event.data, separators=(",", ":"))
    values = (number, event.time, event.kind, data, _crc(event.kind, data, event.snapshot), event.snapshot)
    database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", values)


@contextmanager
def _explained(path: Path, consequence: str) -> Iterator[None]:
    """Turns the failures of disks and of SQLite into what the user can do about them."""
    causes = {
        "FULL": "The disk is full. Free some space, then try again.",
        "IOERR": "The disk failed, or is full. Check it, then try again.",
        "READONLY": f"{path.name} or its folder is read-only. Make it writable, then try again.",
        "CANTOPEN": f"{path.name} has been moved or deleted, or its folder is read-only.",
        "BUSY": f"Another program has locked {path.name}. Close that, then try again.",
    }
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        code = (getattr(error, "sqlite_errorname", "") + "_").split("_")[1]
        raise InputError(f"{consequence} {causes.get(code) or damaged(path, str(error))}".strip()) from error
    except OSError as error:
        raise InputError(f"{consequence} {path} could not be used: {error.strerror}.".strip()) from error
