"""CSV, TSV and plain text become records."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcore.errors import InputError
from alcore.features.cells import listed
from alcore.io import guard
from alcore.io.decoding import open_text
from alcore.io.records import ROWS, Batch, Records, collect
from alcore.io.separators import SEPARATORS, guess_separator, split

_BLOCK = 2**20
_MAX_LINE = 10_000_000
_QUOTED = r'"(?:[^"]|"")*+"'
_QUOTED_ROW = re.compile(rf"{_QUOTED}(?:,{_QUOTED})*+\r\n")

csv.field_size_limit(max(csv.field_size_limit(), _MAX_LINE))  # the default is less than a long document


class _QuoteError(InputError):
    pass


def read_delimited(
    data: bytes, encoding: str, separator: str | None, quotes: bool | None, verbatim: bool, notes: list[str]
) -> tuple[Records, dict[str, object]]:
    """The records, and the options as resolved."""
    head = open_text(data, encoding).read(_BLOCK // 4)
    declared = re.match(r'(?i)"?sep=(.)"?[,;\t]*(\r\n?|\n)', head)
    exported = data.startswith(b'\xef\xbb\xbf"') and _all_quoted(head)
    if separator is None:
        separator = declared[1] if declared else "," if exported else guess_separator(head)
        marks = SEPARATORS.get(separator[:1], f'"{separator}"')
        notes.append(f"Cells are separated by {marks}." if separator else "Each line is one cell.")
    separator = "\t" if separator in ("\\t", "tab") else separator
    if not re.fullmatch(r'([^"\r\n] ?)?', separator):
        raise InputError(f"{separator!r} cannot separate cells. Give one character, such as a comma.")
    if declared:
        notes.append("Line 1 names the separator, and was left out.")

    def read(quotes: bool) -> Records:
        return collect(_batches(open_text(data, encoding), separator, quotes, bool(declared)), "line")

    try:
        records, quotes = read(quotes is not False), quotes is not False
    except _QuoteError as error:
        # Tab-separated and plain text files are often written with no thought of quoting.
        if quotes or separator not in ("\t", ""):
            raise
        records, quotes = read(False), False
        notes.append(f"{str(error).partition('.')[0]}, so all quotes were read as ordinary characters.")
    records.exported = exported
    if len(spanning := records.lines[:-1][np.diff(records.lines) > 1]):
        notes.append(f"Quoted cells run over several lines from line {listed(spanning, 5)}.")
    if not verbatim:
        _unguard(records, notes)
    return records, {"separator": separator, "quotes": quotes, "verbatim": verbatim}


def _all_quoted(head: str) -> bool:
    """Whether the text is laid out as `write_table` does it: quoted throughout, in rows of one width."""
    rows: list[str] = []
    end = 0
    while len(rows) < 100 and (row := _QUOTED_ROW.match(head, end)):
        rows.append(row[0])
        end = row.end()
    finished = len(rows) == 100 or end == len(head) or len(head) == _BLOCK // 4
    return finished and len({len(row) for row in split(rows, ",")}) == 1


def _batches(text: io.TextIOWrapper, separator: str, quotes: bool, skip_line: bool) -> Iterator[Batch]:
    done = 0
    if skip_line:
        text.readline()
        done = 1
    while block := text.read(_BLOCK):
        rest = text.readline(_MAX_LINE)
        lines = io.StringIO(block + rest, newline="").readlines()
        if len(rest) == _MAX_LINE:
            raise InputError(f"Line {done + len(lines)} is over {_MAX_LINE:,} characters long. Shorten it.")
        # A spreadsheet may pad every row with thousands of separators, which are counted and not split.
        pad = separator if separator in (",", ";", "\t", "|") and separator * 16 in block else ""
        if separator.strip(" ") == separator != "" and not (quotes and ('"' in block or '"' in rest)):
            # Without quotes a line is a row, and Arrow splits it several times faster than csv.
            whole = pc.utf8_rtrim(pa.array(lines), "\r\n")
            kept = pc.ascii_rtrim(whole, pad) if pad else whole
            lost = np.asarray(pc.subtract(pc.binary_length(whole), pc.binary_length(kept)))
            yield pc.split_pattern(kept, separator), range(done + 1, done + len(lines) + 1), lost
            done += len(lines)
            continue
        tail: list[str] = []
        source = chain(lines, text)
        reader = split(_trimmed(source, pad, tail) if pad else source, separator, quotes, strict=True)
        cells, starts, trimmed = [], [], []
        while reader.line_num < len(lines):
            starts.append(done + reader.line_num + 1)
            try:
                cells.append(next(reader))
            except csv.Error as error:
                raise _QuoteError(
                    f"A quote in the row at line {starts[-1]} is not closed at the end of its cell. "
                    'Close it, double any quote inside the cell (""), or turn quotes off.'
                ) from error
            if pad:
                trimmed.append(tail.pop().count(pad))
        yield pa.array(cells, ROWS), starts, np.array(trimmed) if pad else 0
        done += reader.line_num


def _trimmed(lines: Iterable[str], separator: str, tail: list[str]) -> Iterator[str]:
    """Moves each line's last separators to `tail`. Unless a row ends there and takes them, they are put back."""
    for line in lines:
        kept = line.rstrip(separator + "\r\n")
        inside_quotes = tail.pop() if tail else ""
        tail.append(line[len(kept) :])
        yield inside_quotes + kept


def _unguard(records: Records, notes: list[str]) -> None:
    cells, count = guard.unguard(records.cells)
    if count and not guard.has_bare_formula(records.cells):
        records.cells = cells
        notes.append(
            f"The apostrophe that guards against formulas was removed from {count:,} of the cells. "
            "Read verbatim to keep it."
        )
