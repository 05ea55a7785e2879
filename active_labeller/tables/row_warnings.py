"""Warnings about the rows: where a guess may be wrong, and which argument puts it right."""

import re
from collections import Counter
from statistics import mode

import numpy as np
import pandas as pd

from active_labeller.tables.context import ReadContext
from active_labeller.tables.header_and_footer import names_columns
from active_labeller.tables.records import Records
from active_labeller.tables.separators import SEPARATORS

_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum|summe|gesamt|(closing|ending) balance|合计|合計):?\s*")
_NAME = re.compile(r"(?i)[?？:]\s*$|^(\w+[ _])?(id|text|label|class|category|name|title|comment|review|message)s?$")


NO_NAMES = "If the file has no column names, set the header line to 0 (header=None in Python)."


def excerpt(records: Records, row: int) -> str:
    text = " ".join(" ".join(records.texts([row])[0]).split())
    return f'"{text}"' if len(text) <= 80 else f'"{text[:79]}…"'


def _quoted(records: Records, row: int) -> str:
    return f"{records.unit.title()} {records.lines[row]}, {excerpt(records, row)},"


def doubt_above(records: Records, rows: np.ndarray, named: bool, context: ReadContext) -> None:
    """Warns if the lines left out above the table may be data. The last of `rows` is the table's first row."""
    *above, first = records.texts(rows)
    filled = np.array([sum(map(bool, row)) for row in above if row[0][:1] not in "#`" or len(row) == len(first)])
    # A line that starts with # may be a row, or the true header, if it is as full as the one below.
    twin = all(above[-1]) and len(above[-1]) == len(first) and above[-1][0][0] == "#" and rows[-1] - rows[-2] == 1
    if twin or (len(filled) and not named) or (filled > 2).sum() > 1 or (filled > 1).sum() > 15:
        context.doubts[
            f"{_quoted(records, rows[0])} starts a part above the table that was left out, but may be data. "
            f"To keep it, set the {'header line' if named else 'first line of data'}."
        ] = "header" if named else "first_row"


def doubt_names(records: Records, rows: np.ndarray, context: ReadContext) -> None:
    """With nothing but text, the first row is taken for the header. One that reads like a message may be data."""
    names = records.texts(rows[:1])[0]
    if len(names) > 3 or any(map(_NAME.search, names)):
        return
    phrase = r"(\S+ ){3}|[\u3040-\u9fff]{5}" + (r"|^[a-z]+ [a-z]" if len(names) == 1 else "")
    usual = [np.median([len(cell) for cell in records.column(rows[:200], at).to_pylist()]) for at in range(len(names))]
    alike = any(re.search(phrase, name) and 2 * len(name) > length for name, length in zip(names, usual, strict=True))
    if alike and names_columns(records, rows) is None:
        context.doubts[
            f"{_quoted(records, rows[0])} was used as the column names, but may be a row of data. {NO_NAMES}"
        ] = "header"


def doubt_header(records: Records, body: np.ndarray, names: list[str], context: ReadContext) -> None:
    """Warns of a second header, straight below the first or after a blank line."""
    lines = records.lines
    gaps = np.flatnonzero(np.diff(body[:-1]) > 1) + 1
    for at in gaps[:5] if context.header == "auto" and 4 * len(gaps) < len(body) else []:
        cells = records.texts([body[at]])[0][: records.reach[body[at]]]
        if (
            len(cells) > 1
            and all(cells)
            and not re.search(r"\d\d", "".join(cells))
            and names_columns(records, body[at:])
        ):
            context.doubts[
                f"{_quoted(records, body[at])} was kept as a row, but may be the column names of a second table. "
                f"To read that table instead, set the header line to {lines[body[at]]}."
            ] = "header"
            return
    first, last = records.texts(body[[0, -1]])
    pairs = list(zip(first, last, strict=False))
    worded = any(not re.search(r"\d", top) and re.search(r"\d", end) for top, end in pairs)
    # A column of questions is data.
    below = records.texts(body[1:200])
    usual = Counter(at for row in below for at, cell in enumerate(row) if cell.endswith("?"))
    questions = sum(top.endswith("?") and 5 * usual[at] < len(below) for at, top in enumerate(first))
    asked = questions > max(1, len(first) / 2)
    # A name that spans several columns leaves gaps in the header, which the row below fills.
    spanned = any(re.fullmatch(r"\D+", cell) and not name for name, cell in zip(names[1:], first[1:], strict=False))
    spanned &= not any(re.fullmatch(r"[\W\d]*\d[\W\d]*", cell) for cell in first)
    if not context.first_row and len(body) > 1 and (spanned or asked or (worded and names_columns(records, body))):
        context.doubts[
            f"{_quoted(records, body[0])} was kept as a row, but may hold units or more column names. To leave it "
            f"out, set the first line of data to {lines[body[1]]}. To name the columns by it, set the header line "
            f"to {lines[body[0]]}."
        ] = "first_row"


def doubt_footer(records: Records, body: np.ndarray, footer: int, maybe: int, context: ReadContext) -> None:
    """Warns of rows at the end that were kept but may not be data: remarks, a total, or what follows a ruled line."""
    firsts = records.column(body[-20:], 0).to_pylist()[::-1]
    ruled = [count for count, cell in enumerate(firsts, 1) if count > footer and re.match(r"[-=_]{8}", cell)]
    total = footer < len(firsts) and _TOTAL.fullmatch(firsts[footer])
    if count := max(maybe, *ruled[:1], footer + 1 if total else 0):
        what = "looks like a total" if total and count == footer + 1 else "may start remarks below the table"
        context.doubts[
            f"{_quoted(records, body[-count])} was kept as a row, but {what}. To remove it, set the number of rows to "
            f"leave out at the end to {count}."
        ] = "footer"


def why_not_one_column(cells: pd.Series, head: str) -> str:
    for mark in "\t;|,^~¦:":
        counts = cells.str.count(re.escape(mark) + r"(?:[^ \d/]|\d\d\d\d)" if mark in ",:" else re.escape(mark))
        if (counts > 0).mean() > 0.6 and (counts == mode(counts)).mean() > 0.5:
            marks = SEPARATORS.get(mark, repr(mark))
            return f"most lines contain {marks}. If the file has columns, choose their separator."
    if cells.str.contains(r"\S {2,}\S").mean() > 0.6:
        return "the lines seem to be columns lined up with spaces. Choose Space as the separator, or save it as CSV."
    if cells.str.contains(r"^\s*(?:[<{}\[]|%\w |[\w-]+ ?[:=-] )").mean() > 0.6 or re.search(r"\w\n {3,}\w", head):
        return (
            "the lines seem to be parts of longer records. If so, save the file as CSV, with one record on each line."
        )
    return ""


def doubt_swallowed(records: Records, rows: np.ndarray, mark: str, width: int, context: ReadContext) -> None:
    """Two stray quotes can pair up, and the rows between them become one cell."""
    if context.quotes or 10 * len(rows) > max(len(records.lines), 20):
        return
    others = np.setdiff1d(np.arange(1, min(len(records.lines), 300)), rows)
    usual = {_shape(cells) for cells in records.texts(others) if len(cells) == width}
    for row, cells in zip(rows, records.texts(rows), strict=True):
        lines = mark.join(cells).splitlines()
        # An address or a letter may have as many commas a line as the table has, but not in the same places.
        alike = [_shape(line.split(mark)) in usual for line in lines[1:]]
        if len(alike) * max(width - 1, 1) > 2 and np.mean(alike) >= 0.8:
            start = records.lines[row]
            context.doubts[
                f"Quotes join lines {start} to {start + len(lines) - 1} into one row, though they look like rows of "
                "their own. If they are separate rows, choose to read quotes as ordinary text."
            ] = "quotes"
            return


def _shape(cells: list[str]) -> tuple[tuple[bool, bool], ...]:
    """For each cell, whether it starts with a space, as after a comma in a sentence, and whether it is a number."""
    return tuple((cell[:1] == " ", bool(re.fullmatch(r"[\W\d]*\d[\W\d]*", cell))) for cell in cells)
