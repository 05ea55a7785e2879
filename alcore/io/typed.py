"""JSON Lines, DataFrames and other values that have types become cell text."""

import datetime
import io
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alcore.errors import InputError
from alcore.features.cells import listed
from alcore.io.limits import check_lines, check_shape
from alcore.io.table import frame_of

_BATCH_CHARACTERS = 2**21
_MAX_LINE = 50_000_000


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
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, np.floating):
        return text_of(float(str(value)))  # without the digits that widening a float32 would add
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime.datetime) else str(value)


def texts_of(values: pa.Array) -> pa.Array:
    """As `text_of`, and much faster for the usual types."""
    if pa.types.is_dictionary(values.type):
        return texts_of(values.dictionary).take(values.indices)
    if pa.types.is_float16(values.type):
        return pa.array(map(text_of, values.to_numpy(zero_copy_only=False)), pa.large_string())
    if pa.types.is_floating(values.type):
        return _float_texts(values)
    if pa.types.is_timestamp(values.type) and not values.type.tz:
        return pc.replace_substring_regex(values.cast(pa.large_string()), r"( 00:00:00)?(\.0+)?$", "")
    if pa.types.is_integer(values.type) or values.type in (pa.string(), pa.large_string(), pa.bool_()):
        return values.cast(pa.large_string())
    return pa.array(map(text_of, values.to_pylist()), pa.large_string())


def _float_texts(values: pa.Array) -> pa.Array:
    """Arrow writes an exponent from 11 digits on, which garbles ids. Python does from 17, where digits are lost."""
    texts = pc.if_else(pc.is_nan(values), "", values.cast(pa.large_string()))
    long = pc.greater_equal(pc.abs(values), 1e10).fill_null(False)
    if not long.true_count:
        return texts
    spelt = [str(float(text)).removesuffix(".0") for text in texts.filter(long).to_pylist()]
    return pc.replace_with_mask(texts, long, pa.array(spelt, texts.type))


def read_dataframe(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    check_shape(*frame.shape)
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
        notes.append("The named index was kept as data.")
    elif frame.index.dtype.kind not in "iu":
        notes.append("The index has no name, and was left out. Name it to keep it.")
    columns = [_series_texts(series) for _, series in frame.items()]
    return frame_of(columns, [text_of(name) for name in frame.columns], notes)


def _series_texts(series: pd.Series) -> pa.Array:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        return _series_texts(series.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if isinstance(series.dtype, pd.SparseDtype):
        return _series_texts(series.sparse.to_dense())
    if series.dtype.kind in "biufM" or isinstance(series.dtype, pd.StringDtype):
        values = pa.array(series)
        return texts_of(values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values)
    return pa.array(map(text_of, series), pa.large_string())


def read_json_lines(text: io.TextIOWrapper, notes: list[str]) -> pd.DataFrame:
    blank: list[int] = []
    names: dict[str, None] = {}
    tables, count = [], 0
    for batch in _batches(text, blank):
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


def _batches(text: io.TextIOWrapper, blank: list[int]) -> Iterator[list[dict[str, str]]]:
    # Numbers stay as written, so that 1.10 and long ids survive.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_unrepeated)
    batch: list[dict[str, str]] = []
    size = 0
    for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE + 1), ""), 1):
        if len(line) > _MAX_LINE:
            raise InputError(
                f"Line {number} is over the limit of {_MAX_LINE:,} characters. "
                "Write each row on a line of its own, or shorten it."
            )
        if not line.strip():
            check_lines(number)
            blank.append(number)
            continue
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        size += len(line)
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
        batch.append({name: text_of(value) for name, value in row.items()})
    yield batch
