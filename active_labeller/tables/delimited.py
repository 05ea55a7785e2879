"""Reads CSV, TSV and plain text: finds the separator, checks the quotes, and keeps each row's line number."""

import re
from codecs import BOM_UTF8
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from active_labeller.tables.context import ReadContext, Routine
from active_labeller.tables.guard import undo_guards
from active_labeller.tables.layout import lay_out
from active_labeller.tables.limits import check_lines, check_shape
from active_labeller.tables.quoting import QUOTED, count_lines, settle_quotes
from active_labeller.tables.records import MARGIN, Records
from active_labeller.tables.row_warnings import doubt_swallowed, why_not_one_column
from active_labeller.tables.separators import HEAD, SEPARATORS, first_rows, guess_separator
from active_labeller.tables.splitting import split
from active_labeller.wording import listed
from alcore.errors import InputError

_BLOCK = 2**21
_ENCLOSED = rf"(?<![^\r\n]){QUOTED}".encode()
_MANY_LINES = 15  # in one cell


def read_delimited(data: bytes, context: ReadContext) -> pd.DataFrame:
    head = data[: 4 * HEAD].decode("utf-8-sig", "ignore")[:HEAD]
    declared = re.match(r'(?i)"?sep=([^"])"?[,;\t]*(\r\n?|\n)', head)
    # `write_table` quotes every cell, so that its files leave nothing to guess.
    quoted = data.startswith(BOM_UTF8) and re.match(rf"(?:{QUOTED}(?:,{QUOTED})*+\r\n)++", head)
    exported = bool(
        quoted and len(head) in (HEAD, quoted.end()) and len(set(map(len, first_rows(quoted[0], ",")))) == 1
    )
    exported |= len(head) == HEAD and data.startswith(BOM_UTF8 + b'"') and "\n" not in head
    if (separator := context.separator) is None:
        separator = declared[1] if declared else "," if exported else guess_separator(head)
        marks = SEPARATORS.get(separator[:1], f'"{separator}"')
        context.notes.append(Routine(f"Cells are separated by {marks}." if separator else "Each line is one cell."))
    separator = "\t" if separator in ("\\t", "tab") else separator
    if not re.fullmatch(r'([^"\r\n] ?)?', separator):
        raise InputError(f"{separator!r} cannot separate cells. Give one character, such as a comma.")
    data = data.removeprefix(BOM_UTF8).removesuffix(b"\x1a")  # DOS ends a file with this
    if declared:
        context.notes.append("Line 1 only says what the separator is, so it was left out.")
        data = data[len(declared[0].encode()) :]
    records = _records(data, separator, 1 + bool(declared), context)
    records.exported = exported
    if not context.verbatim:
        records.cells = undo_guards(records.cells, exported, context.notes)
    frame = lay_out(records, context)
    if context.separator is None and not separator and (doubt := why_not_one_column(frame.iloc[:300, 0], head)):
        context.doubts[f"Each line was read as one cell, but {doubt}"] = "separator"
    return frame


def _records(data: bytes, separator: str, first_line: int, context: ReadContext) -> Records:
    check_lines(lines := count_lines(data))
    # Arrow needs a separator of one byte, so a character that the text lacks stands in for any other, or for none.
    mark = original = separator[:1]
    if not "\0" < mark < "\x7f":
        mark = next((chr(code) for code in range(1, 127) if code not in b'\r\n"' and code not in data), "")
        if not mark:
            raise InputError("The file holds unprintable characters, and may not be text. Choose another separator.")
        data = data.replace(original.encode(), mark.encode()) if original else data
    data, quotes = settle_quotes(data, mark, separator, first_line, context)
    context.options |= {"separator": separator, "quotes": quotes, "verbatim": context.verbatim}
    sample = [row for row in first_rows(data[:HEAD].decode(errors="ignore"), mark) if row] or [[""]]
    # A spreadsheet may pad every row with thousands of separators, which are dropped before they become cells.
    if padded := len(sample[0]) > 16 and not any(cell for row in sample for cell in row[len(sample[0]) - 16 :]):
        one, kept = re.escape(mark), QUOTED if quotes else "(?!)"
        data = re.sub(rf"((?<![^{one}\r\n]){kept}|{one}++(?=[^\r\n]))|{one}++".encode(), rb"\1", data)
        sample = first_rows(data[:HEAD].decode(errors="ignore"), mark) or [[""]]
    usual = max(mode(map(len, sample)), 1)
    check_shape(0, usual - MARGIN)
    # Arrow gives a blank line a whole row of cells, which must not multiply the file's size.
    cells, places, widths = split(data, mark, quotes, lines, usual if usual * lines <= 4 * len(data) else 1, _BLOCK)
    starts = np.arange(len(places)) + first_line
    if len(places) < lines:
        breaks = np.zeros(len(places), int)
        for column in cells:
            if re.search(rb"[\r\n]", column.buffers()[2] or b""):
                breaks[: len(column)] += np.asarray(pc.count_substring_regex(column, r"\r\n?|\n"))
        starts += np.cumsum(breaks := breaks[places]) - breaks
    if original not in ("", mark):
        cells = [pc.replace_substring(column, mark, original) for column in cells]
    records = Records(cells, places, np.full(len(places), len(cells) + 1) if padded else widths, starts, "line")
    if len(places) < lines and len(spanning := np.flatnonzero(breaks)):
        context.notes.append(
            Routine(f"Some cells run over several lines, starting at line {listed(starts[spanning], 5)}.")
        )
        # In one column any line looks like a row, so a file that was written as CSV gets the benefit of the doubt.
        if usual > 1 or breaks.max() >= _MANY_LINES or not _written_as_csv(data):
            doubt_swallowed(records, spanning[np.argsort(-breaks[spanning])[:200]], mark, usual, context)
    return records


def _written_as_csv(data: bytes) -> bool:
    """Whether one column has quotes around cells of a single line too, and no comma or quote outside any."""
    one_line = any(not re.search(rb"[\r\n]", cell[0]) for cell in re.finditer(_ENCLOSED, data))
    return one_line and not re.search(b'[,"]', re.sub(_ENCLOSED, b"", data))
