"""JSON, and other files whose rows name their own values."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from active_labeller.tables.context import ReadContext, Routine
from active_labeller.tables.decoding import open_text
from active_labeller.tables.limits import check_lines, check_shape
from active_labeller.tables.nested import Nesting
from active_labeller.tables.table import frame_of
from active_labeller.tables.typed import text_of
from active_labeller.wording import listed
from alcore.errors import InputError

MAX_ROW = 50_000_000  # characters
_BETWEEN = re.compile(r"\s*([\[,\]]?)\s*")


def frame_of_rows(rows: Iterable[dict[str, Any]], notes: list[str]) -> pd.DataFrame:
    names: dict[str, Any] = {}
    tables, batch, size = [], [], 0
    for count, row in enumerate(rows, 1):
        names |= row
        check_shape(count, len(names))
        batch.append({name: text_of(value) for name, value in row.items()})
        if (size := size + 50 * len(row) + sum(map(len, batch[-1].values()))) > 2**23:
            tables.append(_table(batch, names))
            batch, size = [], 0
    table = pa.concat_tables([*tables, _table(batch, names)], promote_options="default")
    return frame_of(table.columns, list(names), notes)


def _table(rows: list[dict[str, str]], names: Iterable[str]) -> pa.Table:
    return pa.Table.from_pylist(rows, pa.schema((name, pa.large_string()) for name in names))


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a name is repeated")
    return found


# Numbers stay as written, so that 1.10 and long ids survive.
_AS_WRITTEN = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_unrepeated)


def _row(row: object, text: str) -> dict[str, Any]:
    """The object that `text` was read as, with numbers again in its lists and records."""
    if not isinstance(row, dict) or not row:
        raise ValueError("it has no named values")
    nested = [name for name, value in row.items() if isinstance(value, list | dict)]
    return row | {name: value for name, value in json.loads(text).items() if name in nested} if nested else row


def read_json(data: bytes, context: ReadContext) -> pd.DataFrame:
    """One object a line, an array of objects, or one object that wraps such an array."""
    text, nesting = open_text(data, "utf-8-sig"), Nesting(context)
    rows: Iterable[dict[str, Any]]
    if re.match(rb"(\xef\xbb\xbf)?\s*\[", data):
        rows = _array(text)
    elif re.match(rb"\s*+[^\r\n]*+(\s*+\Z|(?<=[{\[,]))", data):  # the first line is all, or is unfinished
        rows = _wrapped(text, context)
    else:
        rows = _lines(text, context.notes)
    return nesting.flattened(frame_of_rows(nesting.watched(rows), context.notes))


def _lines(text: io.TextIOWrapper, notes: list[str]) -> Iterator[dict[str, Any]]:
    blank = []
    for number, line in enumerate(iter(lambda: text.readline(MAX_ROW + 1), ""), 1):
        if len(line) > MAX_ROW:
            raise InputError(f"Line {number} is over the limit of {MAX_ROW:,} characters. Shorten it.")
        if not line.strip():
            check_lines(number)
            blank.append(number)
            continue
        try:
            yield _row(_AS_WRITTEN.decode(line), line)
        except (ValueError, RecursionError) as error:
            raise _refusal(f"Line {number}", error) from error
    if blank:
        notes.append(Routine(f"Blank lines were left out, at line {listed(blank)}."))


def _array(text: io.TextIOWrapper) -> Iterator[dict[str, Any]]:
    """Parses an item at a time, and never sees more than the longest that is allowed."""
    window, at, number = text.read(MAX_ROW), 0, 1
    while True:
        try:
            if not (gap := _BETWEEN.match(window, at)) or gap[1] not in ("[" if number == 1 else ",", "]"):
                raise ValueError("a comma or the closing bracket is missing")
            if gap[1] == "]" and (window[gap.end() :] or text.read(MAX_ROW).strip()):
                raise ValueError("it follows the closing bracket")
            if gap[1] == "]":
                return
            row, end = _AS_WRITTEN.raw_decode(window, gap.end())
            yield _row(row, window[gap.end() : end])
            at, number = end, number + 1
        except (ValueError, RecursionError) as error:
            if not at and len(window) == MAX_ROW and isinstance(error, json.JSONDecodeError):
                raise _refusal(
                    f"Item {number}", f"it is broken, or over the limit of {MAX_ROW:,} characters"
                ) from error
            if "follows" in str(error) or not (more := text.read(at)):
                raise _refusal(f"Item {number}", error) from error
            window, at = window[at:] + more, 0


def _wrapped(text: io.TextIOWrapper, context: ReadContext) -> list[dict[str, Any]]:
    if len(whole := text.read(MAX_ROW + 1)) > MAX_ROW:
        raise InputError(f"The JSON object is over the limit of {MAX_ROW:,} characters. Save only its list of rows.")
    check_lines(whole.count("\n"))
    try:
        written, numeric = _AS_WRITTEN.decode(whole), json.loads(whole)
        # Beside a text, a list is that row's annotations.
        lists = {} if isinstance(written.get("text"), str) else dict(_lists(written))
        if not lists:
            if 2 * sum(isinstance(value, list | dict) for value in written.values()) > len(written):
                doubt = "The file is one JSON object, so it became one row. For several rows, save a list of objects."
                context.doubts[doubt] = ""
            return [_row(written, whole)]
    except (ValueError, RecursionError) as error:
        raise _refusal(f"Line {getattr(error, 'lineno', 1)}", error) from error
    name = max(lists, key=lambda name: len(lists[name]))
    context.notes.append(f'The rows were read from the list "{name}". The rest of the JSON object was left out.')
    if len(lists) > 1:
        doubt = f'The file has several lists ({listed(list(lists), 5)}), and only "{name}" was read. '
        doubt += "To read another, save it as its own file."
        context.doubts[doubt] = ""
    return [
        row | {key: value for key, value in twin.items() if isinstance(value, list | dict)}
        for row, twin in zip(lists[name], dict(_lists(numeric))[name], strict=True)
    ]


def _lists(record: dict[str, Any], path: str = "") -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{path}{name}.")
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield path + name, value


def _refusal(where: str, cause: object) -> InputError:
    return InputError(
        f'{where} is not a JSON object ({getattr(cause, "msg", cause)}). Write each row like {{"text": "hello"}}.'
    )
