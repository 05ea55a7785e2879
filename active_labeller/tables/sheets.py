"""Reads workbooks with the calamine library. It also runs as a script, so it imports none of our modules."""

import datetime
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

UNREADABLE = 3  # an exit status
_MEMORY = 2 * 2**30


def open_book(data: bytes) -> Any:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def open_sheet(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def worksheets(book: Any) -> dict[str, bool]:
    """Whether each is hidden. Charts and macros are no worksheets."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == type(sheet.typ).WorkSheet]
    return {sheet.name: sheet.visible != type(sheet.visible).Visible for sheet in sheets}


def read(data: bytes, name: str | None = None) -> Iterator[Any]:
    """That sheet's rows in batches. With no name, each sheet's name, whether it is hidden, and its rows and cells."""
    book = open_book(data)
    if name is None:
        for name, hidden in worksheets(book).items():
            sheet = open_sheet(book, name)
            yield name, (hidden, sheet.height, sheet.height * sheet.width)
    elif (sheet := open_sheet(book, name)).start:
        rows = sheet.iter_rows()
        yield from iter(lambda: list(islice(rows, 2000)), [])


def _tagged(moment: Any) -> list[Any]:
    """A date, time or duration, in a form that JSON can hold and `untagged` undoes."""
    lasting = isinstance(moment, datetime.timedelta)
    return [type(moment).__name__, moment.total_seconds() if lasting else moment.isoformat()]


def untagged(cell: Any) -> Any:
    if not isinstance(cell, list):
        return cell
    kind, value = cell
    return datetime.timedelta(seconds=value) if kind == "timedelta" else getattr(datetime, kind).fromisoformat(value)


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit, and a lower one stays
        import resource

        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    try:
        for item in read(sys.stdin.buffer.read(), json.loads(sys.argv[1])):
            print(json.dumps(item, default=_tagged))
    except Exception as error:
        sys.exit(1 if isinstance(error, MemoryError) or "limit" in str(error) else UNREADABLE)
