"""A project's table as it grows by added files, and shrinks again when they are undone."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from active_labeller.learning.data import ProjectData, read_rows, row_parts
from active_labeller.storage.events import AddRows, Event
from active_labeller.storage.picture_parts import source_beside
from active_labeller.storage.store import Store, making_sense
from active_labeller.tables.album import Album
from active_labeller.tables.folders import Archive, Folder
from active_labeller.tables.read import picture_place
from alcore.errors import InputError


class Tables:
    def __init__(self, store: Store, first: ProjectData) -> None:
        self._store, self._first = store, first.without_features()
        # The cells of each added file, and their pictures.
        self._cells: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}
        # The folders that pictures were read from. Never saved, so that a shared project cannot point at a folder.
        self._folders: list[Path] = []
        # The table in use, and the one that a change which is being saved would make of it.
        self._made: dict[tuple[str, ...], ProjectData] = {(): first}
        self.current = first

    def load(self, events: Iterable[Event]) -> None:
        """The cells are read at once, since the file may be damaged or replaced before they are needed."""
        for event in events:
            if isinstance(event, AddRows) and event.part not in self._cells:
                with making_sense(self._store.path):
                    self._cells[event.part] = read_rows(self._store, event.part, self._first.settings)

    def new_parts(
        self, event: AddRows, cells: pd.DataFrame, pictures: pd.DataFrame, album: Album | None
    ) -> dict[str, bytes]:
        self._cells[event.part], parts = (cells, pictures), row_parts(event.part, cells, pictures)
        self.note_folder(album)
        if album and pictures.shape[1] and isinstance(album.place, Archive):
            parts[source_beside(event.part)] = album.place.data
        return parts

    def note_folder(self, album: Album | None) -> None:
        if album and self.current.pictures.shape[1] and isinstance(album.place, Folder):
            self._folders.append(album.place.path)

    def places(self, chosen: str | os.PathLike[str] | None) -> Iterator[Folder | Archive]:
        """Where the pictures' originals may be."""
        if chosen is not None:
            yield picture_place(chosen)
        yield from map(Folder, self._folders)
        for part in ("cells", *self._cells):
            with suppress(InputError):
                yield Archive(self._store.part(source_beside(part)))

    def with_files(self, added: Sequence[AddRows]) -> ProjectData:
        key = tuple(event.part for event in added)
        if key not in self._made:
            known = len(key) - 1 if key and key[:-1] in self._made else None
            data = self._first.without_features() if known is None else self._made[key[:-1]]
            for event in added[known or 0 :]:
                data = data.with_file(event, *self._cells[event.part])
            data.lacks_embeddings, data.progress = self.current.lacks_embeddings, self.current.progress
            data.has_background = self.current.has_background
            self._made[key] = data
        return self._made[key]

    def use(self, added: Sequence[AddRows]) -> None:
        self.current = self.with_files(added)
        self._made = {tuple(event.part for event in added): self.current}

    def all_parts(self, events: Iterable[Event]) -> dict[str, bytes]:
        """For a new file with this history. A source that can no longer be read is left empty."""
        source = b""
        with suppress(InputError):
            source = self._store.part("source")
        parts = self._first.parts(source)
        for event in events:
            if isinstance(event, AddRows):
                parts |= row_parts(event.part, *self._cells[event.part])
                with suppress(InputError):
                    parts[source_beside(event.part)] = self._store.part(source_beside(event.part))
        return parts
