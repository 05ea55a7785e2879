"""A record is one column of JSON in some tables, and a column for each field, such as `data.text`, in others."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import pandas as pd

Kind = TypeVar("Kind")
_SAMPLE_ROWS = 5000
# A saved classifier keeps this in place of each text, so that it holds none of the user's texts.
_FILLED = "x"


def align_records(other: pd.DataFrame, own: pd.DataFrame, wanted: Iterable[str]) -> pd.DataFrame:
    """`other`, with those of `own`'s wanted columns added that it holds in the other form."""
    missing, added = [name for name in wanted if name not in other], dict[str, list[str]]()
    for parent in other:
        if children := _children(parent, missing):
            rows = [_fields(cell, parent) for cell in other[parent]]
            held = [name for name in children if any(name in row for row in rows)]
            added |= {name: [row.get(name, "") for row in rows] for name in held}
    for name in missing:
        children = _children(name, [one for one in other if one not in own])
        if children and (records := _records(other[children], own[name], name)):
            added[name] = records
    return pd.concat([other, pd.DataFrame(added, other.index, dtype="str")], axis=1) if added else other


def kinds_by_field(kinds: Mapping[str, Kind], frame: pd.DataFrame) -> dict[str, Kind]:
    """The kind that is given for a record goes to each of its fields that has none of its own.

    >>> kinds_by_field({"a.n": "number", "a": "text"}, pd.DataFrame(columns=["a.n", "a.t"]))
    {'a.n': 'number', 'a.t': 'text'}
    """
    spread: dict[str, Kind] = {}
    for name in sorted(kinds, key=lambda name: len(str(name))):
        children = [] if name in frame else _children(name, frame.columns)
        spread |= dict.fromkeys(children or [name], kinds[name])
    return spread


def _children(parent: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith(f"{parent}.")]


def _fields(cell: str, name: str) -> dict[str, str]:
    """As the reader of JSON files gives them. There are none if the cell is not a record."""
    with suppress(ValueError, RecursionError):
        if cell.startswith("{"):
            return dict(_leaves(json.loads(cell), name))
    return {}


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, f"{path}.{name}")
    elif value is None or value != value:  # NaN is a blank cell
        yield path, ""
    else:
        yield path, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).removesuffix(".0")


def _records(fields: pd.DataFrame, own: pd.Series, name: str) -> list[str] | None:
    """The fields as JSON records, spelt as in `own` so that categories match. None if `own` holds no records."""
    cells = own[own != ""].unique()[:_SAMPLE_ROWS].tolist()
    spelt = {_filled(found.items()): cell for cell in cells if (found := _fields(cell, name))}
    if not spelt and cells != [_FILLED]:
        return None
    rows = (_filled(zip(fields.columns, row, strict=True)) for row in fields.to_numpy().tolist())
    places = {field: place for place, field in enumerate(fields.columns)}
    return [spelt.get(row) or _record(sorted(row, key=lambda pair: places[pair[0]]), name) for row in rows]


def _filled(fields: Iterable[tuple[str, str]]) -> frozenset[tuple[str, str]]:
    return frozenset((path, cell) for path, cell in fields if cell)


def _record(fields: list[tuple[str, str]], name: str) -> str:
    record: dict[str, Any] = {}
    for path, cell in fields:
        inner, steps = record, path.removeprefix(f"{name}.").split(".")
        while len(steps) > 1 and isinstance(inner.setdefault(steps[0], {}), dict):
            inner = inner[steps.pop(0)]
        inner[".".join(steps)] = _value(cell)
    return json.dumps(record, ensure_ascii=False) if record else ""


def _value(cell: str) -> Any:
    """A number, a flag or a list if JSON writes one just so, and otherwise text."""
    with suppress(ValueError, RecursionError):
        if not isinstance(value := json.loads(cell), str) and json.dumps(value, ensure_ascii=False) == cell:
            return value
    return cell
