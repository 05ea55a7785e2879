"""What each column holds: numbers, categories, text, dates, or nothing to learn from."""

import pandas as pd
import pyarrow as pa

from alcore.features.cells import cells_of, normalised, sample_of
from alcore.features.column import Column
from alcore.features.kinds import BY_NAME
from alcore.features.kinds.date import parse_dates
from alcore.features.kinds.evidence import Evidence, clear_decimal
from alcore.features.kinds.number import parse_numbers
from alcore.features.values import is_missing, plain, to_numbers

__all__ = ["KINDS", "Column", "guess_columns", "parse_dates", "parse_numbers"]

KINDS = tuple(BY_NAME)
_SAMPLE_ROWS = 2000


def guess_columns(frame: pd.DataFrame) -> dict[str, Column]:
    """A guess for every column, mostly made from a seeded sample of the rows."""
    sample = sample_of(frame, _SAMPLE_ROWS)
    values = {name: _values(sample[name], frame[name]) for name in frame}
    readings = {name: {mark: to_numbers(cells, mark) for mark in ".,"} for name, cells in values.items()}
    # A column that holds only the likes of 1,563 follows the columns that leave no doubt.
    votes = [clear_decimal(reading) for reading in readings.values()]
    usual = "," if votes.count(",") > votes.count(".") else "."
    return {name: _guess(Evidence(frame[name], values[name], readings[name], usual)) for name in frame}


def _guess(evidence: Evidence) -> Column:
    kinds = sorted(BY_NAME.values(), key=lambda kind: kind.turn)
    return next(column for kind in kinds if (column := kind.guess(evidence)))


def _values(sample: pd.Series, whole: pd.Series) -> pa.Array:
    """Trimmed cells that hold a value. A sample can miss those of a sparse column."""
    cells = cells_of(sample)
    cells = cells.filter(~is_missing(cells))
    if len(cells) < 20 and len(whole) > len(sample):
        cells = cells_of(whole).unique()
        cells = cells.filter(~is_missing(cells))[:_SAMPLE_ROWS]
    return plain(normalised(cells, "NFC"))
