"""Any ordinary file becomes a table of cell text."""

import os
import re
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from alcore.errors import InputError, within_memory
from alcore.io.decoding import gunzip, open_text, resolve_encoding
from alcore.io.delimited import read_delimited
from alcore.io.layout import Auto, lay_out
from alcore.io.limits import MAX_BYTES, check_bytes
from alcore.io.parquet import read_parquet
from alcore.io.table import Table
from alcore.io.typed import read_dataframe, read_json_lines
from alcore.io.workbook import read_workbook
from alcore.io.write import write_table

_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')


@within_memory()
def read_table(
    source: str | os.PathLike[str] | bytes | BinaryIO | pd.DataFrame,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | Auto | None = "auto",
    first_row: int | None = None,
    footer: int | Auto = "auto",
    sheet: str | None = None,
    quotes: bool | None = None,
    verbatim: bool = False,
) -> Table:
    r"""Read CSV, TSV, text, xlsx, Parquet or JSON Lines, gzipped or not. The content tells which.

    What is not given is guessed, and reported in `notes`. `header` is the line with the column names,
    counted from 1, or None. `first_row` is the line where the data starts, and `footer` how many non-blank
    rows to leave out at the end. The separator "" makes each line one cell. `quotes=False` reads quotes as
    ordinary characters, and `verbatim` keeps the apostrophes that guard an export against formulas.

    >>> table = read_table(b"Stock\n\ncode;price\n00292;1,10\n")
    >>> table.frame.to_dict("records"), table.options["header"]
    ([{'code': '00292', 'price': '1,10'}], 3)
    """
    _check_number("header", header, 1, ("auto", None))
    _check_number("first_row", first_row, 1, (None,))
    _check_number("footer", footer, 0, ("auto",))
    notes: list[str] = []
    options: dict[str, Any] = {}
    sheets: list[str] = []
    try:
        if isinstance(source, pd.DataFrame):
            frame = _filled(read_dataframe(source, notes))
            return Table(frame, notes, name or "table", write_table(frame, "parquet"), options, sheets)
        original, found_name = _load(source)
        data = gunzip(original) if original.startswith(b"\x1f\x8b") else original
        if not data:
            raise InputError("The file is empty. Choose one that holds a table.")
        if data.startswith(b"PAR1\x15"):
            frame = read_parquet(data, notes)
        elif data.startswith(b"PK\x03\x04"):
            records, options["sheet"], sheets = read_workbook(data, sheet, notes)
            frame, layout = lay_out(records, header, first_row, footer, notes)
            options |= layout
        else:
            options["encoding"] = encoding = resolve_encoding(data, encoding, notes)
            if separator is None and _JSON.match(open_text(data, encoding).read(4096)):
                frame = read_json_lines(open_text(data, encoding), notes)
            else:
                records, dialect = read_delimited(data, encoding, separator, quotes, verbatim, notes)
                frame, layout = lay_out(records, header, first_row, footer, notes)
                options |= dialect | layout
    except UnicodeError as error:
        raise InputError(f"A cell holds broken Unicode text. Correct it, and try again. ({error})") from error
    return Table(_filled(frame), notes, name or found_name, original, options, sheets)


def _check_number(option: str, value: object, least: int, others: tuple[object, ...]) -> None:
    if value not in others and not (type(value) is int and value >= least):
        choices = " or ".join(map(repr, others))
        raise InputError(f"{option} must be a whole number from {least}, or {choices}. It is {value!r}.")


def _load(source: str | os.PathLike[str] | bytes | BinaryIO) -> tuple[bytes, str]:
    if isinstance(source, bytes):
        check_bytes(len(source))
        return source, "table"
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                return _load(file)
        if source.seekable():
            source.seek(0)  # an upload is read again at every rerun of the page
        data = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{error.filename or source} could not be read: {error.strerror}. Check the path.") from error
    if not isinstance(data, bytes):
        raise InputError('The file is open as text. Open it with "rb", or give its path.')
    check_bytes(len(data))
    return data, Path(str(getattr(source, "name", "table"))).name


def _filled(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The table has no rows of data. Choose a file that has some.")
    return frame
