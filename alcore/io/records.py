"""The rows of a text file or a sheet, before it is known which of them are the table."""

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
        cells, places = (
            self.cells[index] if index < len(self.cells) else pa.array([], "large_string"),
            self.places[rows],
        )
        if len(rows) and places[-1] < len(cells) and (np.diff(places) == 1).all():
            return cells.slice(places[0], len(rows))
        return pc.take(cells, pa.array(places, mask=places >= len(cells)), memory_pool=POOL).fill_null("")

    def texts(self, rows: np.ndarray | list[int]) -> list[list[str]]:
        widths = self.widths[rows]
        columns = [self.column(np.asarray(rows), index).to_pylist() for index in range(widths.max(initial=0))]
        return [list(row[:width]) for row, width in zip(zip(*columns, strict=True), widths, strict=True)]


def joined(parts: list[list[pa.ChunkedArray]]) -> list[pa.Array]:
    """The columns of `Records`, from parts that come widest first. It empties them, to save memory."""
    columns, shared = [], dict[tuple[int, int], pa.Buffer]()
    while parts[0]:
        chunks = [chunk for part in parts if part for chunk in part.pop(0).chunks]
        column = pc.cast(pa.concat_arrays(chunks, POOL), pa.large_string(), memory_pool=POOL)
        _, offsets, text = column.buffers()
        # Columns of digits, flags or codes of one length share their offsets, which take more room than the text.
        if (lengths := np.asarray(pc.binary_length(column))).min() == lengths.max():
            offsets = shared.setdefault((len(column), lengths[0]), offsets)
        columns.append(pa.Array.from_buffers(column.type, len(column), [None, offsets, text]))
    return columns
