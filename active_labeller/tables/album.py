"""Reads the pictures that a table's cells name, from the folder or zip archive that the person chose."""

import posixpath
import re
import unicodedata
import uuid
import warnings
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Self

import pandas as pd
from joblib import cpu_count

from active_labeller.features.cells import Progress
from active_labeller.features.kinds.picture import ADDRESS
from active_labeller.features.pictures import NO_PICTURE, Picture, file_name, reduced
from active_labeller.tables.folders import Archive, Folder
from active_labeller.tables.limits import MAX_PICTURE_BYTES, MAX_PICTURES
from active_labeller.wording import encodable, listed
from alcore.errors import InputError

# Up to this many pictures: the longest side of their copies, in pixels. That keeps a project file to about 300 MB.
SIDES = {2500: 800, 10_000: 512, MAX_PICTURES: 320}
# Each thread may hold a picture of 300 MB.
_MAX_THREADS = 4
_ATTRIBUTE = "pictures"


class Album:
    def __init__(self, place: Folder | Archive, within: str = "", search: bool = True) -> None:
        """Paths are relative to the subfolder `within`. With `search`, a path that only partly matches is found too."""
        self.place, self._within, self._search = place, within, search
        self._read: dict[str, Picture | str] = {}
        self._asked: dict[str, set[str]] = defaultdict(set)
        self._side = 0
        self._direct: bool | None = None

    def pictures(self, names: Sequence[str], progress: Progress | None = None) -> list[Picture]:
        """`NO_PICTURE` for a blank name, and for each of the `problems`."""
        new = [name for name in dict.fromkeys(names) if name.strip() and name not in self._read]
        if len(new) > MAX_PICTURES:
            raise InputError(f"There are more than the limit of {MAX_PICTURES:,} pictures. Split them up.")
        for name in new:
            self._asked[file_name(name)].add(_ending(name))
        self._direct = None
        self._side = self._side or next(side for most, side in SIDES.items() if len(new) <= most)
        pool, size = ThreadPoolExecutor(min(cpu_count(), _MAX_THREADS)), 0
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="PIL")  # of odd metadata, and of sizes that we refuse
                for done, (name, found) in enumerate(zip(new, pool.map(self._picture, new), strict=True)):
                    self._read[name] = found
                    if isinstance(found, Picture) and (size := size + len(found.content)) > MAX_PICTURE_BYTES:
                        raise InputError(
                            "Even as small copies, these pictures are too big for one project. Split them up."
                        )
                    if progress and not done % 50:
                        progress(done / len(new), "Reading the pictures")
        finally:
            pool.shutdown(cancel_futures=True)
        return [one if isinstance(one := self._read.get(name), Picture) else NO_PICTURE for name in names]

    def problems(self, names: Sequence[str]) -> dict[str, str]:
        """Why each of these could not be read, if it could not."""
        self.pictures(names)
        return {name: found for name in names if isinstance(found := self._read.get(name), str)}

    def _original(self, name: str) -> bytes:
        """The file's bytes. An error's text is meant to follow the file's name."""
        if re.match(ADDRESS, name.strip()):
            raise InputError("is a web address, and the app does not download pictures")
        path = name.replace("\\", "/").strip()
        try:
            return self.place.read(name if name in self._exact else posixpath.join(self._within, path))
        except InputError:
            if not self._search or ".." in path.split("/") or not (alike := self._alike(name)):
                raise
        if len(alike) > 1:
            raise InputError("could be any of several files")
        return self.place.read(alike[0])

    def _alike(self, name: str) -> list[str]:
        """The files whose paths end as this one does or, if it was written for another computer, are its end."""
        wanted, files = _ending(name), self._by_name.get(file_name(name), [])
        # One 1.jpg must not stand for both cats/1.jpg and dogs/1.jpg, nor for a missing 1.jpg beside the table.
        rivals = self._asked[file_name(name)] - {wanted}
        if longer := [one for one in files if _ending(one).endswith(wanted)]:
            named = [other for other in rivals if len(other) > len(wanted)]
            return [one for one in longer if not (self._has_files_within or any(map(_ending(one).endswith, named)))]
        root = self.place.path.name if isinstance(self.place, Folder) else ""
        shorter = [one for one in files if wanted.endswith(_ending(f"{root}/{one}"))]
        return [one for one in shorter if not any(other.endswith(_ending(f"{root}/{one}")) for other in rivals)]

    def _picture(self, name: str) -> Picture | str:
        try:
            return reduced(self._original(name), self._side)
        except InputError as error:
            return str(error)

    @property
    def _has_files_within(self) -> bool:
        """Whether any path leads to a file just as it is written. If so, one that does not is missing."""
        if self._direct is None:
            files = set(map(_ending, self.place.names))
            self._direct = any(_ending(self._within + one) in files for some in self._asked.values() for one in some)
        return self._direct

    @cached_property
    def _exact(self) -> set[str]:
        return set(self.place.names if self._search and not self._within else ())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.place.names:
            found[file_name(name)].append(name)
        return found

    def mark(self, frame: pd.DataFrame) -> None:
        """Stores this album in the frame's `attrs`, so that slices of the frame can still find their pictures."""
        frame.attrs[_ATTRIBUTE] = mark = _Mark(uuid.uuid4().hex)
        mark.album = self


class _Mark(str):
    """Refers to an album in memory only. It is saved as plain text, so a stranger's file cannot point to a folder."""

    album: Album

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def album_of(frame: pd.DataFrame) -> Album | None:
    return mark.album if isinstance(mark := frame.attrs.get(_ATTRIBUTE), _Mark) else None


def in_words(problems: dict[str, str]) -> str:
    return listed([f'"{encodable(name[-120:])}" {problem}' for name, problem in problems.items()])


def _ending(path: str) -> str:
    """The path with a leading slash, normalised for comparison: macOS writes é in a name as two characters."""
    return "/" + unicodedata.normalize("NFC", posixpath.normpath(path.strip().replace("\\", "/"))).lstrip("/")
