"""Records become a frame: the header is taken, and the margins are left out and reported."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from alcore.errors import InputError
from alcore.features.cells import listed
from alcore.io.limits import check_shape
from alcore.io.margins import guess_footer, guess_start, names_columns
from alcore.io.records import Records
from alcore.io.table import frame_of

Auto = Literal["auto"]


def lay_out(
    records: Records, header: int | Auto | None, first_row: int | None, footer: int | Auto, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, object]]:
    """The frame, and the options as resolved."""
    unit, lines = records.unit, records.lines
    exported = records.exported and all(name.strip() for name in records.row(0))
    rows = np.flatnonzero((records.reach > 0) | exported)
    if len(blank := np.delete(lines, rows)):
        notes.append(f"Blank {unit}s were left out, at {unit} {listed(blank)}.")
    if header == "auto":
        start, named = (0, True) if exported else guess_start(records, rows)
        header = int(lines[rows[start]]) if named else None
        if start and not named:
            first_row = first_row or int(lines[rows[start]])
        notes.append(
            f"The column names are in {unit} {header}."
            if named
            else f"There seems to be no header, so the first {unit} of the table was read as data."
        )
    heading = rows[lines[rows] == header]
    if header and not len(heading):
        raise InputError(f"No column names start in {unit} {header}. Choose another {unit} as the header.")
    body = rows[lines[rows] >= max((header or 0) + 1, first_row or 0)]
    _note_left_out(records, np.setdiff1d(rows, np.r_[heading, body], assume_unique=True), "above", notes)
    names = records.row(heading[0]) if header else [""] * np.bincount(records.widths[body], minlength=1).argmax()
    if footer == "auto":
        footer = 0 if exported else guess_footer(records, body, len(names))
    body, below = np.split(body, [max(len(body) - footer, 0)])
    _note_left_out(records, below, "below", notes)
    if not len(body):
        raise InputError("The table has no rows of data. Check the file, and the header and footer settings.")
    if not exported:
        _note_doubtful_rows(records, body, notes)
    options = {"header": header, "footer": footer} | ({"first_row": first_row} if first_row else {})
    return _frame(records, body, names, notes), dict(options)


def _note_left_out(records: Records, rows: np.ndarray, where: str, notes: list[str]) -> None:
    for row in rows[:20]:
        text = " ".join(" ".join(records.row(row)).split())
        text = text if len(text) <= 80 else text[:79] + "…"
        notes.append(f'{records.unit.title()} {records.lines[row]}, {where} the table, was left out: "{text}"')
    if len(rows) > 20:
        notes.append(f"So were {records.unit}s {records.lines[rows[20]]} to {records.lines[rows[-1]]}.")


def _frame(records: Records, body: np.ndarray, names: list[str], notes: list[str]) -> pd.DataFrame:
    unit, lines, reach = records.unit, records.lines[body], records.reach[body]
    if (long := reach > len(names)).any():
        raise InputError(
            f"{unit.title()} {lines[long][0]} has {reach[long][0]} cells, but the table has {len(names)} "
            "columns. Quote any cell that holds the separator, or choose another separator or header."
        )
    width = max([reach.max(), *(number for number, name in enumerate(names, 1) if name.strip())])
    check_shape(len(body), int(width))
    if width < len(names):
        notes.append(f"Empty, unnamed columns after column {width} were left out.")
    if len(short := lines[records.widths[body] < width]):
        notes.append(f"Blanks were added to {unit}s that have too few cells, at {unit} {listed(short)}.")
    return frame_of(list(records.columns(body, width)), names[:width], notes)


def _note_doubtful_rows(records: Records, body: np.ndarray, notes: list[str]) -> None:
    unit, first, last = records.unit.title(), records.lines[body[0]], records.lines[body[-1]]
    if names_columns(records, body):
        notes.append(f"{unit} {first} may hold names or units, and was kept. Set the first row to leave it out.")
    if re.fullmatch(r"(?i)\s*(grand )?(totals?|sum|summe|gesamt):?\s*", records.row(body[-1])[0]):
        notes.append(f"{unit} {last} looks like a total, and was kept. Set the footer to leave it out.")
