"""Parquet, JSON Lines and DataFrames, whose values have types, become cell text."""

import datetime
import io
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from alcore.data.limits import check_bytes, check_shape
from alcore.data.table import frame_of, listed
from alcore.errors import InputError

_BATCH = 10_000


def text_of(value: object) -> str:
    """A value as a person would type it.

    >>> [text_of(value) for value in (7.0, 0.1, None, datetime.datetime(2024, 1, 31), ["é", 1])]
    ['7', '0.1', '', '2024-01-31', '["é", 1]']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | tuple | np.ndarray):
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if pd.isna(value) is True:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)


def _texts(values: pa.Array) -> pa.Array:
    """As `text_of`, and much faster for the usual types."""
    if pa.types.is_dictionary(values.type):
        texts = _texts(values.dictionary)
        # One long value can be repeated a million times in a tiny file.
        check_bytes(pc.sum(pc.binary_length(texts).take(values.indices)).as_py() or 0)
        return texts.take(values.indices)
    if pa.types.is_floating(values.type):
        return pc.if_else(pc.is_nan(values), "", values.cast(pa.large_string()))
    if pa.types.is_timestamp(values.type) and not values.type.tz:
        return pc.replace_substring_regex(values.cast(pa.large_string()), r"( 00:00:00)?(\.0+)?$", "")
    if pa.types.is_integer(values.type) or values.type in (pa.string(), pa.large_string(), pa.bool_()):
        return values.cast(pa.large_string())
    return pa.array(map(text_of, values.to_pylist()), pa.large_string())


def read_dataframe(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    check_shape(*frame.shape)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
        notes.append("The named index was kept as data.")
    columns = []
    for _, series in frame.items():
        typed = series.dtype.kind in "biufM" or isinstance(series.dtype, pd.StringDtype)
        values = pa.array(series) if typed else pa.array(map(text_of, series), pa.large_string())
        columns.append(_texts(values))
    return frame_of(columns, [text_of(name) for name in frame.columns], notes)


def read_parquet(data: bytes, notes: list[str]) -> pd.DataFrame:
    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        chunks = [group.column(index) for group in groups for index in range(about.num_columns)]
        check_bytes(sum(max(chunk.total_uncompressed_size, 2 * chunk.num_values) for chunk in chunks))
        coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
        file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=list(coded))
        names = file.schema_arrow.names
        columns: list[list[pa.Array]] = [[] for _ in names]
        size = 0
        for batch in file.iter_batches(_BATCH):
            for parts, values in zip(columns, batch.columns, strict=True):
                values.validate(full=True)  # Arrow does not check that text is UTF-8 as it reads
                parts.append(_texts(values))
                check_bytes(size := size + (pc.sum(pc.binary_length(parts[-1])).as_py() or 0))
    except (pa.ArrowException, OSError, OverflowError, KeyError) as error:
        raise InputError(f"The Parquet file is damaged or cut short. Save it again. ({error})") from error
    return frame_of([pa.chunked_array(parts, pa.large_string()) for parts in columns], names, notes)


def read_json_lines(text: io.TextIOWrapper, notes: list[str]) -> pd.DataFrame:
    blank: list[int] = []
    rows = _objects(text, blank)
    names: dict[str, None] = {}
    tables, count = [], 0
    while batch := list(islice(rows, _BATCH)):
        names |= dict.fromkeys(name for row in batch for name in row)
        check_shape(count := count + len(batch), len(names))
        tables.append(pa.Table.from_pylist(batch, pa.schema((name, pa.large_string()) for name in names)))
    if blank:
        notes.append(f"Blank lines were left out, at line {listed(blank)}.")
    return frame_of(pa.concat_tables(tables, promote_options="default").columns, list(names), notes)


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a name is repeated")
    return found


def _objects(lines: Iterable[str], blank: list[int]) -> Iterator[dict[str, str]]:
    # Numbers stay as written, so that 1.10 and long ids survive.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_unrepeated)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            blank.append(number)
            continue
        try:
            row = decoder.decode(line)
            if not isinstance(row, dict) or not row:
                raise ValueError("it has no named values")
            if nested := [name for name, value in row.items() if isinstance(value, list | dict)]:
                with_numbers = json.loads(line)
                row |= {name: with_numbers[name] for name in nested}
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"Line {number} is not a JSON object ({getattr(error, 'msg', error)}). "
                'Write each row on a line of its own, like {"text": "hello"}.'
            ) from error
        yield {name: text_of(value) for name, value in row.items()}
