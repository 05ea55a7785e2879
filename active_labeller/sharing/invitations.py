"""The secrets of one folder of projects: the owner's, each invitation's and each guest's.

They are kept in a file of the user's own, away from the projects, whose folder may be synced or handed on.
"""

import hashlib
import hmac
import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from platformdirs import user_state_path

from active_labeller.atomic_files import save
from active_labeller.storage import home
from alcore.errors import InputError

TEAM, CLASS = "team", "class"
MAX_GUESTS = 100


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def is_same(given: str, secret: str) -> bool:
    """In constant time, whatever the lengths."""
    return hmac.compare_digest(digest(given), digest(secret))


@dataclass
class Guest:
    # From 1, in the order of joining.
    number: int
    name: str
    # A hash of the secret in their browser's cookie.
    digest: str
    # In a classroom, what chooses their rows.
    strategy: str = ""
    removed: bool = False


@dataclass
class Invitation:
    kind: str
    # The name of the project, or of the classroom's folder, and for a project the identity in its file.
    target: str
    identity: str = ""
    secret: str = field(default_factory=new_secret, repr=False)
    takes_newcomers: bool = True
    guests: list[Guest] = field(default_factory=list)

    @property
    def key(self) -> str:
        """An identifier that does not reveal the secret."""
        return digest(self.secret)[:16]

    def guest_with(self, secret: str) -> Guest | None:
        given = digest(secret)
        return next(iter([guest for guest in self.guests if hmac.compare_digest(given, guest.digest)]), None)


@dataclass
class Secrets:
    owner: str = field(default_factory=new_secret, repr=False)
    # Signs the questions that guests are sent.
    signing: str = field(default_factory=new_secret, repr=False)
    # The port that the links were made for, the address that the owner chose for them, and whether that is a proxy's.
    port: int | None = None
    address: str = ""
    proxied: bool = False
    invitations: list[Invitation] = field(default_factory=list)


class Invitations:
    """The file is read again whenever it has changed, so that a second app on the same folder honours a withdrawal."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.RLock()
        self._secrets, self._stamp = Secrets(), tuple[int, ...]()

    @staticmethod
    def here() -> "Invitations":
        folder = user_state_path("active-labeller", appauthor=False) / "sharing"
        return _at(folder / f"{digest(str(home.folder().resolve()))[:16]}.json")

    @property
    def secrets(self) -> Secrets:
        with self._lock:
            status = self.path.stat() if self.path.exists() else None
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()
            if stamp != self._stamp:
                self._secrets, self._stamp = self._read(), stamp
            return self._secrets

    @contextmanager
    def editing(self) -> Iterator[Secrets]:
        """The change is on disk, and only then in force, when the block ends."""
        with self._lock:
            yield (changed := self._read())
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            save(json.dumps(asdict(changed)).encode(), self.path)
            self.path.chmod(0o600)
            self._stamp = (-1,)

    def _read(self) -> Secrets:
        if not self.path.exists():
            return Secrets()
        try:
            saved = json.loads(self.path.read_bytes())
            some = [one | {"guests": [Guest(**guest) for guest in one["guests"]]} for one in saved["invitations"]]
            return Secrets(**saved | {"invitations": [Invitation(**one) for one in some]})
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self.path} cannot be read. Delete it, and then invite people again.") from error

    def with_secret(self, secret: str) -> Invitation | None:
        return next(iter([one for one in self.secrets.invitations if is_same(secret, one.secret)]), None)

    def to(self, kind: str, target: str) -> Invitation | None:
        return next((one for one in self.secrets.invitations if (one.kind, one.target) == (kind, target)), None)

    def invite(self, kind: str, target: str, identity: str = "") -> Invitation:
        """A second call gives the same invitation."""
        with self._lock:
            if (known := self.to(kind, target)) and known.identity == identity:
                return known
            self.withdraw(kind, target)
            with self.editing() as changed:
                changed.invitations.append(invitation := Invitation(kind, target, identity))
            return invitation

    @contextmanager
    def changing(self, invitation: Invitation) -> Iterator[Invitation]:
        with self.editing() as changed:
            if (found := next((one for one in changed.invitations if one.key == invitation.key), None)) is None:
                raise InputError("This invitation has been withdrawn.")
            yield found

    def withdraw(self, kind: str, target: str) -> None:
        """Its link stops working, for those who have joined too."""
        if invitation := self.to(kind, target):
            with self.editing() as changed:
                changed.invitations = [one for one in changed.invitations if one.key != invitation.key]

    def follow_rename(self, name: str, new_name: str) -> None:
        if name != new_name and (invitation := self.to(TEAM, name)):
            self.withdraw(TEAM, new_name)
            with self.changing(invitation) as changed:
                changed.target = new_name


@cache
def _at(path: Path) -> Invitations:
    return Invitations(path)
