"""Small helpers for frames of cell text."""

import unicodedata
from collections.abc import Callable
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Progress = Callable[[float, str], None]
"""A callback that gets the share done, from 0 to 1, and a description of the step."""


def cells_of(series: pd.Series) -> pa.Array:
    """A column's text as one Arrow array, which is searched and converted at C speed."""
    cells = pa.array(series if series.dtype == "str" else series.astype("str"), pa.large_string())
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    return cells.fill_null("")


def rewritten(cells: pa.Array, rewrite: Callable[[str], str]) -> pa.Array:
    """Applies `rewrite` only to the cells that are not ASCII, since calling Python for each cell is slow."""
    foreign = pc.invert(pc.string_is_ascii(cells))
    if not foreign.true_count:
        return cells
    return pc.replace_with_mask(cells, foreign, pa.array(map(rewrite, cells.filter(foreign).to_pylist()), cells.type))


def normalised(cells: pa.Array, form: Literal["NFC", "NFKC"] = "NFKC") -> pa.Array:
    """One spelling for `é`, stored as one character or two, and with NFKC for full-width letters and the like."""
    return rewritten(cells, lambda cell: unicodedata.normalize(form, cell))


def sample_of(frame: pd.DataFrame, rows: int) -> pd.DataFrame:
    """A fixed sample of at most this many rows."""
    return frame if len(frame) <= rows else frame.sample(rows, random_state=0).sort_index()
