"""The two places that pictures are read from: a folder and a zip archive. No path leads out of either."""

import io
import os
import re
import zipfile
from functools import cached_property
from pathlib import Path, PurePosixPath

from active_labeller.tables.limits import MAX_BYTES, MAX_FILES
from alcore.errors import InputError

_HIDDEN = r"(^|/)(\.(?!\.?/)|__MACOSX/|Thumbs\.db$|desktop\.ini$)|/$"
# These errors are worded to follow the file's name.
OUTSIDE, NOT_FOUND = "is outside the chosen folder", "was not found"
_TOO_BIG = f"is larger than {MAX_BYTES // 2**20} MB"


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()

    @cached_property
    def names(self) -> list[str]:
        """Of the files in it and in its subfolders. Links to other folders are not followed."""
        names: list[str] = []
        for folder, subfolders, files in os.walk(self.path, onerror=_refuse):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            names += [(Path(folder) / name).relative_to(self.path).as_posix() for name in files]
            if len(names) > MAX_FILES:
                raise InputError(f"{self.path} holds more than {MAX_FILES:,} files. Choose a smaller folder.")
        return _visible(names)

    def read(self, name: str) -> bytes:
        # Before the disk is touched, since on Windows even looking at a network path makes a connection.
        if (path := Path(os.path.normpath(self.path / name))).drive != self.path.drive:
            raise InputError(OUTSIDE)
        try:
            if not (path := path.resolve()).is_relative_to(self.path):
                raise InputError(OUTSIDE)
            if not path.is_file():
                raise InputError(NOT_FOUND)
            if path.stat().st_size > MAX_BYTES:
                raise InputError(_TOO_BIG)
            return path.read_bytes()
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError) as error:  # a path may be too long, or a link may loop
            raise InputError("could not be opened") from error


class Archive:
    """Nothing in it is ever unpacked onto the disk."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception as error:  # zipfile has a different one for each kind of damage
            raise InputError("The zip archive or workbook is damaged or cut short. Save it again.") from error
        self._members = {_name_of(member): member for member in self._zip.infolist()}
        self.names = _visible(list(self._members))

    def read(self, name: str) -> bytes:
        if name.startswith("/") or ".." in PurePosixPath(name).parts or re.match(r"[A-Za-z]:/", name):
            raise InputError("has a path that leads out of the zip archive")
        if (member := self._members.get(name)) is None:
            raise InputError(NOT_FOUND)
        if member.file_size > MAX_BYTES:
            raise InputError(_TOO_BIG)
        # The other methods cannot be stopped at the size that the archive states.
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("has a password, or is packed in an unusual way")
        try:
            return self._zip.open(member).read(member.file_size + 1)
        except MemoryError:
            raise
        except Exception as error:
            raise InputError("is damaged in the zip archive") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/").removeprefix("./")
    if member.flag_bits & 0x800:
        return name
    # macOS writes UTF-8 without saying so.
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not re.search(_HIDDEN, name))


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename} could not be read: {error.strerror}.") from error
