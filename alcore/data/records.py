"""The rows of a text file or a sheet, before it is known which of them are the table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcore.data.limits import check_shape
from alcore.errors import InputError

ROWS = pa.list_(pa.string())
_MARGIN = 1000  # titles and footers do not count towards the limit on rows


@dataclass
class Records:
    """Rows of any length, laid end to end."""

    cells: pa.Array
    starts: np.ndarray  # where each row begins in `cells`
    widths: np.ndarray
    reach: np.ndarray  # the width without trailing blanks: 0 for a blank row
    lines: np.ndarray  # where each row begins in the file, counted from 1
    unit: str  # "line" or "row"
    exported: bool = False  # by `write_table`, so there is a header and nothing to leave out

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.widths[index]).to_pylist()

    def column(self, rows: np.ndarray, index: int) -> pa.Array:
        """Null where a row is too short."""
        places = pa.array(self.starts[rows] + index, mask=self.widths[rows] <= index)
        return self.cells.take(places).cast(pa.large_string())


def collect(batches: Iterable[tuple[pa.ListArray, Sequence[int]]], unit: str) -> Records:
    """Gathers batches of rows with their line numbers, and stops as soon as a limit is passed."""
    parts = []
    count = 0
    for rows, lines in batches:
        cells, offsets = rows.flatten(), np.asarray(rows.offsets)
        filled = np.asarray(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
        last_filled = np.maximum.accumulate(np.r_[0, filled * np.arange(1, len(cells) + 1)])
        reach = np.maximum(last_filled[offsets[1:]] - offsets[:-1], 0)
        parts.append((cells, np.diff(offsets), reach, np.asarray(lines, np.int64)))
        count += len(rows)
        check_shape(count - _MARGIN, int(reach.max(initial=0)))
    if not any(part[2].any() for part in parts):
        raise InputError("There is nothing in this file but blanks. Choose one that holds a table.")
    texts, *numbers = zip(*parts, strict=True)
    widths, reach, first_lines = map(np.concatenate, numbers)
    return Records(pa.concat_arrays(texts), np.cumsum(widths) - widths, widths, reach, first_lines, unit)
