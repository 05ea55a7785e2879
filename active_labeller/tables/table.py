"""A table of cell text, with an account of how it was read."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

from active_labeller.features.cells import Progress
from active_labeller.features.guessing import Column, guess_columns
from active_labeller.features.kinds import picture_columns, text_columns
from active_labeller.features.long_texts import unread_ends
from active_labeller.tables.album import Album
from active_labeller.tables.column_warnings import unread_columns
from active_labeller.tables.picture_columns import read_pictures, unread_cells
from active_labeller.wording import free_name, listed
from alcore.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """`read_table(table.source, name=table.name, **table.options)` gives the same frame again."""

    frame: pd.DataFrame = field(repr=False)  # cell text; a blank is ""
    notes: list[str]  # every guess and every skipped line
    name: str
    source: bytes = field(repr=False)
    options: dict[str, Any]
    sheets: list[str]  # empty unless the file is a workbook
    doubts: dict[str, str] = field(default_factory=dict)  # warnings about the reading, and the argument that mends each
    album: Album | None = field(default=None, repr=False)  # where the pictures are that its cells may name

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Each column's guessed kind."""
        return {name: column.kind for name, column in self._columns.items()}

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return guess_columns(self.frame)

    @cached_property
    def warnings(self) -> list[str]:
        """What needs a look, each with its remedy. A clean file has none."""
        frame, columns = self.frame, self._columns
        try:
            lacking = list(unread_cells(frame, columns, self.album))
        except InputError as error:
            lacking = [str(error)]
        return [*self.doubts, *unread_columns(frame, self.kinds), *unread_ends(frame, text_columns(columns)), *lacking]

    def lacks_pictures(self, progress: Progress | None = None) -> bool:
        """Whether its cells name pictures that are not where it was told to look. It reads those that are."""
        names = picture_columns(self._columns)
        pictures = read_pictures(self.frame, names, self.album, progress)
        return any(not any(pictures[name]) for name in names)

    @property
    def stem(self) -> str:
        """The name without the endings that say its format: `sales.2024.csv.gz` gives `sales.2024`."""
        return re.sub(r"(?i)(?<=.)(\.[a-z][a-z0-9]{1,6})?(\.gz|\.zip)?$", "", self.name, count=1)


def frame_of(columns: list[pa.Array], names: list[str], notes: list[str]) -> pd.DataFrame:
    """Columns of text as a frame, with blank and repeated names mended."""
    taken = set(names)
    named: dict[str, pd.api.extensions.ExtensionArray] = {}
    changes = []
    for number, (name, cells) in enumerate(zip(names, columns, strict=True), 1):
        if not name.strip() or name in named:
            name = free_name(name if name.strip() else f"column_{number}", taken)
            taken.add(name)
            changes.append(f'column {number} is "{name}"')
        named[name] = pd.array(cells.fill_null(""), dtype="str")
    if changes and any(names):
        notes.append(f"Blank or repeated column names were replaced: {listed(changes)}.")
    return pd.DataFrame(named, copy=False)
