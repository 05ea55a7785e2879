"""Arrow splits text into cells. It wants rows of one width, and people's files have several."""

import io
from codecs import BOM_UTF8
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from active_labeller.tables.limits import MAX_COLUMNS, check_shape
from active_labeller.tables.records import MARGIN, joined
from alcore.errors import InputError

_MAX_ROW = 2**25


def split(
    data: bytes, mark: str, quotes: bool, lines: int, width: int, size: int
) -> tuple[list[pa.Array], np.ndarray, np.ndarray]:
    """The cells, places and widths of `Records`. Rows of another width are put aside, and read with their like."""
    aside: dict[int, io.BytesIO] = defaultdict(io.BytesIO)
    numbers: dict[int, list[int]] = defaultdict(list)
    count, refusals = 0, []

    def put_aside(row: csv.InvalidRow) -> str:
        nonlocal count
        aside[row.actual_columns].write(row.text.encode() + b"\n")
        numbers[row.actual_columns].append(row.number - 1)
        try:
            check_shape((count := count + bool(row.text.strip(mark + " \t"))) - MARGIN, row.actual_columns - MARGIN)
        except InputError as error:  # Arrow would swallow it
            refusals.append(error)
        return "error" if refusals else "skip"

    splitting = csv.ParseOptions(
        delimiter=mark, quote_char=quotes and '"', newlines_in_values=quotes, ignore_empty_lines=False
    )
    splitting.invalid_row_handler = put_aside

    def parse(text: bytes, width: int, lines: int, block: int) -> list[pa.ChunkedArray]:
        names = list(map(str, range(width)))
        text = BOM_UTF8 + text if text.startswith(BOM_UTF8) or not text else text  # Arrow drops the first
        while any(text[end - 1 : end + 1] == b"\r\n" for end in range(block, len(text), block)):
            block += 1  # Arrow loses the second half of a quoted line end that two blocks share
        # Arrow's parser ends the process when memory runs out, so NumPy asks for as much first, and raises.
        np.empty(len(text) * 9 // 8 + 5 * width * lines + 8 * min(block, len(text)) + 2**25, np.uint8)
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=names, block_size=block, use_threads=False),
            splitting,
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns

    try:
        parts = {width: parse(data or b"\n", width, lines, size)}
    except pa.ArrowInvalid as error:
        if not refusals and size < _MAX_ROW:  # a row must fit in a block
            return split(data, mark, quotes, lines, width, _MAX_ROW)
        too_long = InputError(f"A row is over the limit of {_MAX_ROW // 2**20} MB. Shorten it, or check its quotes.")
        raise (refusals[0] if refusals else too_long) from error
    check_shape(count + pc.sum(pc.greater(pc.binary_length(parts[width][0]), 0), min_count=0).as_py() - MARGIN, 0)
    widths = np.full(len(parts[width][0]) + sum(map(len, numbers.values())), width, np.int32)
    for other in aside:
        parts[other] = parse(aside[other].getvalue(), other, len(numbers[other]), 2 * size)
        widths[numbers[other]] = other
    places = np.empty(len(widths), np.int32)
    places[np.argsort(-widths, kind="stable")] = np.arange(len(widths))
    return joined([parts[key] for key in sorted(parts, reverse=True)]), places, np.minimum(widths, MAX_COLUMNS + 1)
