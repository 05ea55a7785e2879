"""How large a table may be."""

from alcore.errors import InputError

MAX_ROWS = 2_000_000
MAX_LINES = 10 * MAX_ROWS  # blank ones too
MAX_COLUMNS = 2_500
MAX_BYTES = 500 * 2**20  # unpacked
MAX_CELLS = MAX_BYTES // 2  # as many as a CSV file of that size can fill
MAX_PICTURES, MAX_FILES = 50_000, 200_000
MAX_PICTURE_BYTES = 900 * 10**6  # of one file's reduced copies: SQLite holds at most 1,000 MB in one piece


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"Unpacked, the file is larger than the limit of {MAX_BYTES // 2**20} MB. Split it, or remove columns."
        )


def check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise InputError(f"The file has more than the limit of {MAX_LINES:,} lines. Split it, or remove blank lines.")


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    for count, limit, what in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, max_cells, "cells"),
    ]:
        if count > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {what}. Split it, or remove some.")
