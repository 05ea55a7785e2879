"""Tables become CSV, xlsx or Parquet files."""

import codecs
import io
import json
from collections.abc import Mapping
from functools import cache
from itertools import chain
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from active_labeller.features.cells import cells_of
from active_labeller.tables.display_formats import DisplayFormat
from active_labeller.tables.guard import at_risk, guard
from active_labeller.tables.sheet_columns import sheet_column
from active_labeller.tables.source_types import Types
from active_labeller.tables.workbook import EXPORT_PROPERTY
from alcore.errors import InputError

Format = Literal["csv", "xlsx", "parquet"]

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_384, 32_767
# Non-characters, and text that runs into the _x000D_ form in which xlsx spells control characters.
_GARBLED = r"[\x{FFFE}\x{FFFF}]|_x[[:xdigit:]]{4}([\x00-\x08\x0b-\x1f]|_x[[:xdigit:]]{4})"


def write_table(
    frame: pd.DataFrame,
    format: Format,
    *,
    verbatim: bool = False,
    numeric: Mapping[str, str] | None = None,
    types: Types | None = None,
) -> bytes:
    """A file from which `read_table` gets the same cell text back, except where it has become a number.

    `verbatim` leaves out the CSV guard against formulas. In xlsx the `numeric` columns, each given with its decimal
    mark, become numbers if all their cells can. `types` has the values behind some columns' text.
    """
    if format == "csv":
        return _csv(frame, verbatim)
    if format == "xlsx":
        return _xlsx(frame, numeric or {}, types or {})
    if format == "parquet":
        file = io.BytesIO()
        pq.write_table(arrow_table(frame, types or {}), file)
        return file.getvalue()
    raise InputError(f'A table cannot be written as "{format}". Choose csv, xlsx or parquet.')


def arrow_table(frame: pd.DataFrame, types: Types) -> pa.Table:
    """A column of mixed types is text."""
    typed = {name: one for name, one in types.items() if name in frame and isinstance(one.values, pa.Array)}
    columns = [typed[name].values if name in typed else cells_of(series) for name, series in frame.items()]
    table = pa.table(columns, names=list(frame.columns))
    described = [one.pandas | {"name": name, "field_name": name} for name, one in typed.items() if one.pandas]
    about = {"index_columns": [], "column_indexes": [], "columns": described}
    return table.replace_schema_metadata({"pandas": json.dumps(about)}) if described else table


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


def _xlsx(frame: pd.DataFrame, numeric: Mapping[str, str], types: Types) -> bytes:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import XlsxWriterException

    check_fits_sheet(frame)
    file = io.BytesIO()
    columns = [
        zip(*sheet_column(cells, numeric.get(name), types.get(name)), strict=False) for name, cells in frame.items()
    ]
    try:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_custom_property(EXPORT_PROPERTY, str(len(frame)))
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            style = cache(lambda shown: book.add_format({"num_format": shown}) if shown else None)
            formats: list[set[DisplayFormat]] = [set() for _ in columns]
            for row, cells in enumerate(chain([[(name, None) for name in frame]], zip(*columns, strict=True))):
                for column, (cell, shown) in enumerate(cells):
                    if isinstance(cell, bool):
                        sheet.write_boolean(row, column, cell)
                    elif not isinstance(cell, str):
                        write = sheet.write_number if isinstance(cell, float) else sheet.write_datetime
                        write(row, column, cell, style(shown))
                        formats[column].add(shown)
                    elif cell or column == 0:  # one empty text keeps a blank last row in the sheet
                        sheet.write_string(row, column, cell, style(shown))
            for column, used in enumerate(formats):
                if used := used - {None}:
                    sheet.set_column(column, column, _width(frame.iloc[:, column], used))
    except (OSError, XlsxWriterException) as error:
        raise InputError(f"The workbook could not be made ({error}). Free disk space, or export as CSV.") from error
    return file.getvalue()


def _width(texts: pd.Series, formats: set[DisplayFormat]) -> int:
    """Generous, since a number or a date that does not fit shows as ####."""
    codes = (len(shown.partition(";")[0]) if isinstance(shown, str) else 8 for shown in formats)
    return min(max(int(texts.str.len().max()) + max(codes) + 2, 10), 36)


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
            (pc.match_substring_regex(cells, _GARBLED), "holds unprintable characters"),
        ]:
            if (row := unfit.index(True).as_py()) >= 0:
                where = f"Row {row}" if row else "The name"
                raise InputError(f'{where} of column "{name[:80]}" {cause}, which xlsx cannot keep. {instead}')
