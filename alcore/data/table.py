"""A table of cell text, with an account of how it was read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

Progress = Callable[[float, str], None]
"""Is told the share done, from 0 to 1, and what is being done."""


@dataclass(frozen=True, eq=False)
class Table:
    """`read_table(table.source, name=table.name, **table.options)` gives the same frame again."""

    frame: pd.DataFrame = field(repr=False)  # cell text; a blank is ""
    notes: list[str]  # every guess and every skipped line
    name: str
    source: bytes = field(repr=False)
    options: dict[str, Any]
    sheets: list[str]  # empty unless the file is a workbook


def cells_of(series: pd.Series) -> pa.Array:
    """A column's text as one Arrow array, which is searched and converted at C speed."""
    cells = pa.array(series if series.dtype == "str" else series.astype("str"), pa.large_string())
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    return cells.fill_null("")


def sample_of(frame: pd.DataFrame, rows: int) -> pd.DataFrame:
    """At most so many rows, always the same ones."""
    return frame if len(frame) <= rows else frame.sample(rows, random_state=0).sort_index()
