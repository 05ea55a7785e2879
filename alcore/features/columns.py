"""What each column holds: numbers, categories, text, dates, or nothing to learn from."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcore.features.cells import cells_of, sample_of
from alcore.features.values import MEASURE, is_missing, to_dates, to_numbers

Kind = Literal["number", "category", "text", "date", "ignored"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_SAMPLE_ROWS = 2000
_READABLE = 0.9  # a few typing errors do not turn numbers or dates into categories
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|row|#|no\.|unnamed: 0)$)|[a-z]I[dD]$")


@dataclass(frozen=True)
class Column:
    kind: Kind
    decimal: str = "."
    day_first: bool = False
    note: str = ""


_IDENTIFIER = Column("ignored", note="It looks like an identifier, which says nothing about other rows.")


def parse_numbers(series: pd.Series, column: Column) -> np.ndarray:
    """The cells as float64, with NaN where there is no finite number.

    >>> parse_numbers(pd.Series(["1.234,5 €", "50%", "?"]), Column("number", decimal=",")).tolist()
    [1234.5, 0.5, nan]
    """
    return to_numbers(cells_of(series), column.decimal)


def parse_dates(series: pd.Series, column: Column) -> np.ndarray:
    """The cells as datetime64[s], with NaT where there is no date."""
    return to_dates(cells_of(series), column.day_first)


def guess_columns(frame: pd.DataFrame) -> dict[str, Column]:
    """A guess for every column, mostly made from a seeded sample of the rows."""
    sample = sample_of(frame, _SAMPLE_ROWS)
    values = {name: _values(sample[name], frame[name]) for name in frame}
    readings = {name: {mark: to_numbers(cells, mark) for mark in ".,"} for name, cells in values.items()}
    marks = {name: _clear_decimal(reading) for name, reading in readings.items()}
    # A column that holds only the likes of 1,563 follows the columns that leave no doubt.
    votes = list(marks.values())
    usual = "," if votes.count(",") > votes.count(".") else "."
    return {
        name: _without_variety(frame[name])
        or _as_number(frame[name], values[name], readings[name], marks[name] or usual)
        or _as_date(values[name], day_first=usual == ",")
        or _as_words(frame[name], values[name])
        for name in frame
    }


def _values(sample: pd.Series, whole: pd.Series) -> pa.Array:
    """Trimmed cells that hold a value. A sample can miss those of a sparse column."""
    cells = cells_of(sample)
    cells = cells.filter(~is_missing(cells))
    if len(cells) < 20 and len(whole) > len(sample):
        cells = cells_of(whole).unique()
        cells = cells.filter(~is_missing(cells))[:_SAMPLE_ROWS]
    return pc.utf8_trim_whitespace(cells)


def _clear_decimal(readings: dict[str, np.ndarray]) -> str | None:
    point, comma = (np.isfinite(readings[mark]).sum() for mark in ".,")
    if point == comma or max(point, comma) < _READABLE * len(readings["."]):
        return None
    return "." if point > comma else ","


def _without_variety(series: pd.Series) -> Column | None:
    if len(series) and not (series == series.iloc[0]).all():
        return None
    if len(series) and str(series.iloc[0]).strip():
        return Column("ignored", note="Every row has the same value.")
    return Column("ignored", note="It is empty.")


def _mostly(read: np.ndarray) -> bool:
    return bool(read.any() and read.mean() >= _READABLE)


def _unread_note(values: pa.Array, read: np.ndarray) -> str:
    return "" if read.all() else f'Cells such as "{values[int(read.argmin())]}" count as missing.'


def _share(values: pa.Array, pattern: str) -> float:
    return pc.mean(pc.match_substring_regex(values, pattern)).as_py() or 0.0


def _as_number(series: pd.Series, values: pa.Array, readings: dict[str, np.ndarray], decimal: str) -> Column | None:
    read = np.isfinite(readings[decimal])
    if not _mostly(read):
        return None
    if len(pc.extract_regex(values.filter(read), MEASURE).drop_null().field("unit").unique()) > 1:
        return None  # 5 kg is not less than 300 g
    if _share(values, r"^\d+$") == 1:
        if _counts_rows(series, readings[decimal]):
            return Column("ignored", note="It numbers the rows.")
        if _ID_NAME.search(str(series.name)) or _share(values, r"^(0\d\d|\d{15})") > 0.05:
            if _distinct(series)[1] > 0.9:
                return _IDENTIFIER
            return Column("category", note="These digits look like codes, not amounts.")
    note = "The comma is the decimal mark." if decimal == "," and _share(values, ",") else ""
    two_ways = np.abs(readings["."] - readings[","]) > 0
    if two_ways.any() and not _clear_decimal(readings):
        first = int(two_ways.argmax())
        note = f"{values[first]} is ambiguous, and was read as {readings[decimal][first]:.12g}."
    return Column("number", decimal, note=f"{note} {_unread_note(values, read)}".strip())


def _counts_rows(series: pd.Series, sampled: np.ndarray) -> bool:
    if len(series) < 10 or len(np.unique(sampled)) < len(sampled):
        return False
    numbers = to_numbers(cells_of(series), ".")
    # A short run from elsewhere, such as 1990 to 2020, may well be a measurement.
    return bool((np.diff(np.sort(numbers)) == 1).all() and (numbers[0] <= 1 or len(numbers) > 200))


def _as_date(values: pa.Array, day_first: bool) -> Column | None:
    dates = {order: to_dates(values, order) for order in (False, True)}
    counts = {order: (~np.isnat(dates[order])).sum() for order in dates}
    clear = counts[True] != counts[False]
    day_first = bool(counts[True] > counts[False] if clear else day_first or _share(values, r"^\d+\.") > 0.5)
    read = ~np.isnat(dates[day_first])
    if not _mostly(read):
        return None
    note = f"The {'day' if day_first else 'month'} comes first." if clear else ""
    two_ways = read & (dates[True] != dates[False])
    if two_ways.any() and not clear:
        first = int(two_ways.argmax())
        date = pd.Timestamp(dates[day_first][first])
        note = f"{values[first]} is ambiguous, and was read as {date.day} {date.month_name()} {date.year}."
    return Column("date", day_first=day_first, note=f"{note} {_unread_note(values, read)}".strip())


def _distinct(series: pd.Series) -> tuple[int, float]:
    """How many values the whole column has, and how many for each filled cell."""
    cells = cells_of(series)
    filled = cells.filter(pc.not_equal(cells, ""))
    count = len(filled.unique())
    return count, count / max(len(filled), 1)


def _as_words(series: pd.Series, values: pa.Array) -> Column:
    count, variety = _distinct(series)
    # Some scripts put no spaces between words.
    sentences = _share(values, r"(\S+\s+){3}\S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{5}") > 0.5
    if sentences and (count > 50 or variety > 0.5):
        return Column("text")
    if variety <= 0.5 or count < 2:
        return Column("category")
    if variety > 0.9 and (_ID_NAME.search(str(series.name)) or _share(values, r"^[\w#-]*\d[\w-]*$") > 0.9):
        return _IDENTIFIER
    return Column("text" if count > 20 or _share(values, r"\s") > 0.5 else "category")
