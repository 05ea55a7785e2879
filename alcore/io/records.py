"""The rows of a text file or a sheet, before it is known which of them are the table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcore.errors import InputError
from alcore.io.limits import MAX_COLUMNS, check_lines, check_shape

ROWS = pa.list_(pa.string())
_MARGIN = 1000  # titles and footers do not count towards the limit on rows

Batch = tuple[pa.ListArray, Sequence[int], np.ndarray | int]
"""Rows, the line where each begins, and how many empty cells were trimmed from the end of each."""


@dataclass
class Records:
    """Rows of any length, laid end to end."""

    cells: pa.Array
    starts: np.ndarray  # where each row begins in `cells`
    stored: np.ndarray  # how many of its cells are there: the rest are empty
    widths: np.ndarray
    reach: np.ndarray  # the width without trailing blanks: 0 for a blank row
    lines: np.ndarray  # where each row begins in the file, counted from 1
    unit: str  # "line" or "row"
    exported: bool = False  # by `write_table`, so there is a header and nothing to leave out

    def row(self, index: int) -> list[str]:
        cells = self.cells.slice(self.starts[index], self.stored[index]).to_pylist()
        return cells + [""] * (self.widths[index] - len(cells))

    def column(self, rows: np.ndarray, index: int) -> pa.Array:
        """Null where a row is too short, or was trimmed."""
        places = pa.array(self.starts[rows] + index, mask=self.stored[rows] <= index)
        return self.cells.take(places).cast(pa.large_string())

    def columns(self, rows: np.ndarray, width: int) -> Iterator[pa.Array]:
        """Columns of digits, flags or codes of one length share their offsets, which take more room than the text."""
        shared: dict[int, pa.Buffer] = {}
        for index in range(width):
            column = self.column(rows, index).fill_null("")
            lengths = np.asarray(pc.binary_length(column))
            if lengths.min() == lengths.max():
                _, offsets, text = column.buffers()
                offsets = shared.setdefault(lengths[0], offsets)
                column = pa.Array.from_buffers(column.type, len(column), [None, offsets, text])
            yield column


def collect(batches: Iterable[Batch], unit: str) -> Records:
    """Gathers batches of rows with their line numbers, and stops as soon as a limit is passed."""
    parts = []
    count = 0
    for rows, lines, trimmed in batches:
        cells, offsets = rows.flatten(), np.asarray(rows.offsets)
        filled = np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
        last_filled = np.maximum.accumulate(np.r_[0, filled * np.arange(1, len(cells) + 1)])
        reach = np.maximum(last_filled[offsets[1:]] - offsets[:-1], 0)
        stored = np.diff(offsets)
        widths = np.maximum(stored, np.minimum(stored + trimmed, MAX_COLUMNS + 1))
        # The copy leaves behind the spare room that the cells were given to grow in.
        parts.append((pa.concat_arrays([cells]), stored, widths, reach, np.asarray(lines, np.int64)))
        count += int(np.count_nonzero(reach))
        check_lines(lines[-1])
        check_shape(count - _MARGIN, int(reach.max(initial=0)))
    if not count:
        raise InputError("There is nothing in this file but blanks. Choose one that holds a table.")
    texts, *numbers = zip(*parts, strict=True)
    stored, widths, reach, first_lines = map(np.concatenate, numbers)
    # Arrow's own allocator never gives address space back, and under a memory cap the features need it.
    cells = pa.concat_arrays(texts, pa.system_memory_pool())
    return Records(cells, np.cumsum(stored) - stored, stored, widths, reach, first_lines, unit)
