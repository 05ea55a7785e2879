"""What each column holds: numbers, categories, text, dates, or nothing to learn from."""

import pandas as pd
import pyarrow as pa

from active_labeller.features.cells import cells_of, normalised, sample_of
from active_labeller.features.column import Column
from active_labeller.features.kinds import BY_NAME
from active_labeller.features.kinds.date import parse_dates
from active_labeller.features.kinds.number import parse_numbers
from active_labeller.features.kinds.sample import ColumnSample, clear_decimal
from active_labeller.features.values import is_missing, plain, to_numbers

__all__ = ["KINDS", "Column", "guess_columns", "parse_dates", "parse_numbers"]

KINDS = tuple(BY_NAME)
_SAMPLE_ROWS = 2000


def guess_columns(frame: pd.DataFrame) -> dict[str, Column]:
    """A guess for every column, mostly made from a seeded sample of the rows."""
    rows = sample_of(frame, _SAMPLE_ROWS)
    values = {name: _values(rows[name], frame[name]) for name in frame}
    readings = {name: {mark: to_numbers(cells, mark) for mark in ".,"} for name, cells in values.items()}
    # A column that holds only the likes of 1,563 follows the columns that leave no doubt.
    votes = [clear_decimal(reading) for reading in readings.values()]
    usual = "," if votes.count(",") > votes.count(".") else "."
    return {name: _guess(ColumnSample(frame[name], values[name], readings[name], usual)) for name in frame}


def _guess(sample: ColumnSample) -> Column:
    kinds = sorted(BY_NAME.values(), key=lambda kind: kind.turn)
    return next(column for kind in kinds if (column := kind.guess(sample)))


def _values(rows: pd.Series, whole: pd.Series) -> pa.Array:
    """Trimmed cells that hold a value. A sample can miss those of a sparse column."""
    cells = cells_of(rows)
    cells = cells.filter(~is_missing(cells))
    if len(cells) < 20 and len(whole) > len(rows):
        cells = cells_of(whole).unique()
        cells = cells.filter(~is_missing(cells))[:_SAMPLE_ROWS]
    return plain(normalised(cells, "NFC"))
