"""A Parquet file becomes cell text. A tiny one can unpack to any size, so it is measured first."""

from contextlib import suppress
from itertools import chain

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from active_labeller.tables.context import ReadContext
from active_labeller.tables.limits import MAX_BYTES, check_bytes, check_shape
from active_labeller.tables.table import frame_of
from active_labeller.tables.typed import text_of, texts_of
from alcore.errors import InputError

_BATCH_ROWS, _BATCH_ITEMS = 10_000, 2_000_000
_MAX_STEPS, _STEP_BYTES = 20_000, 2**24
# How Arrow says that one batch holds over 2 GB of text.
_OVERFLOWS = ("excess expansion", "not implemented for chunked array")
_DELTA = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}


def read_parquet(data: bytes, context: ReadContext) -> pd.DataFrame:
    try:
        file, step = _open(data)
        columns: list[list[pa.Array]] = [[] for _ in file.schema_arrow.names]
        size = rows = 0
        # Arrow fails on a batch of lists that spans two row groups, each with its own dictionary.
        for batch in chain.from_iterable(file.iter_batches(step, [group]) for group in range(file.num_row_groups)):
            rows += len(batch)
            for parts, values in zip(columns, batch.columns, strict=True):
                values.validate(full=True)  # Arrow does not check that text is UTF-8 as it reads
                check_bytes(size + _least_size(values))
                parts.append(texts_of(values))
                check_bytes(size := size + _least_size(parts[-1]))
        if rows != file.metadata.num_rows:
            raise ValueError(f"It should have {file.metadata.num_rows:,} rows, and has {rows:,}.")
        cells = [pa.chunked_array(parts, pa.large_string()) for parts in columns]
        return frame_of(*_index_first(cells, file.schema_arrow, rows, context.notes), context.notes)
    except (InputError, MemoryError):
        raise
    except (pa.ArrowException, OSError, OverflowError, KeyError, ValueError) as error:
        if any(words in str(error) for words in _OVERFLOWS):
            check_bytes(2**31)
        raise InputError(f"The Parquet file is damaged or cut short. Save it again. ({error})") from error


def _open(data: bytes) -> tuple[pq.ParquetFile, int]:
    """Checks the footer and the limits. Gives the file, set to keep repeated text packed, and the rows a batch."""
    file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
    about = file.metadata
    check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups))
    # On a damaged footer `group.column` aborts the process. A scan meets the same damage, raises, and keeps nothing.
    file.scan_contents(batch_size=64)
    chunks, size, items = [], 0, 0
    for index in range(about.num_columns):
        leaf = about.schema.column(index)
        each = leaf.length if leaf.physical_type == "FIXED_LEN_BYTE_ARRAY" and leaf.length > 32 else 2
        for group in groups:
            chunks.append(chunk := group.column(index))
            items += (listed := max(chunk.num_values - group.num_rows, 0))
            # In a list, even a digit takes three bytes: "1, ".
            check_bytes(size := size + max(chunk.total_uncompressed_size, each * chunk.num_values, 3 * listed))
    delta = {chunk.path_in_schema for chunk in chunks if _DELTA.intersection(chunk.encodings)}
    if delta:
        _measure(file, delta, [chunk for chunk in chunks if chunk.path_in_schema in delta])
    coded = {chunk.path_in_schema for chunk in chunks if any("DICTIONARY" in name for name in chunk.encodings)}
    step = min(_BATCH_ROWS, 1 + max(about.num_rows, 0) * _BATCH_ITEMS // (items + 1))
    return pq.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=list(coded - delta)), step


def _measure(file: pq.ParquetFile, paths: set[str], chunks: list[pq.ColumnChunkMetaData]) -> None:
    """Arrow cannot keep delta-encoded text packed, and any value may be as long as its whole chunk."""
    rows = file.metadata.num_rows
    at_most = sum(chunk.total_uncompressed_size * chunk.num_values for chunk in chunks)
    if at_most > MAX_BYTES:
        size = 0
        step = 1 + max(rows * _STEP_BYTES // at_most, rows // _MAX_STEPS)
        for batch in file.iter_batches(step, columns=list(paths), use_threads=False):
            check_bytes(size := size + batch.get_total_buffer_size() - 8 * len(batch) * batch.num_columns)


def _least_size(values: pa.Array) -> int:
    """How many bytes of text these values hold, found without spelling out those that are repeated."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return pc.sum(pc.binary_length(texts_of(values.dictionary)).take(values.indices)).as_py() or 0
    if pa.types.is_struct(kind):
        names = sum(len(field.name) for field in kind) * (len(values) - values.null_count)
        return names + sum(map(_least_size, values.flatten()))
    if pa.types.is_nested(kind):
        return _least_size(values.values)
    if kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return pc.sum(pc.binary_length(values)).as_py() or 0
    return 0


def _index_first(
    cells: list[pa.Array], schema: pa.Schema, rows: int, notes: list[str]
) -> tuple[list[pa.Array], list[str]]:
    """The columns and their names. pandas saves an index as last columns, or as a range that it only describes."""
    index, places = [], set()
    with suppress(ValueError, LookupError, TypeError):  # without pandas' description, every column is data
        saved = schema.pandas_metadata
        titles = {column.get("field_name"): column["name"] for column in saved["columns"]}
        for level in saved["index_columns"]:
            if isinstance(level, dict):
                numbers = range(level["start"], level["stop"], level["step"])
                if level["name"] is not None and len(numbers) == rows:
                    index.append((pa.array(numbers).cast(pa.large_string()), text_of(level["name"])))
            elif (place := schema.get_field_index(level)) >= 0:
                if titles[level] is None and pa.types.is_integer(schema.types[place]):
                    notes.append("The unnamed row numbers that pandas saved were left out.")
                else:
                    index.append((cells[place], "index" if titles[level] is None else text_of(titles[level])))
                places.add(place)
    if index:
        notes.append("The index that pandas saved was kept as ordinary columns.")
    columns = index + [pair for place, pair in enumerate(zip(cells, schema.names, strict=True)) if place not in places]
    return [values for values, _ in columns], [name for _, name in columns]
