"""Matches another file's columns to the project's, and rewrites their cells in the project's format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from active_labeller.features.cells import cells_of, sample_of
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, picture_columns, used_columns
from active_labeller.features.kinds.base import Foreign
from active_labeller.features.kinds.picture import FILE
from active_labeller.features.records import align_records
from active_labeller.features.shared_causes import ColumnWarning, once_for_each_cause
from active_labeller.features.values import is_missing
from active_labeller.labels.classes import class_key
from active_labeller.wording import counted, listed
from alcore.errors import InputError

_SAMPLE_ROWS = 5000


@dataclass
class Matched:
    # The columns that the model uses, under the project's names.
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # By the project's name for a column, the other file's, and which of its cells the project can use.
    names: dict[str, str] = field(default_factory=dict)
    usable: dict[str, np.ndarray] = field(default_factory=dict)


def match_table(
    other: pd.DataFrame, own: pd.DataFrame, columns: Mapping[str, Column], learning: bool = False
) -> Matched:
    """`own` is the project's table, and `columns` how it was read. A project that is `learning` takes new values."""
    used = used_columns(columns)
    other = align_records(other, own, used)
    names = _match_names(used, list(other.columns), list(own.columns))
    frame = other[list(names.values())].set_axis(list(names), axis=1)
    matched, sample = Matched(frame, names=names), sample_of(frame, _SAMPLE_ROWS)
    if renamed := [f'"{theirs}" as "{ours}"' for ours, theirs in names.items() if ours != theirs]:
        matched.notes.append(
            f"Some column names differ slightly from the project's. The app read {listed(renamed, 5)}."
        )

    verdicts = {name: kind_of(column).verdict(cells_of(sample[name])) for name, column in used.items()}
    lost, doubts = {}, []
    for name, column in used.items():
        cells = frame[name]
        # A column that could be read either way follows the file's others of its kind, and failing that the project.
        votes = [verdicts[peer] for peer in used if used[peer].kind == column.kind]
        verdict = _majority(votes) if verdicts[name] is None else verdicts[name]
        frame[name], usable, doubt = kind_of(column).match(Foreign(cells, verdict), own[name], column)
        if doubt:
            doubts.append(ColumnWarning(column.kind, names[name], f'In the column "{names[name]}", {doubt}'))
        matched.usable[name] = usable
        if usable.all() and kind_of(column).parse:
            continue  # Every cell is a value, so none is missing.
        missing, usable = is_missing(cells_of(cells)), usable | (learning and kind_of(column).novelty is not None)
        if (unusable := ~usable & ~missing).any():
            lost[name] = int(unusable.sum()), cells.iloc[int(unusable.argmax())]
        elif missing.all() and not is_missing(cells_of(own[name].head(_SAMPLE_ROWS))).any():
            text = f'The column "{names[name]}" is empty in this file, so the model cannot use it for these rows.'
            doubts.append(ColumnWarning("empty", names[name], text))
    matched.warnings += once_for_each_cause(doubts)
    if lost:
        where = [f'{count:,} in "{names[name]}", such as "{cell[:40]}"' for name, (count, cell) in lost.items()]
        matched.warnings.append(
            f"{sum(count for count, _ in lost.values()):,} of the cells could not be used, and count as missing: "
            f"{'; '.join(where[:8])}{'; and more' * (len(where) > 8)}. They do not match the project's numbers"
            f"{' or dates' if learning else ', dates or categories'}. If they matter, correct them in the file."
        )
    return matched


def match_rows(other: pd.DataFrame, own: pd.DataFrame, columns: Mapping[str, Column]) -> Matched:
    """For rows that are to join the project's: all the columns that both have, rewritten only where they must be."""
    matched, rewritten = match_table(other, own, columns, learning=True), []
    for name, theirs in matched.names.items():
        if matched.frame[name].equals(cells := other[theirs]):
            continue
        if (parse := kind_of(columns[name]).parse) is not None:
            meant = parse(matched.frame[name], columns[name])
            _check_fit(theirs, cells, matched.usable[name], pd.notna(parse(cells, columns[name])), columns[name])
            # Later spellings are closer to what the person wrote, and win wherever they give the intended value.
            for spelling in (_plainly(meant, columns[name]), cells.str.translate(str.maketrans(".,", ",.")), cells):
                matched.frame[name] = spelling.where(parse(spelling, columns[name]) == meant, matched.frame[name])
            matched.frame[name] = matched.frame[name].where(matched.usable[name], cells)
        if (changed := matched.frame[name] != other[theirs]).any():
            was, now = (cells[changed].iloc[0] for cells in (other[theirs], matched.frame[name]))
            count = counted(int(changed.sum()), "cell")
            text = f'In "{theirs}", {count} will be rewritten in the project\'s format, such as "{was}" as "{now}".'
            rewritten.append(ColumnWarning("rewritten", theirs, text))
    matched.notes += once_for_each_cause(rewritten)
    spare = [name for name in other if name not in matched.names.values()]
    rest = find_columns([name for name in own if name not in matched.names], spare, list(own.columns))
    matched.frame = matched.frame.assign(**{name: other[theirs] for name, theirs in rest.items()})
    matched.names |= rest
    return matched


def _plainly(values: np.ndarray, column: Column) -> pd.Series:
    if np.issubdtype(values.dtype, np.datetime64):
        return pd.Series(np.datetime_as_string(values), dtype="str").str.removesuffix("T00:00:00").str.replace("T", " ")
    return pd.Series(pa.array(values).cast(pa.large_string()), dtype="str").str.replace(".", column.decimal)


def _check_fit(name: str, cells: pd.Series, usable: np.ndarray, readable: np.ndarray, column: Column) -> None:
    filled = ~is_missing(cells_of(cells))
    if (misread := ~usable & readable).any():
        raise InputError(
            f'In the column "{name}", "{cells[misread].iloc[0][:40]}" is not written as the project\'s cells are, '
            "and would be misread. Its unit may differ. Convert such cells in the file. No row was added."
        )
    if (odd := ~usable & filled).sum() > max(filled.sum() / 2, 1):
        raise InputError(
            f'In the project, the column "{name}" holds a {column.kind}, but in this file it holds cells such as '
            f'"{cells[odd].iloc[0][:40]}". Check that it is the right file and column. No row was added.'
        )


def find_columns(wanted: list[str], offered: list[str], own: list[str]) -> dict[str, str]:
    """For each wanted column, the offered one with its name, ignoring capitals, spaces and punctuation if need be."""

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
    return names


def _match_names(wanted: Mapping[str, Column], offered: list[str], own: list[str]) -> dict[str, str]:
    names = find_columns(list(wanted), offered, own)
    # The reader names the column of a folder's pictures, so the person could not rename it.
    if len(pictures := picture_columns(wanted)) == 1 and FILE in {*offered} - {*own, *names.values()}:
        names.setdefault(pictures[0], FILE)
    if missing := [f'"{name}"' for name in wanted if name not in names]:
        raise InputError(f"The table lacks columns that the model uses: {listed(missing)}. Add or rename them.")
    return names


def _majority(votes: list[bool | None]) -> bool | None:
    lead = votes.count(True) - votes.count(False)
    return lead > 0 if lead else None
