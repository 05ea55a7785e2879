"""Another file's columns, found and rewritten as the project's own table has them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from alcore.errors import InputError
from alcore.features.cells import cells_of, listed, sample_of
from alcore.features.classes import class_key
from alcore.features.columns import Column, parse_dates, parse_numbers
from alcore.features.values import MEASURE, is_missing, to_dates, to_numbers

_SAMPLE_ROWS = 5000


@dataclass
class Matched:
    # The columns that the model uses, under the project's names.
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def match_table(other: pd.DataFrame, typed: bool, own: pd.DataFrame, columns: Mapping[str, Column]) -> Matched:
    """`typed` is as for `Table`. `own` is the project's table, and `columns` how it was read."""
    used = {name: column for name, column in columns.items() if column.kind != "ignored"}
    names = _match_names(list(used), list(other.columns), list(own.columns))
    frame = other[list(names.values())].set_axis(list(names), axis=1)
    matched, sample = Matched(frame), sample_of(frame, _SAMPLE_ROWS)
    if renamed := [f'"{theirs}" as "{ours}"' for ours, theirs in names.items() if ours != theirs]:
        matched.notes.append(f"Columns were matched by their names: {listed(renamed)}.")

    # A column that could be read either way follows the file's other columns, and failing that the project.
    numbers = [name for name in used if used[name].kind == "number"]
    commas = {name: _clearly(*(to_numbers(cells_of(sample[name]), mark) for mark in ",.")) for name in numbers}
    dates = [name for name in used if used[name].kind == "date"]
    days = {name: _clearly(*(to_dates(cells_of(sample[name]), first) for first in (True, False))) for name in dates}
    lost = {}
    for name, column in used.items():
        cells = frame[name]
        if column.kind == "number":
            comma = _settled(name, commas, column.decimal == "," and not typed)
            frame[name], usable = _numbers(cells, own[name], column, Column("number", "," if comma else "."))
        elif column.kind == "date":
            moments = parse_dates(cells, Column("date", day_first=_settled(name, days, column.day_first)))
            frame[name], usable = pd.array(np.datetime_as_string(moments), "str"), ~np.isnat(moments)
        elif column.kind == "category":
            frame[name], usable = _categories(cells, own[name])
        else:
            usable = np.ones(len(cells), dtype=bool)
        missing = is_missing(cells_of(cells))
        if (unusable := ~usable & ~missing).any():
            lost[name] = int(unusable.sum()), cells.iloc[int(unusable.argmax())]
        elif missing.all() and not is_missing(cells_of(own[name].head(_SAMPLE_ROWS))).any():
            matched.warnings.append(f'The column "{names[name]}" is empty, so the model had to do without it.')
    if lost:
        where = [f'{count:,} in "{names[name]}", such as "{cell[:40]}"' for name, (count, cell) in lost.items()]
        matched.warnings.append(
            f"{sum(count for count, _ in lost.values()):,} of the cells could not be used, and count as missing: "
            f"{'; '.join(where[:8])}{'; and more' * (len(where) > 8)}. They are not a number or date like the "
            "project's, or not one of its categories."
        )
    return matched


def _match_names(wanted: list[str], offered: list[str], own: list[str]) -> dict[str, str]:
    """The same name, else the only one that differs just in case, spaces or underscores and the like."""

    def loosely(name: str) -> str:
        return re.sub(r"[\s_.:()\[\]-]", "", class_key(name))

    spare, names = [name for name in offered if name not in own], {}
    for name in wanted:
        alike = [name] if name in offered else [other for other in spare if loosely(other) == loosely(name)]
        if len(alike) > 1:
            raise InputError(f'The columns "{alike[0]}" and "{alike[1]}" could both be "{name}". Rename one.')
        if alike:
            names[name] = alike[0]
            spare = [other for other in spare if other != alike[0]]
    if missing := [f'"{name}"' for name in wanted if name not in names]:
        raise InputError(f"The table lacks columns that the model uses: {listed(missing)}. Add or rename them.")
    return names


def _clearly(one: np.ndarray, other: np.ndarray) -> bool | None:
    """Whether the first reading makes sense of more cells, or None if they are level."""
    lead = int(pd.notna(one).sum() - pd.notna(other).sum())
    return lead > 0 if lead else None


def _settled(name: str, verdicts: Mapping[str, bool | None], otherwise: bool) -> bool:
    votes = list(verdicts.values())
    lead = votes.count(True) - votes.count(False)
    return bool(verdicts[name]) if verdicts[name] is not None else lead > 0 if lead else otherwise


def _numbers(cells: pd.Series, own: pd.Series, ours: Column, theirs: Column) -> tuple[pd.Series, np.ndarray]:
    values = parse_numbers(cells, theirs)
    units, known = _units(cells), set(_units(own.head(_SAMPLE_ROWS))) - {""}
    if known:
        values[~units.isin({"", *known}).to_numpy()] = np.nan  # 300 g is not 300 kg
    # With an exponent, no number can be taken for one with its thousands marked.
    written = np.char.replace(np.char.mod("%.17e", values), ".", ours.decimal)
    return pd.Series(written, cells.index, "str"), np.isfinite(values)


def _units(cells: pd.Series) -> pd.Series:
    found = pc.extract_regex(pc.utf8_trim_whitespace(cells_of(cells)), MEASURE)
    return pd.Series(pc.struct_field(found, "unit").fill_null(""), dtype="str")


def _categories(cells: pd.Series, own: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """A spreadsheet turns the code 00292 into 292, and 1,5 into 1.5."""

    def as_number(cell: str) -> object:
        return float(cell.replace(",", ".")) if re.fullmatch(r"\s*-?\d{1,15}([.,]\d+)?\s*", cell) else class_key(cell)

    known = own.value_counts().index[::-1]
    exact, alike = set(known), {as_number(cell): cell for cell in known}
    meant = cells.map({cell: cell if cell in exact else alike.get(as_number(cell), cell) for cell in cells.unique()})
    return meant.astype("str"), meant.isin(exact).to_numpy()
