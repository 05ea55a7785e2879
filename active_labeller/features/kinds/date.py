"""Dates, and times of day."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from active_labeller.features.cells import Progress, cells_of
from active_labeller.features.column import Column
from active_labeller.features.kinds.base import AMBIGUOUS, ColumnKind, Foreign, Match, Room, ZScores, clearly
from active_labeller.features.kinds.sample import ID_NAME, ColumnSample, mostly, share, unread_note
from active_labeller.features.values import to_dates

# 20230501 may be a date or an order's number, and only the column's name can tell.
_CODE_NAME = re.compile(r"(?i:(^|[\W_])(no|nr|num|number|code|ref|reference|sku)\.?$)|[a-z](No|Number|Code)$|[#号]$")
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|day))|[a-z]Date")


def parse_dates(series: pd.Series, column: Column) -> np.ndarray:
    """The cells as datetime64[s], with NaT where there is no date."""
    return to_dates(cells_of(series), column.day_first)


def _guess(sample: ColumnSample) -> Column | None:
    values, day_first = sample.values, sample.usual_decimal == ","
    digits = any(mostly(np.isfinite(reading)) for reading in sample.readings.values())
    coded = (ID_NAME.search(sample.name) or _CODE_NAME.search(sample.name)) and not _DATE_NAME.search(sample.name)
    if digits and (coded or share(values, r"^(19|20)\d{6}") < 0.5):
        return None
    dates = {order: to_dates(values, order) for order in (False, True)}
    counts = {order: (~np.isnat(dates[order])).sum() for order in dates}
    clear = counts[True] != counts[False]
    day_first = bool(counts[True] > counts[False] if clear else day_first or share(values, r"^\d+\.") > 0.5)
    read = ~np.isnat(dates[day_first])
    if not mostly(read):
        return None
    note = f"The {'day' if day_first else 'month'} comes first." if clear else ""
    two_ways = read & (dates[True] != dates[False])
    if digits or (two_ways.any() and not clear):
        first = int((read if digits else two_ways).argmax())
        date = pd.Timestamp(dates[day_first][first])
        doubt = "looks like a date" if digits else AMBIGUOUS
        note = f"{values[first]} {doubt}, and was read as {date.day} {date.month_name()} {date.year}."
    return Column("date", day_first=day_first, note=f"{note} {unread_note(values, read)}".strip())


class _Date:
    """A trend, the places in the year, week and day, and whether the date is missing."""

    # The first and the last of the table's dates, in seconds. A released pickle has none, and predicts as it did.
    _span = (-np.inf, np.inf)

    def __init__(self, series: pd.Series, column: Column, room: Room) -> None:
        self._column = column
        seconds = self._seconds(series)
        self._scale = ZScores(seconds)
        if not np.isnan(seconds).all():
            self._span = (float(np.nanmin(seconds)), float(np.nanmax(seconds)))
        raw = self._raw(seconds)
        self._means = np.nansum(raw, axis=0) / np.maximum(np.isfinite(raw).sum(axis=0), 1)
        self._varies = (np.abs(raw - self._means) > 1e-6).any(axis=0)
        self.width = int(self._varies.sum())

    def _seconds(self, series: pd.Series) -> np.ndarray:
        return (parse_dates(series, self._column) - np.datetime64(0, "s")) / np.timedelta64(1, "s")

    def _raw(self, seconds: np.ndarray) -> np.ndarray:
        """The trend is clipped to the table's span of dates, and a cycle longer than that span is not extrapolated."""
        held, covered = seconds.clip(*self._span), (self._span[1] - self._span[0]) / 86_400 + 1
        year, week = ((seconds if covered >= days else held) // 86_400 for days in (365, 7))
        angles = 2 * np.pi * np.column_stack([year / 365.2425, week % 7 / 7, seconds % 86_400 / 86_400])
        return np.column_stack([self._scale(held), np.sin(angles), np.cos(angles), np.isnan(seconds)])

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        return np.nan_to_num(self._raw(self._seconds(series)) - self._means)[:, self._varies]


def _has_day_first(cells: pa.Array) -> bool | None:
    return clearly(to_dates(cells, True), to_dates(cells, False))


def _match(theirs: Foreign, own: pd.Series, ours: Column) -> Match:
    cells, doubt = theirs.cells, ""
    # If most of these dates are already in the project, read them as it did, whatever the file's other columns suggest.
    familiar = cells.isin(own.unique()).mean() > 0.5 and _has_day_first(cells_of(cells)) is None
    day_first = ours.day_first if familiar or theirs.verdict is None else theirs.verdict
    moments, other = (to_dates(cells_of(cells), first) for first in (day_first, not day_first))
    if theirs.verdict is None and not familiar and (two_ways := ~np.isnat(moments) & (moments != other)).any():
        date = pd.Timestamp(moments[first := int(two_ways.argmax())])
        doubt = f"{cells.iloc[first]} is ambiguous, and was read as {date.day} {date.month_name()} {date.year}, "
        doubt += "as in the project. If that is wrong, save the dates like 2024-01-31."
    return Match(pd.Series(np.datetime_as_string(moments), cells.index, "str"), ~np.isnat(moments), doubt)


DATE = ColumnKind(
    turn=3,
    guess=_guess,
    part=_Date,
    sort_keys=parse_dates,
    parse=parse_dates,
    verdict=_has_day_first,
    match=_match,
    method="trend and cycles",
    tick_box="day first",
)
