"""The numbers and dates that cell text stands for."""

import unicodedata
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import rewritten

_MISSING = r"(?i)^(|[-–—?.]+|n\.?/?a\.?|<na>|na[nt]|null|none|nil|missing|unknown|\\N|#.+|[+-]?(inf|infinity|∞))$"
# Named one by one, because any three capitals would make an amount of SKU 123.
CURRENCY = (
    r"[A-Z]{0,2}\p{Sc}|AED|ARS|AUD|BDT|BGN|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES|"
    r"KRW|MXN|MYR|NGN|NOK|NZD|PEN|PHP|PKR|PLN|QAR|RMB|RON|RSD|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR|"
    r"kr\.?|zł|Kč|Ft|lei|TL|Rs\.?|Rp|руб\.?|грн\.?|元|円|원"
)
_SIGNS = rf"(?:[\s\p{{Z}}]*(?:{CURRENCY}|%)[\s\p{{Z}}]*)+"
MEASURE = r"\p{Z}?(?P<unit>[kcmµ]?m[²³]?|[km]?g|m[lL]|m?s|min|h|days?|years?|lbs?|oz|ft|°[CF]?|km/h|mph|kWh?)$"

# Not NFKC as a whole, which would make 102 of 10².
_PLAIN = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in [*range(0xFF01, 0xFF5F), *map(ord, "\xa0\u202f\u3000")]
}

# The zone is passed over: the hour on the local clock says more about a row than the hour in UTC.
_ZONE = r"(?: ?(?:z|utc|msk|[a-z]{1,4}t|[+-]\d\d?:?(?:\d\d)?|\([^)]*\)|\[?[a-z]+/[a-z_/]+\]?))*"
_TIME = rf"(?:^|t|:|,? +(?:at )?)(\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)? ?(?:([ap])\.?(m)\.?)?{_ZONE}( \d{{4}})?$"
# Each step brings a day nearer to the formats below.
_TIDYING = {
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |[.日]$": "",
    r"(\d)(?:st|nd|rd|th)\b(?: of)?|\b(sep)t\b": r"\1\2",
    r"^((?:19|20)\d\d)(?:[-/](\d\d)|年(\d\d?)月)$": r"\1-\2\3-1",
    r"^((?:19|20)\d\d)(\d\d)(\d\d)$": r"\1-\2-\3",
    r"^(\d*)[-/. ]*([a-z]+)[-/., ]*(\d+),? ?": r"\1-\2-\3-",
    r"[-/.年月]+ ?": "-",
    r"^-([a-z])|(\d)-$": r"\1\2",
}
_DAY_SHAPE = r"^(\w{1,9}-\w{1,9}-\d{1,4}|[a-z]{3,9}-\d{4})$"
_NAMED_MONTHS = ["%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%d-%y", "%Y-%b-%d", "%b-%Y"]
_NAMED_MONTHS += [form.replace("%b", "%B") for form in _NAMED_MONTHS]
_CLOCKS = ["%H:%M:%S|", "%H:%M|", "%I:%M:%S%p|", "%I:%M%p|", "%H:%M:%S%p|", "%H:%M%p|"]


def plain(cells: pa.Array) -> pa.Array:
    """Trimmed, and with ASCII for full-width digits and signs."""
    return pc.utf8_trim_whitespace(rewritten(cells, lambda cell: cell.translate(_PLAIN)))


def is_missing(cells: pa.Array) -> np.ndarray:
    """Which cells are blank, or one of the usual ways to say that there is no value."""
    return np.asarray(pc.match_substring_regex(plain(cells), _MISSING))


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
        numbers = _written_numbers(plain(coded.dictionary), decimal)[np.asarray(coded.indices)]
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _floats(cells: pa.Array) -> np.ndarray:
    return np.asarray(pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.float64()))


def _written_numbers(cells: pa.Array, decimal: str) -> np.ndarray:
    """Numbers as people write them: `1.234,5`, `12%`, `($3.50)`."""
    percent = np.asarray(pc.match_substring(cells, "%"))
    cells = pc.replace_substring_regex(cells, rf"^([-+−–(]?){_SIGNS}", r"\1")
    cells = pc.replace_substring_regex(cells, rf"{_SIGNS}([-)]?)$|{MEASURE}", r"\1")
    cells = pc.replace_substring_regex(cells, r"^(?:\((.+)\)|[−–](.+)|(.+)-)$", r"-\1\2\3")
    gap = rf"[{',' if decimal == '.' else '.'}'’\p{{Z}}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({gap}\d{{2,3}})*{gap}\d{{3}})"
    valid = pc.match_substring_regex(cells, rf"^[+-]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$")
    bare = pc.replace_substring(pc.replace_substring_regex(cells, gap, ""), decimal, ".")
    return _floats(pc.if_else(valid, bare, "")) / np.where(percent, 100, 1)


def to_dates(cells: pa.Array, day_first: bool) -> np.ndarray:
    """Moments to the second, with NaT for every other cell. A bare time falls on 1 January 1970.

    Formats are named, because pandas left to itself makes dates of `1.2.3` and `May`, and overrules `day_first`.
    Days and times are read apart, since a million timestamps have few of either.
    """
    coded = cells.dictionary_encode()
    texts = pc.utf8_lower(plain(coded.dictionary))
    texts = pc.replace_substring_regex(texts, r"^(\d{8})[t ]?(\d\d):?(\d\d):?(\d\d)", r"\1 \2:\3:\4")
    # A bar parts the day from its time. The second bar gives a day without a time an empty one.
    texts = pc.replace_substring_regex(texts, _TIME, r"\4|\1\2\3").cast(pa.string())
    halves = pc.split_pattern(pc.binary_join_element_wise(texts, "", "|"), "|", max_splits=1)
    days, times = (pc.list_element(halves, half).dictionary_encode() for half in (0, 1))
    tidy = days.dictionary
    for pattern, replacement in _TIDYING.items():
        tidy = pc.replace_substring_regex(tidy, pattern, replacement)
    order = "%d-%m" if day_first else "%m-%d"
    midnights = _parsed(tidy, _DAY_SHAPE, ["%Y-%m-%d", f"{order}-%Y", f"{order}-%y", *_NAMED_MONTHS])
    midnights[np.asarray(pc.equal(days.dictionary, ""))] = np.datetime64(0, "s")
    clocks = _parsed(times.dictionary, r"^\d", _CLOCKS) - np.datetime64("1900-01-01")
    clocks[np.asarray(pc.equal(times.dictionary, ""))] = np.timedelta64(0, "s")
    moments = midnights[np.asarray(days.indices)] + clocks[np.asarray(times.indices)]
    moments[np.asarray(pc.equal(texts, ""))] = np.datetime64("NaT", "s")
    return moments[np.asarray(coded.indices)]


def _parsed(texts: pa.Array, shape: str, formats: list[str]) -> np.ndarray:
    """Each text by the first format that fits. pandas is slow to refuse, so it sees only texts of this shape."""
    moments = np.full(len(texts), "NaT", "datetime64[s]")
    unread = np.flatnonzero(pc.match_substring_regex(texts, shape))
    for form in formats:
        if len(unread):
            moments[unread] = pd.to_datetime(np.asarray(texts.take(unread)), format=form, errors="coerce", cache=False)
            unread = unread[np.isnat(moments[unread])]
    return moments
