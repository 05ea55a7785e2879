"""The numbers and dates that cell text stands for."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_MISSING = r"(?i)^(|[-–—?.]+|n\.?/?a\.?|<na>|na[nt]|null|none|nil|missing|unknown|\\N|#.+|[+-]?(inf|infinity|∞))$"
_SIGNS = r"[\s\p{Z}]*([A-Z]{0,2}\p{Sc}|%|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł)[\s\p{Z}]*"
MEASURE = r"\p{Z}?(?P<unit>[kcmµ]?m[²³]?|[km]?g|m[lL]|m?s|min|h|days?|years?|lbs?|oz|ft|°[CF]?|km/h|mph|kWh?)$"

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
# The zone is passed over: the hour on the local clock says more about a row than the hour in UTC.
_TIME = (
    r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?"
    r"\p{Z}?(?P<half>[ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?"
)


def is_missing(cells: pa.Array) -> np.ndarray:
    """Which cells are blank, or one of the usual ways to say that there is no value."""
    return np.asarray(pc.match_substring_regex(pc.utf8_trim_whitespace(cells), _MISSING))


def to_numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Finite numbers, with NaN for every other cell."""
    numbers = None
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            # A failing cast is slow, so a few cells go first.
            _floats(cells[:50])
            numbers = _floats(cells)
    if numbers is None:
        coded = cells.dictionary_encode()
        numbers = _written_numbers(coded.dictionary, decimal)[np.asarray(coded.indices)]
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _floats(cells: pa.Array) -> np.ndarray:
    return np.asarray(pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.float64()))


def _written_numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Numbers as people write them: `1.234,5`, `12%`, `($3.50)`."""
    percent = np.asarray(pc.match_substring(cells, "%"))
    cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), f"{_SIGNS}|{MEASURE}", "")
    cells = pc.replace_substring_regex(cells, r"^(?:\((.+)\)|[−–](.+)|(.+)-)$", r"-\1\2\3")
    gap = rf"[{',' if decimal == '.' else '.'}'’\p{{Z}}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{2,3}})*{gap}\d{{3}})"
    valid = pc.match_substring_regex(cells, rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$")
    plain = pc.replace_substring(pc.replace_substring_regex(cells, gap, ""), decimal, ".")
    return _floats(pc.if_else(valid, plain, "")) / np.where(percent, 100, 1)


def to_dates(cells: pa.Array, day_first: bool) -> np.ndarray:
    """Moments to the second, with NaT for every other cell. A bare time falls on 1 January 1970."""
    day, month = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
    layouts = [
        rf"(?P<year>\d{{4}})[-/.]{month}[-/.]{day}",
        "[-/.]".join([day, month, _YEAR] if day_first else [month, day, _YEAR]),
        rf"{_WEEKDAY}{_DAY}[- /]?{_MONTH},?[- /]?{_YEAR}",
        rf"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH}[- ](?P<year>\d{{4}})",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)",
    ]
    coded = cells.dictionary_encode()
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(coded.dictionary))
    dates = np.full(len(texts), "NaT", "datetime64[s]")
    for pattern in [*(rf"{layout}(?:(?:t|,? +){_TIME})?" for layout in layouts), _TIME]:
        unread = np.flatnonzero(np.isnat(dates))
        if not len(unread):
            break
        parts = pc.extract_regex(texts.take(unread), f"^{pattern}$")
        if parts.null_count < len(parts):
            dates[unread[np.asarray(parts.is_valid())]] = _moments(parts.drop_null())
    return dates[np.asarray(coded.indices)]


def _moments(parts: pa.StructArray) -> np.ndarray:
    texts = dict(zip(parts.type.names, parts.flatten(), strict=True))

    def part(name: str, default: int) -> np.ndarray:
        if name not in texts:
            return np.full(len(parts), default)
        if name == "month" and texts[name][0].as_py() in _MONTHS:
            return np.asarray(pc.index_in(texts[name], pa.array(_MONTHS))) + 1
        return np.nan_to_num(_floats(texts[name]), nan=default).astype(int)

    year, month, day, hour = part("year", 1970), part("month", 1), part("day", 1), part("hour", 0)
    year += np.select([year < 69, year < 100], [2000, 1900])
    half = np.asarray(texts["half"])
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    seconds = (((day - 1) * 24 + hour) * 60 + part("minute", 0)) * 60 + part("second", 0)
    moments = months + seconds.astype("timedelta64[s]")
    real = (month >= 1) & (month <= 12) & (moments.astype("datetime64[M]") == months)
    return np.where(real, moments, np.datetime64("NaT", "s"))
