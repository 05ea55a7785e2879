"""Tables become CSV, xlsx or Parquet files."""

import codecs
import io
from collections.abc import Collection
from itertools import chain
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from alcore.errors import InputError
from alcore.features.cells import cells_of
from alcore.io.guard import at_risk, guard
from alcore.io.typed import text_of
from alcore.io.workbook import EXPORT_PROPERTY

Format = Literal["csv", "xlsx", "parquet"]

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
# Non-characters, and text that runs into the _x000D_ form in which xlsx spells control characters.
_GARBLED = r"[\x{FFFE}\x{FFFF}]|_x[[:xdigit:]]{4}([\x00-\x08\x0b-\x1f]|_x[[:xdigit:]]{4})"


def write_table(frame: pd.DataFrame, format: Format, *, verbatim: bool = False, numeric: Collection[str] = ()) -> bytes:
    """A file from which `read_table` gets the same cell text back.

    `verbatim` leaves out the CSV guard against formulas. In xlsx, cells of the `numeric` columns
    become numbers where that loses nothing of their text.
    """
    if format == "csv":
        return _csv(frame, verbatim)
    if format == "xlsx":
        return _xlsx(frame, numeric)
    if format == "parquet":
        file = io.BytesIO()
        pq.write_table(pa.table(_columns(frame), names=list(frame.columns)), file)
        return file.getvalue()
    raise InputError(f'A table cannot be written as "{format}". Choose csv, xlsx or parquet.')


def guarded_cells(frame: pd.DataFrame) -> int:
    """How many cells and column names get an apostrophe in a CSV file."""
    return sum(at_risk(cells).true_count for cells in [cells_of(frame.columns.to_series()), *_columns(frame)])


def _columns(frame: pd.DataFrame) -> list[pa.Array]:
    return [cells_of(series) for _, series in frame.items()]


def _csv(frame: pd.DataFrame, verbatim: bool) -> bytes:
    """Quoting every cell leaves the reader nothing to guess, even about a blank row."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    options = csv.WriteOptions(include_header=False, quoting_style="all_valid", eol="\r\n")
    for part in (pd.DataFrame([frame.columns]), frame):
        columns = [cells if verbatim else guard(cells) for cells in _columns(part)]
        csv.write_csv(pa.table(columns, names=[""] * len(columns)), file, options)
    return file.getvalue()


def _xlsx(frame: pd.DataFrame, numeric: Collection[str]) -> bytes:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxWriterException

    check_fits_sheet(frame)
    file = io.BytesIO()
    may_be_number = [name in numeric for name in frame.columns]
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_custom_property(EXPORT_PROPERTY, str(len(frame)))
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(chain([frame.columns], frame.itertuples(index=False, name=None))):
                for column, text in enumerate(cells):
                    if row and may_be_number[column] and _is_exact_number(text):
                        sheet.write_number(row, column, float(text))
                    elif text or column == 0:  # one empty text keeps a blank last row in the sheet
                        sheet.write_string(row, column, text)
    except (OSError, XlsxWriterException) as error:
        raise InputError(f"The workbook could not be made ({error}). Free disk space, or export as CSV.") from error
    return file.getvalue()


def check_fits_sheet(frame: pd.DataFrame) -> None:
    instead = "Export as CSV or Parquet instead."
    if len(frame) > _XLSX_ROWS or frame.shape[1] > _XLSX_COLUMNS:
        raise InputError(f"A sheet holds at most {_XLSX_ROWS:,} rows and {_XLSX_COLUMNS:,} columns. {instead}")
    for name, column in zip(frame.columns, _columns(frame), strict=True):
        cells = pa.concat_arrays([pa.array([name], column.type), column])
        # Spreadsheets count an emoji as two characters.
        lengths = pc.utf8_length(pc.replace_substring_regex(cells, r"[^\x{0}-\x{FFFF}]", ".."))
        for unfit, cause in [
            (pc.greater(lengths, _XLSX_CHARACTERS), f"is longer than {_XLSX_CHARACTERS:,} characters"),
            (pc.match_substring_regex(cells, _GARBLED), "holds control codes"),
        ]:
            if (row := unfit.index(True).as_py()) >= 0:
                where = f"Row {row}" if row else "The name"
                raise InputError(f'{where} of column "{name[:80]}" {cause}, which xlsx cannot keep. {instead}')


def _is_exact_number(text: str) -> bool:
    """Whether a spreadsheet, which keeps 15 digits, gives this very text back."""
    try:
        number = float(f"{float(text):.15g}")
    except ValueError:
        return False
    return text == "0" or (1e-300 < abs(number) < 1e15 and text_of(number) == text)
