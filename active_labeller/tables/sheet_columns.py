"""What a column becomes in a workbook: numbers or dates throughout, with a display format, or else text."""

import datetime
import math
import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import repeat
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from active_labeller.features.values import is_missing, plain, to_numbers
from active_labeller.tables.display_formats import DisplayFormat
from active_labeller.tables.source_types import Typed

_MOMENTS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
# Spreadsheets keep 15 digits of a whole number, and disagree about the days before this one.
_TOO_LONG, _FIRST_DAY = 1e15, (1900, 3, 1)
_PARTS = re.compile(r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?P<power>[eE][-+]?\d{1,3})?(?P<after>\D*)")
_NO_SIGNS = str.maketrans("", "", "()-−–")


class SheetColumn(NamedTuple):
    cells: Iterable[Any]
    formats: Iterable[DisplayFormat]


class _EveryDigit(float):
    """XlsxWriter writes 16 digits, and some numbers need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).removesuffix(".0")


def sheet_column(texts: pd.Series, decimal: str | None, typed: Typed | None) -> SheetColumn:
    """`decimal` is the decimal mark of a column of amounts. A sum would silently miss those left as text."""
    if typed is None:
        numbers, shown = _numbers(texts.unique(), decimal)
        if not numbers:
            return SheetColumn(texts, repeat(None))
        # An array and a generator, since all the columns are in memory at once.
        pairs = zip(texts.map(numbers).to_numpy(float), texts, strict=True)
        return SheetColumn((text if math.isnan(value) else _EveryDigit(value) for value, text in pairs), repeat(shown))
    if isinstance(typed.values, list):
        # A workbook's column of several types. Its numbers that were stored as text join the others.
        numbers, shown = _numbers({cell for cell in typed.values if isinstance(cell, str)}, decimal)
        cells = list(map(_cell, typed.values, texts))
        cells = [text if cell is None else numbers.get(cell, cell) for cell, text in zip(cells, texts, strict=True)]
        own = [
            shown if isinstance(value, str) and value in numbers else theirs or _MOMENTS.get(type(cell))
            for value, cell, theirs in zip(typed.values, cells, typed.formats or repeat(None), strict=False)
        ]
        return SheetColumn(cells, own)
    always_fits = pa.types.is_floating(typed.values.type) or typed.values.type in (pa.string(), pa.large_string())
    kinds = set() if always_fits else {type(cell) for cell in map(_cell, typed.each(), texts)}
    if type(None) in kinds:
        return SheetColumn(texts, repeat(None))
    shown = _format_of(typed.values.type, kinds)
    return SheetColumn(map(_cell, typed.each(), texts), (theirs or shown for theirs in typed.formats or repeat(None)))


def _format_of(kind: pa.DataType, kinds: set[type]) -> str | None:
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        return _places("0", getattr(kind, "scale", 0))
    return next((shown for moment, shown in _MOMENTS.items() if moment in kinds), None)


def _places(whole: str, places: int) -> str:
    return f"{whole}.{'0' * min(places, 30)}" if places > 0 else whole


def _cell(value: Any, text: str) -> Any:
    """None if a sheet cannot hold the value."""
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return _EveryDigit(text) if math.isfinite(value) else text
    if isinstance(value, int | Decimal):
        return float(value) if abs(float(value)) < _TOO_LONG and Decimal(f"{float(value):.15g}") == value else None
    if getattr(value, "tzinfo", None):
        return None
    if isinstance(value, datetime.date) and (value.year, value.month, value.day) < _FIRST_DAY:
        return None
    if isinstance(value, datetime.datetime):
        moment = datetime.datetime.combine(value.date(), value.time())
        return moment if moment.time() != datetime.time() else moment.date()
    if isinstance(value, datetime.timedelta):
        return datetime.timedelta(seconds=value.total_seconds()) if value.days >= 0 else None
    return value if type(value) in _MOMENTS else text


def _numbers(spellings: Iterable[str], decimal: str | None) -> tuple[dict[str, float], str | None]:
    """Each spelling's number and their one format, or no number at all. Cells such as NA are left as text.

    >>> _numbers(["$1,200.50", "-$3", "NA"], "."), _numbers(["1.5", "007"], ".")
    (({'$1,200.50': 1200.5, '-$3': -3.0}, '"$"#,##0.00'), ({}, None))
    """
    if decimal is None:
        return {}, None
    cells = pa.array(spellings, pa.large_string())
    cells = cells.filter(~is_missing(cells))
    numbers: dict[str, float] = {}
    units, places, grouped, powers = set(), 0, False, False
    for cell, text, value in zip(cells.to_pylist(), plain(cells).to_pylist(), to_numbers(cells, decimal), strict=True):
        # A plus sign or a leading zero belongs to a telephone number or a code.
        if math.isnan(value) or not (parts := _PARTS.fullmatch(text)) or re.match(r"\+|\D*(?<![.,])0\d", text):
            return {}, None
        whole, _, fraction = parts["digits"].partition(decimal)
        written = Decimal(f"0{re.sub(r'[^0-9]', '', whole)}.{fraction}{parts['power'] or ''}")
        written = written.scaleb(-2) if "%" in text else written
        if written >= _TOO_LONG or Decimal(repr(float(written))) != written or not math.isclose(written, abs(value)):
            return {}, None
        numbers[cell] = _EveryDigit(math.copysign(written, value))
        units.add((parts["before"].translate(_NO_SIGNS), parts["after"].translate(_NO_SIGNS).rstrip(decimal)))
        places, powers = max(places, len(fraction)), powers or bool(parts["power"])
        grouped = grouped or not (whole or "0").isdigit()
    if len(units) != 1:
        return {}, None  # 5 € and 5 $ do not add up
    before, after = ("%".join(part and f'"{part}"' for part in unit.split("%")) for unit in units.pop())
    if powers and not (before or after):
        return numbers, None
    return numbers, before + _places("#,##0" if grouped else "0", places) + "E+00" * powers + after
