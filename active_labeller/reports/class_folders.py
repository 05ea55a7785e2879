"""Copies a project's pictures into a folder for each class. The originals are only ever read."""

import posixpath
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

from active_labeller.atomic_files import draft_of
from active_labeller.features.cells import Progress
from active_labeller.features.pictures import ENDING, Picture, checksum_of, file_name
from active_labeller.reports.export import final_labels
from active_labeller.reports.report import Report
from active_labeller.storage.home import tidy
from active_labeller.tables.folders import Archive, Folder
from active_labeller.wording import counted
from alcore.errors import InputError

UNLABELLED, NO_CLASS = "not labelled", "none of these"
# The longest that a file's name is kept, which leaves room for its ending and a number.
_STEM = 100


class Saved(NamedTuple):
    files: int
    # How many of the pictures are the project's reduced copies, for want of their originals.
    reduced: int

    @property
    def warning(self) -> str:
        count = counted(self.reduced, "picture")
        return (
            f"For {count}, the original was not found, so the project's smaller copy was saved instead. "
            "To get the originals, name the folder or zip archive that holds them."
        ) * bool(self.reduced)


def save(
    report: Report, places: Iterable[Folder | Archive], target: Path | BinaryIO, progress: Progress | None = None
) -> Saved:
    """Into a new folder, a .zip or an open file. It appears whole or not at all."""
    if not report.has_pictures:
        raise InputError("This project has no pictures.")
    copies = _Copies(report, places, progress)
    if not isinstance(target, Path):
        return _zipped(copies, target)
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target} already exists. Choose a new name, so that nothing is overwritten.")
        (target := target.resolve()).parent.mkdir(parents=True, exist_ok=True)
        with draft_of(target) as draft:
            saved = (_zipped if target.suffix.lower() == ".zip" else _in_folders)(copies, draft)
            with suppress(FileNotFoundError):
                target.rmdir()
            draft.rename(target)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{target} could not be written: {getattr(error, 'strerror', error)}.") from error
    return saved


def finds_originals(report: Report, places: Iterable[Folder | Archive]) -> bool:
    """It tries one picture from each of the project's files."""
    originals, data = _Originals(places), report.data
    for file in data.files:
        for column, pictures in data.pictures.items():
            row = next((row for row in file.rows if pictures.iat[row]), None)
            if row is not None and not originals.find(pictures.iat[row], data.frame[column].iat[row]):
                return False
    return True


def _zipped(copies: "_Copies", file: Path | BinaryIO) -> Saved:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in copies:
            archive.writestr(name, content)
    return copies.saved


def _in_folders(copies: "_Copies", root: Path) -> Saved:
    root.mkdir()
    for name, content in copies:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content)
    return copies.saved


class _Copies:
    """Each file's path and content. A row goes by its label or else its prediction, and to each of its classes."""

    def __init__(self, report: Report, places: Iterable[Folder | Archive], progress: Progress | None) -> None:
        self.saved, self._report, self._progress = Saved(0, 0), report, progress
        self._originals, self._names = _Originals(places), _FreeNames()

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        report, labels = self._report, final_labels(self._report).tolist()
        folders = {one: self._names.take("", tidy(name) or "class") for one, name in report.classes.items()}
        unlabelled, no_class = (self._names.take("", name) for name in (UNLABELLED, NO_CLASS))
        for row, label in enumerate(labels):
            if self._progress and not row % 50:
                self._progress(row / len(labels), "Copying the pictures")
            homes = [unlabelled] if label < 0 else [folders[one] for one in report.label_type.classes(label)]
            for column, pictures in report.data.pictures.items():
                if picture := pictures.iat[row]:
                    yield from self._of(picture, report.data.frame[column].iat[row], homes or [no_class])

    def _of(self, picture: Picture, path: str, folders: list[str]) -> Iterator[tuple[str, bytes]]:
        original, (stem, ending) = self._originals.find(picture, path), posixpath.splitext(file_name(path))
        # A project from elsewhere could hold anything under any name, so the ending must be a picture's.
        ending = ending if original and re.search(ENDING, ending) else f".{picture.ending}"
        self.saved = Saved(self.saved.files + len(folders), self.saved.reduced + (not original))
        for folder in folders:
            yield self._names.take(f"{folder}/", tidy(stem[:_STEM]) or "picture", ending), original or picture.content


class _Originals:
    """A file is the original if it has the picture's checksum. It is looked for at its path, and then by its name."""

    def __init__(self, places: Iterable[Folder | Archive]) -> None:
        self._places = list(places)
        self._seen: dict[str, tuple[Folder | Archive, str]] = {}

    def find(self, picture: Picture, path: str) -> bytes | None:
        for place, name in self._candidates(picture, path):
            with suppress(InputError):
                self._seen[checksum := checksum_of(content := place.read(name))] = place, name
                if checksum == picture.checksum:
                    return content
        return None

    def _candidates(self, picture: Picture, path: str) -> Iterator[tuple[Folder | Archive, str]]:
        if picture.checksum in self._seen:
            yield self._seen[picture.checksum]
        yield from ((place, path) for place in self._places)
        # Many subfolders may each have a 1.jpg. Each is read only once, and then known by its checksum.
        unread = self._by_name[file_name(path)]
        while unread:
            yield unread.pop()

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[Folder | Archive, str]]]:
        found = defaultdict(list)
        for place in self._places:
            with suppress(InputError):  # The folder may be gone.
                for path in place.names:
                    found[file_name(path)].append((place, path))
        return found


class _FreeNames:
    """Many file systems take names that differ only in case for the same."""

    def __init__(self) -> None:
        self._uses = Counter[str]()

    def take(self, folder: str, stem: str, ending: str = "") -> str:
        name = wish = f"{folder}{stem}{ending}"
        while self._uses[name.casefold()]:
            self._uses[wish.casefold()] += 1
            name = f"{folder}{stem}_{self._uses[wish.casefold()]}{ending}"
        self._uses[name.casefold()] = 1
        return name
