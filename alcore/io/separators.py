"""Which character separates the cells, if any does."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_NUMBER = r"[-+]?[\d.,]*\d([eE][-+]?\d+)?"


def split(lines: Iterable[str], separator: str, quotes: bool = True, strict: bool = False) -> Any:
    """A `csv.reader`. The separator "" means one column, and ", " a comma and any spaces after it."""
    return csv.reader(
        lines,
        delimiter=separator[:1] or "\ud800",  # which no decoded text holds
        skipinitialspace=separator.endswith(" "),
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        strict=strict,
    )


def guess_separator(head: str) -> str:
    """From the start of a file. Ties go to the character least likely to be inside a cell."""
    rows = {mark: list(islice(split(io.StringIO(head, newline=""), mark), 300)) for mark in SEPARATORS}
    scores = {mark: _score(rows[mark], mark) for mark in SEPARATORS if mark != " "}
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:
        return " " if _aligned_numbers(rows[" "]) else ""
    parted = [row for row in rows[best] if any(row[1:])]
    padded = best != "\t" and parted and all(row[1][:1] in ("", " ") for row in parted) and _spaced(parted[0])
    return best + " " if padded else best


def _spaced(row: list[str]) -> bool:
    """Whether a space follows every separator, as it does punctuation."""
    return any(row[1:]) and all(cell.startswith(" ") for cell in row[1:] if cell)


def _score(records: list[list[str]], mark: str) -> float:
    """Zero unless the rows look like a table when split at this mark."""
    rows = [row for row in records if "".join(row).strip()]
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    parted = [row for row in rows if len(row) > 1]
    if not parted:
        return 0
    width, agreeing = Counter(map(len, parted)).most_common(1)[0]
    first = rows[0]
    if mark == "," and len(first) == 1 and all(_decimal_comma(row) for row in parted):
        return 0
    punctuation = mark in ",;" and sum(map(_spaced, parted)) > len(parted) / 2
    common = len(parted) >= len(rows) / 2
    # Names on the first line settle it, so that broken rows below are reported as such.
    named = len(first) > 1 and not _spaced(first) and (common or all(len(c.split()) < 3 for c in first))
    if punctuation:
        above = records[: records.index(parted[0])]
        opens_block = parted[0] is first or not above[-1]
        regular = opens_block and agreeing >= 0.9 * len(rows[rows.index(parted[0]) :]) and common
    else:
        # Titles and footers stand around a table. Unparted lines among the parted mean one column.
        places = [at for at, row in enumerate(rows) if len(row) > 1]
        unbroken = len(places) >= 0.8 * (places[-1] - places[0] + 1)
        regular = unbroken and agreeing >= max(2, len(parted) / 2) and len(parted) > len(rows) / 3
    if not (named or regular):
        return 0
    # The wrong separator cuts through quoted cells, and leaves their quotes behind.
    cut = sum(any(cell.count('"') % 2 for cell in row) for row in rows)
    return 1 + (agreeing - cut / 2) / len(rows) + (named and len(first) == width) / 2


def _decimal_comma(row: list[str]) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d. ]+,\d+ ?\W?", ",".join(row)))


def _aligned_numbers(records: list[list[str]]) -> bool:
    """Spaces separate cells only in a regular table with numbers. Otherwise they separate words."""
    rows = [cells for row in records if (cells := list(filter(None, row))) and not cells[0].startswith("#")]
    widths = Counter(map(len, rows))
    if len(rows) < 2 or len(rows[0]) < 2 or widths[len(rows[0])] < 0.95 * len(rows):
        return False
    numbers = sum(bool(re.fullmatch(_NUMBER, cell)) for row in rows[1:] for cell in row)
    return numbers >= (len(rows) - 1) * len(rows[0]) / 2
