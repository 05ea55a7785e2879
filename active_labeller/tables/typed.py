"""DataFrames and other values that have types become cell text."""

import datetime
import io
import json
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from active_labeller.features.cells import cells_of
from active_labeller.tables.limits import check_shape
from active_labeller.tables.table import frame_of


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
    if _has_named_index(frame):
        frame = frame.reset_index(allow_duplicates=True)
        notes.append("The DataFrame's index has a name, so it was kept as ordinary columns.")
    elif frame.index.dtype.kind not in "iu":
        notes.append("The index has no name, and was left out. Name it to keep it.")
    columns = [_series_texts(series) for _, series in frame.items()]
    return frame_of(columns, [text_of(name) for name in frame.columns], notes)


def _has_named_index(frame: pd.DataFrame) -> bool:
    return any(name is not None for name in frame.index.names)


def spells(values: pa.Array, cells: pd.Series) -> bool:
    """Whether these values are that cell text."""
    return bool(texts_of(values).fill_null("").equals(cells_of(cells)))


def typed_parquet(frame: pd.DataFrame, cells: pd.DataFrame) -> bytes:
    """A file that reads as `cells`, the text of `frame`, with each column's type wherever Parquet can hold it."""
    frame = frame.reset_index(drop=not _has_named_index(frame), allow_duplicates=True)
    columns = {
        name: series if _survives(series, cells[name]) else cells[name]
        for name, (_, series) in zip(cells, frame.items(), strict=True)
    }
    pq.write_table(pa.Table.from_pandas(pd.DataFrame(columns, copy=False), preserve_index=False), file := io.BytesIO())
    return file.getvalue()


def _survives(series: pd.Series, cells: pd.Series) -> bool:
    if isinstance(series.dtype, pd.SparseDtype):
        return False
    if series.dtype.kind in "biuf" or isinstance(series.dtype, pd.StringDtype):
        return True
    with suppress(pa.ArrowException, ValueError, TypeError, OverflowError):
        pq.write_table(pa.table({"": series}), file := io.BytesIO())
        return spells(pq.read_table(file).column(0).combine_chunks(), cells)
    return False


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
