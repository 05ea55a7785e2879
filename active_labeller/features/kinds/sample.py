"""The sample of a column from which its kind is guessed."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import cells_of, normalised
from active_labeller.features.column import Column

READABLE = 0.9  # a few typing errors do not turn numbers or dates into categories
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|row|#|no\.|unnamed: 0)$)|[a-z]I[dD]$")
IDENTIFIER = Column("ignored", note="It looks like an identifier, which says nothing about other rows.")


@dataclass(frozen=True)
class ColumnSample:
    series: pd.Series
    # A sample of the cells that hold a value, trimmed.
    values: pa.Array
    # Those values as numbers, for each decimal mark.
    readings: dict[str, np.ndarray]
    # The decimal mark of the table's columns that leave no doubt.
    usual_decimal: str

    @property
    def name(self) -> str:
        return normalised(pa.array([str(self.series.name)]))[0].as_py()


def clear_decimal(readings: dict[str, np.ndarray]) -> str | None:
    point, comma = (np.isfinite(readings[mark]).sum() for mark in ".,")
    if point == comma or max(point, comma) < READABLE * len(readings["."]):
        return None
    return "." if point > comma else ","


def mostly(read: np.ndarray) -> bool:
    return bool(read.any() and read.mean() >= READABLE)


def unread_note(values: pa.Array, read: np.ndarray) -> str:
    return "" if read.all() else f'Cells such as "{values[int(read.argmin())]}" count as missing.'


def share(values: pa.Array, pattern: str) -> float:
    return pc.mean(pc.match_substring_regex(values, pattern)).as_py() or 0.0


def distinct(series: pd.Series) -> tuple[int, float]:
    """The number of distinct values in the column, and that number divided by the number of filled cells."""
    cells = cells_of(series)
    filled = cells.filter(pc.not_equal(cells, ""))
    count = len(normalised(filled.unique()).unique())
    return count, count / max(len(filled), 1)
