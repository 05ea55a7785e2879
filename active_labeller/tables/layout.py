"""Turns a file's rows into a table: finds the column names, and leaves out and reports titles and footers."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from active_labeller.tables.context import ReadContext, Routine
from active_labeller.tables.header_and_footer import guess_footer, guess_start
from active_labeller.tables.limits import check_shape
from active_labeller.tables.records import MARGIN, Records, widened
from active_labeller.tables.row_warnings import NO_NAMES, doubt_above, doubt_footer, doubt_header, doubt_names, excerpt
from active_labeller.tables.surveys import survey_header
from active_labeller.tables.table import frame_of
from active_labeller.wording import listed
from alcore.errors import InputError


def lay_out(records: Records, context: ReadContext) -> pd.DataFrame:
    unit, lines, notes = records.unit, records.lines, context.notes
    header, first_row, footer = context.header, context.first_row, context.footer
    check_shape(int(np.count_nonzero(records.reach)) - MARGIN, int(records.reach.max()))
    if not records.reach.any():
        raise InputError("There is nothing in this file but blanks. Choose one that holds a table.")
    exported = records.exported and all(name.strip() for name in records.texts([0])[0])
    rows = np.flatnonzero((records.reach > 0) | exported)
    if len(blank := np.delete(lines, rows)):
        notes.append(Routine(f"Blank {unit}s were left out, at {unit} {listed(blank)}."))
    if header == "auto":
        settled = exported or survey_header(records.texts(rows[:3]))
        start, named = (0, True) if settled else guess_start(records, rows)
        header = int(lines[rows[start]]) if named else None
        notes.append(
            Routine(f"The column names are in {unit} {header}.")
            if named
            else f"The table seems to have no column names, so its first {unit} was read as data."
        )
        if named and not settled:
            doubt_names(records, rows[start:], context)
        if start and not first_row:
            doubt_above(records, rows[: start + 1], named, context)
            first_row = None if named else int(lines[rows[start]])
    heading = rows[lines[rows] == header] if header else rows[:0]
    if header and not len(heading):
        raise InputError(f"There are no column names in {unit} {header}. Choose another {unit} for the column names.")
    body = rows[np.searchsorted(lines[rows], (header or 0) + 1) :]
    names = titles = records.texts(heading)[0] if header else []
    if header and (survey := survey_header([names, *records.texts(body[:2])])):
        first_row = first_row or int(lines[body[survey[1] - 1]]) + 1
        names = survey[0] if first_row > lines[body[0]] else names
    body = body[np.searchsorted(lines[body], first_row or 0) :]
    _note_left_out(records, np.setdiff1d(rows[: len(rows) - len(body)], heading), "above", notes)
    if footer == "auto":
        footer, maybe = (0, 0) if exported else guess_footer(records, body)
        if not exported and len(body):
            doubt_footer(records, body, footer, maybe, context)
    body, below = np.split(body, [max(len(body) - footer, 0)])
    _note_left_out(records, below, "below", notes)
    body = _without_repeats(records, body, titles, exported, context)
    if not len(body):
        raise InputError("The table has no rows of data. Check the file, and which lines are set to be left out.")
    if header and not exported:
        doubt_header(records, body, names, context)
    context.options |= {"header": header, "footer": footer} | ({"first_row": first_row} if first_row else {})
    return _frame(records, body, names or [""] * np.bincount(records.widths[body]).argmax(), notes)


def _note_left_out(records: Records, rows: np.ndarray, where: str, notes: list[str]) -> None:
    unit, lines = records.unit, records.lines
    if len(rows) == 1:
        notes.append(f"{unit.title()} {lines[rows[0]]}, {where} the table, was left out: {excerpt(records, rows[0])}.")
    elif len(rows):
        shown = ", ".join(excerpt(records, row) for row in rows[:3])
        more = f" and {len(rows) - 3:,} more" * (len(rows) > 3)
        span = f"{unit.title()}s {lines[rows[0]]} to {lines[rows[-1]]}"
        notes.append(f"{span}, {where} the table, were left out: {shown}{more}.")


def _without_repeats(
    records: Records, body: np.ndarray, names: list[str], exported: bool, context: ReadContext
) -> np.ndarray:
    """Joined files and printed pages repeat their header. If a name is also a value, such a row may be data."""
    same, alone = np.ones(len(body), bool), True
    for index, name in enumerate(names):
        cells = records.column(body, index)
        found = np.asarray(pc.equal(cells, name)) | np.asarray(pc.equal(cells, f"\ufeff{name}"))
        alone &= not name or not index or bool((found == same).all())
        if not (same := same & found).any():
            return body
    if not names or same.all():
        return body
    where = f"The column names are repeated at {records.unit} {listed(records.lines[body[same]], 5)}"
    if alone and len(names) > 1 and not exported:
        context.notes.append(f"{where}, and were left out there.")
        return body[~same]
    context.doubts[f"{where}, and were kept as data there. Remove the repeats from the file. {NO_NAMES}"] = "header"
    return body


def _frame(records: Records, body: np.ndarray, names: list[str], notes: list[str]) -> pd.DataFrame:
    unit, lines, reach = records.unit, records.lines[body], records.reach[body]
    if (long := reach > len(names)).any():
        raise InputError(
            f"{unit.title()} {lines[long][0]} has {reach[long][0]} cells, but the table has {len(names)} "
            "columns. If a cell has the separator in it, put quotes around that cell in the file. Otherwise choose "
            "another separator, or another line for the column names."
        )
    width = max([reach.max(), *(number for number, name in enumerate(names, 1) if name.strip())])
    check_shape(len(body), int(width))
    if width < len(names):
        notes.append(f"Empty, unnamed columns after column {width} were left out.")
    if len(short := lines[records.widths[body] < width]):
        notes.append(f"Some {unit}s have too few cells, so blanks were added, at {unit} {listed(short, 8)}.")
    return frame_of(list(widened(records.columns(body, range(width)))), names[:width], notes)
