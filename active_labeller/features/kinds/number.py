"""Amounts and measurements."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import Progress, cells_of
from active_labeller.features.column import Column
from active_labeller.features.kinds.base import AMBIGUOUS, ColumnKind, Foreign, Match, Room, ZScores, clearly
from active_labeller.features.kinds.sample import (
    ID_NAME,
    IDENTIFIER,
    ColumnSample,
    clear_decimal,
    distinct,
    mostly,
    share,
    unread_note,
)
from active_labeller.features.values import CURRENCY, MEASURE, plain, to_numbers

_SAMPLE_ROWS = 5000


def parse_numbers(series: pd.Series, column: Column) -> np.ndarray:
    """The cells as float64, with NaN where there is no finite number.

    >>> parse_numbers(pd.Series(["1.234,5 €", "50%", "?"]), Column("number", decimal=",")).tolist()
    [1234.5, 0.5, nan]
    """
    return to_numbers(cells_of(series), column.decimal)


def _guess(sample: ColumnSample) -> Column | None:
    series, values, readings = sample.series, sample.values, sample.readings
    decimal = clear_decimal(readings) or sample.usual_decimal
    read = np.isfinite(readings[decimal])
    if not mostly(read):
        return None
    if _several(values.filter(read), MEASURE):
        return None  # 5 kg is not less than 300 g
    if share(values, r"^[A-Z]{3}0\d") > 0.05:
        return None  # CAD0012 is a code
    if share(values, r"^\d+$") == 1:
        if _counts_rows(series, readings[decimal]):
            return Column("ignored", note="It only numbers the rows.")
        if ID_NAME.search(sample.name) or share(values, r"^(0\d\d|\d{15})") > 0.05:
            if distinct(series)[1] > 0.9:
                return IDENTIFIER
            return Column("category", note="These digits look like codes, not amounts.")
    note = "The comma is the decimal mark." if decimal == "," and share(values, ",") else ""
    two_ways = np.abs(readings["."] - readings[","]) > 0
    if two_ways.any() and not clear_decimal(readings):
        first = int(two_ways.argmax())
        note = f"{values[first]} {AMBIGUOUS}, and was read as {readings[decimal][first]:.12g}."
    if _several(values.filter(read), f"(?P<unit>{CURRENCY})"):
        note += " It mixes currencies, and the amounts are not converted."
    return Column("number", decimal, note=f"{note} {unread_note(values, read)}".strip())


def _several(values: pa.Array, unit: str) -> bool:
    return len(pc.extract_regex(values, unit).drop_null().field("unit").unique()) > 1


def _counts_rows(series: pd.Series, sampled: np.ndarray) -> bool:
    if len(series) < 10 or len(np.unique(sampled)) < len(sampled):
        return False
    numbers = to_numbers(cells_of(series), ".")
    # A short run from elsewhere, such as 1990 to 2020, may well be a measurement.
    return bool((np.diff(np.sort(numbers)) == 1).all() and (numbers[0] <= 1 or len(numbers) > 200))


class _Number:
    def __init__(self, series: pd.Series, column: Column, room: Room) -> None:
        self._column = column
        values = parse_numbers(series, column)
        self._scale, self._missing = ZScores(values), np.isnan(values).mean()
        self.width = 2 if self._missing else 1

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        values = parse_numbers(series, self._column)
        return np.column_stack([self._scale(values), np.isnan(values) - self._missing][: self.width])


def _match(theirs: Foreign, own: pd.Series, ours: Column) -> Match:
    cells, usual = theirs.cells, _size(parse_numbers(own.head(_SAMPLE_ROWS), ours))
    # The usual case needs no second reading, which is slow: bare numbers of the project's size and decimal mark.
    bare = pc.match_substring_regex(cells_of(cells), rf"^(-?\d+([{ours.decimal}]\d+)?)?$").false_count == 0
    if bare and abs(_size(values := parse_numbers(cells, ours)) - usual) < 1:
        return Match(cells, np.isfinite(values))
    readings = {mark: to_numbers(cells_of(cells), mark) for mark in ".,"}
    commas = clearly(readings[","], readings["."])
    mark = ours.decimal if commas is None else ".,"[commas]
    if (two_ways := np.abs(readings["."] - readings[","]) > 0).any() and commas is None:
        # The two readings of 5,406 are a thousand times apart, so the project's own numbers tell which is meant.
        mark = min(".,", key=lambda mark: abs(_size(readings[mark]) - usual))
    values, doubt = readings[mark], ""
    if abs(_size(values) - usual) > 1.5 and len(values) >= 10:
        first = int(np.argmax(two_ways if two_ways.any() else np.isfinite(values)))
        doubt = f"{cells.iloc[first]} was read as {values[first]:.12g}. Such numbers are far from the project's, so "
        doubt += "check their unit and their decimal mark."
    units, known = _units(cells), set(_units(own.head(_SAMPLE_ROWS))) - {""}
    if known:
        values[~units.isin({"", *known}).to_numpy()] = np.nan  # 300 g is not 300 kg
    # Scientific notation cannot be mistaken for a number with a thousands separator.
    written = np.char.replace(np.char.mod("%.17e", values), ".", ours.decimal)
    return Match(pd.Series(written, cells.index, "str"), np.isfinite(values), doubt)


def _size(values: np.ndarray) -> float:
    """The typical order of magnitude, or NaN."""
    known = np.abs(values[np.abs(values) > 0])
    return float(np.log10(np.median(known))) if len(known) else np.nan


def _units(cells: pd.Series) -> pd.Series:
    found = pc.extract_regex(plain(cells_of(cells)), MEASURE)
    return pd.Series(pc.struct_field(found, "unit").fill_null(""), dtype="str")


NUMBER = ColumnKind(
    turn=4,
    guess=_guess,
    part=_Number,
    sort_keys=parse_numbers,
    parse=parse_numbers,
    match=_match,
    numeric=True,
    method="standardised",
    tick_box="decimal comma",
)
