"""A project's SQLite file: its parts, and an append-only log of events. docs/project-file.md has the format."""

import json
import os
import sqlite3
import uuid
import zlib
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import takewhile
from pathlib import Path, PurePath
from stat import S_ISREG
from urllib.parse import quote

from active_labeller.atomic_files import draft_of
from active_labeller.errors import DamagedError, ReplacedError, StaleError, newer
from active_labeller.storage.events import KINDS, Event
from alcore.errors import InputError

APPLICATION_ID = int.from_bytes(b"ALCR")
VERSION = 3
BUSY_SECONDS = 10
# EXTRA also syncs the folder, without which a power cut could bring the journal back. On macOS, only fullfsync
# empties the disk's own cache.
PRAGMAS = ("trusted_schema = OFF", "fullfsync = ON", "synchronous = EXTRA")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE parts (name TEXT PRIMARY KEY, crc INTEGER NOT NULL, content BLOB NOT NULL);
CREATE TABLE events (
    id INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL,
    crc INTEGER NOT NULL, snapshot BLOB NOT NULL
);
"""


class Store:
    """Holds no connection between calls, so any thread may use it and the file can be moved at any time.

    Only SQLite ever opens the file: on POSIX, closing it any other way would drop this process's locks on it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.format = self._check_header()
        self.identity = self.part("identity")
        # The history as it was last read or written, and each event's checksum.
        self.events: list[Event] = []
        self._crcs: list[int] = []
        # A checksum of the user's changes. Unlike `identity`, it differs between copies that have diverged.
        self.version = ""
        self._stamp: tuple[int, ...] = ()

    @classmethod
    def create(cls, path: Path, parts: Mapping[str, bytes], events: Sequence[Event]) -> "Store":
        """The file appears whole or not at all."""
        with _explained(path, "The project was not created."):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(path) as draft:
                with _connection(draft, "mode=rwc") as database:
                    database.executescript(f"BEGIN; {SCHEMA}")
                    _insert_parts(database, {"identity": uuid.uuid4().bytes, **parts})
                    for number, event in enumerate(events, 1):
                        _insert(database, number, event)
                    database.execute("COMMIT")
                check_free(path)
                draft.replace(path)
        return cls(path)

    def part(self, name: str) -> bytes:
        with self._connect() as database:
            found = database.execute("SELECT crc, content FROM parts WHERE name = ?", (name,)).fetchone()
        if not found or not isinstance(found[1], bytes) or zlib.crc32(found[1]) != found[0]:
            raise damaged(self.path, f"its {name} does not match its checksum")
        return found[1]

    def events_after(self, count: int) -> list[Event]:
        with self._connect() as database:
            return [event for _, event in self._read(database, count)]

    def refresh(self) -> int:
        """Brings `events` up to date with the file, and says how many of them are as they were."""
        with self._connect() as database:
            database.execute("BEGIN")
            stamp, kept = self._inspect(database)
            self._extend(kept, self._read(database, kept))
            self._stamp = stamp
        return kept

    def append(self, event: Event, parts: Mapping[str, bytes] | None = None) -> None:
        """It is on disk when this returns, and so are the parts that it names, or else none of them is.

        It refuses if the file has changed since `events` was read, so two writers cannot both win.
        """
        with self._connect("This was not saved.") as database:
            database.execute("BEGIN IMMEDIATE")
            count = len(self.events)
            if self._inspect(database)[1] != count or self._read(database, count):
                raise StaleError("This was not saved: the project has just been changed elsewhere. Try again.")
            _insert_parts(database, parts or {})
            crc = _insert(database, count + 1, event)
            database.execute("COMMIT")
        self._extend(count, [(crc, event)])
        with suppress(OSError):
            self._stamp = self._stamp_now()

    def changes_since(self, version: str) -> list[Event] | None:
        """The users' changes since that version. None if the file's history never had that version."""
        count = int(version.partition("-")[0])
        changes = [event for event in self.events if not event.automatic]
        return changes[count:] if _version(self._made()[:count]) == version else None

    def copy(self) -> bytes:
        """The whole file at one moment, even while another process is writing."""
        with self._connect() as database:
            database.execute("BEGIN")
            self._inspect(database)
            return database.serialize()

    @contextmanager
    def rewriting(self) -> Iterator[Path]:
        """Yields a copy, which takes the place of the file's contents if the caller raises nothing.

        Other programs wait meanwhile. SQLite writes it back as one transaction, so a crash leaves the old or the new.
        """
        with self._connect("It was left as it was.") as database, draft_of(self.path) as draft:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            with _connection(draft, "mode=rwc") as copy:
                database.backup(copy)
            yield draft
            with _connection(draft, "mode=ro") as copy:
                copy.backup(database)

    @contextmanager
    def _connect(self, consequence: str = "") -> Iterator[sqlite3.Connection]:
        with _explained(self.path, consequence), _connection(self.path, "mode=rw") as database:
            yield database

    def _stamp_now(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _inspect(self, database: sqlite3.Connection) -> tuple[tuple[int, ...], int]:
        """The file's stamp, and how many of the known events it still starts with.

        All of it is checked only if something else has touched it, so that an answer costs the same however
        long the history is.
        """
        if database.execute("SELECT content FROM parts WHERE name = 'identity'").fetchone() != (self.identity,):
            raise ReplacedError(f"{self.path.name} has been replaced by another project. Open it again.")
        stamp, query = self._stamp_now(), "SELECT crc FROM events WHERE id = ?"
        count = len(self._crcs)
        if stamp == self._stamp and database.execute(query, (count,)).fetchone() == (self._crcs[-1],):
            return stamp, count
        # SQLite reads a last page that is cut short as if it ended in zeros.
        size = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
        if self.path.stat().st_size < size[0]:
            raise damaged(self.path, "its end is cut off")
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(self.path, "SQLite's own check failed")
        pairs = zip(self._crcs, (crc for crc, _ in self._read(database, 0)), strict=False) if count else ()
        return stamp, sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    def _read(self, database: sqlite3.Connection, count: int) -> list[tuple[int, Event]]:
        query = "SELECT id, time, kind, data, crc, snapshot FROM events WHERE id > ? ORDER BY id"
        rows = database.execute(query, (count,)).fetchall()
        if not count and not rows:
            raise damaged(self.path, "its events are missing")
        events = []
        for expected, (number, time, kind, data, crc, snapshot) in enumerate(rows, count + 1):
            if number != expected or not isinstance(snapshot, bytes) or _crc(kind, data, snapshot) != crc:
                raise damaged(self.path, f"event {expected} is missing or altered")
            if kind not in KINDS:
                raise newer(f"an event {kind!r}")
            with making_sense(self.path):
                events.append((crc, KINDS[kind].from_data(json.loads(data), snapshot, time)))
        return events

    def _extend(self, kept: int, more: list[tuple[int, Event]]) -> None:
        if more or kept < len(self.events):
            self.events = self.events[:kept] + [event for _, event in more]
            self._crcs = self._crcs[:kept] + [crc for crc, _ in more]
            self.version = _version(self._made())

    def _made(self) -> array:
        return array("I", (crc for crc, event in zip(self._crcs, self.events, strict=True) if not event.automatic))

    def _check_header(self) -> int:
        """The format. It is read as immutable, because SQLite may otherwise write to a file that it merely opens."""
        with _explained(self.path, ""):
            kind = version = 0
            if S_ISREG(self.path.stat().st_mode):
                with _connection(self.path, "mode=ro&immutable=1", ()) as database, suppress(sqlite3.DatabaseError):
                    # Without this, SQLite refuses a file that is cut short or is growing just now.
                    database.execute("PRAGMA writable_schema = ON")
                    kind = database.execute("PRAGMA application_id").fetchone()[0]
                    version = database.execute("PRAGMA user_version").fetchone()[0]
        if kind != APPLICATION_ID:
            raise InputError(f"{self.path.name} is not an Active Labeller project. It was left untouched.")
        if version > VERSION:
            raise InputError(
                f"{self.path.name} was saved by a newer Active Labeller (format {version}; this one reads "
                f"{VERSION}). Upgrade to open it. It was left untouched."
            )
        return version


def address(path: PurePath) -> str:
    r"""As SQLite wants it: with no host, even for a network path.

    >>> from pathlib import PureWindowsPath
    >>> address(PureWindowsPath(r"\\server\share\a #1.alcore")), address(PureWindowsPath(r"C:\a.alcore"))
    ('file:////server/share/a%20%231.alcore', 'file:///C%3A/a.alcore')
    """
    name = path.as_posix()
    return "file://" + quote(os.fsencode(name if name.startswith("/") else f"/{name}"))


@contextmanager
def _connection(path: Path, mode: str, pragmas: Sequence[str] = PRAGMAS) -> Iterator[sqlite3.Connection]:
    where = f"{address(path.absolute())}?{mode}"
    with closing(sqlite3.connect(where, timeout=BUSY_SECONDS, uri=True, isolation_level=None)) as database:
        for pragma in pragmas:
            database.execute(f"PRAGMA {pragma}")
        yield database


def check_free(path: Path) -> None:
    with _explained(path, ""):
        if path.exists():
            raise InputError(f"{path.name} already exists. Open it, or choose another name.")


def damaged(path: Path, cause: str) -> InputError:
    return DamagedError(
        f"{path.name} is damaged: {cause}. It was left untouched. Open a backup, or start a new project from an export."
    )


@contextmanager
def making_sense(path: Path) -> Iterator[None]:
    """Reports a file as damaged if its contents cannot be parsed, which can happen even with correct checksums."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OSError) as error:
        raise damaged(path, f"its contents make no sense ({error})") from error


def _version(crcs: array) -> str:
    return f"{len(crcs)}-{zlib.crc32(crcs):08x}"


def _crc(kind: str, data: str, snapshot: bytes) -> int:
    return zlib.crc32(snapshot, zlib.crc32(f"{kind}{data}".encode()))


def _insert_parts(database: sqlite3.Connection, parts: Mapping[str, bytes]) -> None:
    for name, content in parts.items():
        # Bound as a value, a big part would be copied twice.
        values = (name, zlib.crc32(content), len(content))
        row = database.execute("INSERT INTO parts VALUES (?, ?, zeroblob(?))", values).lastrowid
        with database.blobopen("parts", "content", row or 0) as blob:
            blob.write(content)


def _insert(database: sqlite3.Connection, number: int, event: Event) -> int:
    data = json.dumps(event.to_data(), separators=(",", ":"))
    values = (number, event.time, event.kind, data, _crc(event.kind, data, event.snapshot), event.snapshot)
    database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", values)
    return values[4]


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
        problem = InputError(causes[code]) if code in causes else damaged(path, str(error))
        raise type(problem)(f"{consequence} {problem}".strip()) from error
    except OSError as error:
        raise InputError(f"{consequence} {path} could not be used: {error.strerror}.".strip()) from error
