"""A project's table as it grows by added files, and shrinks again when they are undone."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import pandas as pd

from active_labeller.learning.data import ProjectData, read_cells
from active_labeller.storage.events import AddRows, Event
from active_labeller.storage.store import Store, making_sense
from active_labeller.tables.write import write_table
from alcore.errors import InputError


class Tables:
    def __init__(self, store: Store, first: ProjectData) -> None:
        self._store, self._first = store, first.without_features()
        self._cells: dict[str, pd.DataFrame] = {}
        # The table in use, and the one that a change which is being saved would make of it.
        self._made: dict[tuple[str, ...], ProjectData] = {(): first}
        self.current = first

    def load(self, events: Iterable[Event]) -> None:
        """The cells are read at once, since the file may be damaged or replaced before they are needed."""
        for event in events:
            if isinstance(event, AddRows) and event.part not in self._cells:
                with making_sense(self._store.path):
                    self._cells[event.part] = read_cells(self._store.part(event.part))

    def new_parts(self, event: AddRows, cells: pd.DataFrame) -> dict[str, bytes]:
        self._cells[event.part] = cells
        return {event.part: write_table(cells, "parquet")}

    def with_files(self, added: Sequence[AddRows]) -> ProjectData:
        key = tuple(event.part for event in added)
        if key not in self._made:
            known = len(key) - 1 if key and key[:-1] in self._made else None
            data = self._first.without_features() if known is None else self._made[key[:-1]]
            for event in added[known or 0 :]:
                data = data.with_file(event, self._cells[event.part])
            data.lacks_embeddings, data.progress = self.current.lacks_embeddings, self.current.progress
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
                parts |= self.new_parts(event, self._cells[event.part])
        return parts
