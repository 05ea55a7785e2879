"""The values behind a table's cell text, read again from its source. Each is checked against its text."""

import datetime
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from active_labeller.features.cells import cells_of
from active_labeller.features.column import Column
from active_labeller.features.kinds import kind_of
from active_labeller.tables.bundles import open_bundle
from active_labeller.tables.decoding import unpack
from active_labeller.tables.display_formats import DisplayFormat, display_formats
from active_labeller.tables.typed import spells, text_of
from active_labeller.tables.workbook import typed_rows
from alcore.arrays import Ints
from alcore.errors import InputError

_BATCH_ROWS = 2000


@dataclass(frozen=True)
class Typed:
    # A list if they are of several types, as in a sheet they may be.
    values: pa.Array | list[Any]
    # How pandas describes the column in a Parquet file, where Arrow's type does not say it all.
    pandas: dict[str, Any] | None = None
    # How a workbook showed each value.
    formats: list[DisplayFormat] | None = None

    def take(self, rows: Ints) -> "Typed":
        values = [self.values[row] for row in rows] if isinstance(self.values, list) else self.values.take(rows)
        return replace(self, values=values, formats=self.formats and [self.formats[row] for row in rows])

    def each(self) -> Iterator[Any]:
        if isinstance(values := self.values, list):
            return iter(values)
        return chain.from_iterable(
            values.slice(top, _BATCH_ROWS).to_pylist() for top in range(0, len(values), _BATCH_ROWS)
        )


Types = dict[str, Typed]


def source_types(frame: pd.DataFrame, source: bytes, options: Mapping[str, Any]) -> Types:
    """`frame` was read from `source` with these options. Empty for a source without types, such as a CSV file."""
    if bundle := open_bundle(source):
        if len(bundle.tables) != 1:
            return {}
        # Each file of vectors has added a column.
        frame, source = frame.iloc[:, : frame.shape[1] - len(bundle.vectors)], bundle.read(bundle.tables[0])
    if "sheet" in options:
        return _of_sheet(frame, unpack(source, []), options)
    data = unpack(source, [])
    return _of_parquet(frame, data) if data.startswith(b"PAR1\x15") else {}


def with_added_rows(types: Types, added: pd.DataFrame, columns: Mapping[str, Column]) -> Types:
    """The added rows take each column's type. A column in which they cannot is left to its text."""
    longer = {}
    for name, typed in types.items():
        if (
            isinstance(typed.values, list)
            or (more := _as_type(added[name], typed.values.type, columns.get(name))) is None
        ):
            continue
        values, usual = pa.concat_arrays([typed.values, more]), next(filter(None, reversed(typed.formats or ())), None)
        formats = typed.formats and [*typed.formats, *[usual or typed.formats[-1]] * len(more)]
        longer[name] = Typed(values, _nullable(values) or typed.pandas, formats)
    return longer


def _as_type(cells: pd.Series, kind: pa.DataType, column: Column | None) -> pa.Array | None:
    blank, parse = (cells == "").to_numpy(), column and kind_of(column).parse
    with suppress(pa.ArrowException):
        if spells(values := pc.if_else(blank, None, cells_of(cells)).cast(kind), cells):
            return values
    with suppress(pa.ArrowException):
        if column and parse and (pd.isna(parsed := parse(cells, column)) == blank).all():
            return pa.array(parsed, mask=blank).cast(kind)
    return None


def _of_parquet(frame: pd.DataFrame, data: bytes) -> Types:
    table = pq.ParquetFile(io.BytesIO(data)).read()
    spare = [(name, column.combine_chunks()) for name, column in zip(table.column_names, table.columns, strict=True)]
    described = {}
    with suppress(ValueError, LookupError, TypeError):  # pandas did not write it
        about = table.schema.pandas_metadata
        described = {column["field_name"]: column for column in about["columns"]}
        for level in about["index_columns"]:
            if isinstance(level, dict) and len(numbers := range(level["start"], level["stop"], level["step"])) == len(
                frame
            ):
                spare.append((level["name"], pa.array(numbers)))
    types = {}
    for name, cells in frame.items():
        # An index, and a column whose name was blank or repeated, go by another name in the table.
        for place in sorted(range(len(spare)), key=lambda place: spare[place][0] != name):
            if spells(spare[place][1], cells):
                field, values = spare.pop(place)
                types[name] = Typed(values, described.get(field) or _nullable(values))
                break
    return types


def _of_sheet(frame: pd.DataFrame, data: bytes, options: Mapping[str, Any]) -> Types:
    """The table's rows are among the sheet's, in order."""
    texts, kept = frame.itertuples(index=False, name=None), {}
    wanted, above = next(texts), max(options.get("header") or 0, options.get("first_row", 1) - 1)
    for number, row in enumerate(chain.from_iterable(typed_rows(data, options["sheet"]))):
        if number >= above and wanted == tuple(map(text_of, row[: frame.shape[1]])):
            kept[number] = row
            wanted = next(texts, ())
    if len(kept) < len(frame):
        raise InputError(
            "The original workbook's number and date formats could not be recovered. Export as CSV instead."
        )
    formats = display_formats(data, options["sheet"], list(kept), frame.shape[1])
    types = {name: _sheet_column([row[place] for row in kept.values()]) for place, name in enumerate(frame)}
    for name, shown in zip(frame, formats or (), strict=False):
        types[name] = replace(types[name], formats=shown if any(shown) else None)
    return types


def _sheet_column(cells: list[Any]) -> Typed:
    cells = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds and kinds <= {int, float}:
        whole = all(cell is None or (cell % 1 == 0 and abs(cell) < 1e15) for cell in cells)
        values = pa.array([cell if cell is None else float(cell) for cell in cells])
        values = values.cast(pa.int64()) if whole else values
    elif kinds and kinds <= {datetime.date, datetime.datetime}:
        moments = [datetime.datetime(*cell.timetuple()[:3]) if type(cell) is datetime.date else cell for cell in cells]
        values = pa.array(moments, pa.timestamp("us"))
    elif len(kinds) > 1:
        return Typed(cells)
    else:
        values = pa.array(cells, pa.large_string() if kinds <= {str} else None)
    return Typed(values, _nullable(values))


def _nullable(values: pa.Array) -> dict[str, Any] | None:
    """Without this, pandas reads whole numbers with a blank among them as floats, which round long ids."""
    if not values.null_count or not (pa.types.is_integer(values.type) or pa.types.is_boolean(values.type)):
        return None
    kind = str(values.type)
    dtype = "boolean" if kind == "bool" else kind.replace("u", "U").replace("int", "Int")
    return {"pandas_type": kind, "numpy_type": dtype, "metadata": None}
