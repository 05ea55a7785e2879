"""The rows of a text file or a sheet, before it is known which of them are the table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MARGIN = 1000  # titles and footers do not count towards the limit on rows
POOL = pa.system_memory_pool()  # Arrow's own never gives address space back, which the features need under a cap


@dataclass
class Records:
    """Rows of any length, stored by column with the longest rows first, so that a missing cell takes no room."""

    cells: list[pa.Array]
    places: np.ndarray  # where each row is in the columns
    widths: np.ndarray
    lines: np.ndarray  # where each row begins in the file, counted from 1
    unit: str  # "line" or "row"
    exported: bool = False  # by `write_table`, so there is a header and nothing to leave out

    @cached_property
    def reach(self) -> np.ndarray:
        """Each row's width without trailing blanks: 0 for a blank row."""
        reach = np.zeros(len(self.places), np.int32)
        for width, column in reversed(list(enumerate(self.cells, 1))):
            if len(unknown := np.flatnonzero(reach[: len(column)] == 0)):
                cells = column if len(unknown) == len(column) else column.take(unknown)
                blank = pc.or_(pc.utf8_is_space(cells), pc.equal(cells, ""))
                reach[unknown[~np.asarray(blank)]] = width
        return reach[self.places]

    def column(self, rows: np.ndarray, index: int) -> pa.Array:
        """Blank where a row is too short."""
        return next(self.columns(rows, [index]))

    def columns(self, rows: np.ndarray, indexes: Iterable[int]) -> Iterator[pa.Array]:
        places = self.places[rows]
        unbroken = len(rows) and (np.diff(places) == 1).all()
        for index in indexes:
            cells = self.cells[index] if index < len(self.cells) else pa.array([], "string")
            if unbroken and places[-1] < len(cells):
                yield cells.slice(places[0], len(rows))
            else:
                yield pc.take(cells, pa.array(places, mask=places >= len(cells)), memory_pool=POOL).fill_null("")

    def texts(self, rows: np.ndarray | list[int]) -> list[list[str]]:
        widths = self.widths[rows]
        columns = [column.to_pylist() for column in self.columns(np.asarray(rows), range(widths.max(initial=0)))]
        return [list(row[:width]) for row, width in zip(zip(*columns, strict=True), widths, strict=True)]


def joined(parts: list[list[pa.ChunkedArray]]) -> list[pa.Array]:
    """The columns of `Records`, from parts that come widest first. It empties them, to save memory."""
    return [
        pa.concat_arrays([chunk for part in parts if part for chunk in part.pop(0).chunks], POOL)
        for _ in range(len(parts[0]))
    ]


def widened(columns: Iterable[pa.Array]) -> Iterator[pa.Array]:
    """With the 64-bit offsets of pandas. Columns of digits or codes of one length share theirs, to save room."""
    shared: dict[int, pa.Buffer] = {}
    for column in columns:
        ends = np.frombuffer(column.buffers()[1], np.int32, len(column) + 1, 4 * column.offset)
        offsets, size = pa.py_buffer(np.subtract(ends, ends[0], dtype=np.int64)), int(ends[-1] - ends[0])
        if size % len(column) == 0 and (np.diff(ends) == size // len(column)).all():
            offsets = shared.setdefault(size, offsets)
        text = column.buffers()[2].slice(ends[0], size)
        yield pa.Array.from_buffers(pa.large_string(), len(column), [None, offsets, text])
