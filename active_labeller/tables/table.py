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
    r"""A table in which every cell is text, with a record of how it was read. `read_table` makes one.

    Attributes
    ----------
    frame : DataFrame
        The cells, as text. A blank cell is "".
    kinds : dict
        Each column's guessed kind: "number", "category", "text", "date", "picture", "vector" or "ignored".
    notes : list of str
        What was guessed, and which lines were left out.
    warnings : list of str
        What you should check, and how to put it right. It is empty for a clean file.
    name : str
        The file's name.
    source : bytes
        The file's content.
    options : dict
        The arguments that were given or guessed. `read_table(table.source, **table.options)` gives the same cells.
    sheets : list of str
        The names of a workbook's sheets. It is empty for other files.
    doubts : dict
        The warnings about how the file was read, each with the argument of `read_table` that can put it right, or "".
    album : Album or None
        Where to look for the pictures that the cells name.

    Examples
    --------
    >>> from active_labeller import read_table
    >>> table = read_table(b"day,price\n2024-01-31,1.5\n2024-02-01,2\n")
    >>> table.frame["price"].tolist()
    ['1.5', '2']
    >>> table.kinds
    {'day': 'date', 'price': 'number'}
    >>> table.warnings
    []
    """

    frame: pd.DataFrame = field(repr=False)
    notes: list[str]
    name: str
    source: bytes = field(repr=False)
    options: dict[str, Any]
    sheets: list[str]
    doubts: dict[str, str] = field(default_factory=dict)
    album: Album | None = field(default=None, repr=False)

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Each column's guessed kind."""
        return {name: column.kind for name, column in self._columns.items()}

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return guess_columns(self.frame)

    @cached_property
    def warnings(self) -> list[str]:
        """What you should check, and how to put it right."""
        frame, columns = self.frame, self._columns
        try:
            lacking = unread_cells(frame, columns, self.album)
        except InputError as error:
            lacking = [str(error)]
        return [*self.doubts, *unread_columns(frame, self.kinds), *unread_ends(frame, text_columns(columns)), *lacking]

    def lacks_pictures(self, progress: Progress | None = None) -> bool:
        """Reads the pictures that the cells name, and returns whether there is a column of which none was found."""
        names = picture_columns(self._columns)
        pictures = read_pictures(self.frame, names, self.album, progress)
        return any(not any(pictures[name]) for name in names)

    @property
    def stem(self) -> str:
        """The name without the endings that say its format: `sales.2024.csv.gz` gives `sales.2024`."""
        return re.sub(r"(?i)(?<=.)(\.[a-z][a-z0-9]{1,6})?(\.gz|\.zip)?$", "", self.name, count=1)


def frame_of(columns: list[pa.Array], names: list[str], notes: list[str]) -> pd.DataFrame:
    """Columns of text as a frame, with new names for those that are blank or repeated."""
    taken = set(names)
    named: dict[str, pd.api.extensions.ExtensionArray] = {}
    changes = []
    for number, (name, cells) in enumerate(zip(names, columns, strict=True), 1):
        if not name.strip() or name in named:
            name = free_name(name if name.strip() else f"column_{number}", taken)
            taken.add(name)
            changes.append(f'column {number} is now "{name}"')
        named[name] = pd.array(cells.fill_null(""), dtype="str")
    if changes and any(names):
        notes.append(f"Blank or repeated column names were replaced: {listed(changes, 5)}.")
    return pd.DataFrame(named, copy=False)
