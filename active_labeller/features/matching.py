"""Another file's columns, found and rewritten as the project's own table has them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from active_labeller.features.cells import cells_of, sample_of
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, used_columns
from active_labeller.features.kinds.base import Foreign
from active_labeller.features.records import align_records
from active_labeller.features.values import is_missing
from active_labeller.labels.classes import class_key
from active_labeller.wording import listed
from alcore.errors import InputError

_SAMPLE_ROWS = 5000


@dataclass
class Matched:
    # The columns that the model uses, under the project's names.
    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def match_table(other: pd.DataFrame, own: pd.DataFrame, columns: Mapping[str, Column]) -> Matched:
    """`own` is the project's table, and `columns` how it was read."""
    used = used_columns(columns)
    other = align_records(other, own, used)
    names = _match_names(list(used), list(other.columns), list(own.columns))
    frame = other[list(names.values())].set_axis(list(names), axis=1)
    matched, sample = Matched(frame), sample_of(frame, _SAMPLE_ROWS)
    if renamed := [f'"{theirs}" as "{ours}"' for ours, theirs in names.items() if ours != theirs]:
        matched.notes.append(f"Columns were matched by their names: {listed(renamed)}.")

    verdicts = {name: kind_of(column).verdict(cells_of(sample[name])) for name, column in used.items()}
    lost = {}
    for name, column in used.items():
        cells = frame[name]
        # A column that could be read either way follows the file's others of its kind, and failing that the project.
        votes = [verdicts[peer] for peer in used if used[peer].kind == column.kind]
        verdict = _majority(votes) if verdicts[name] is None else verdicts[name]
        frame[name], usable, doubt = kind_of(column).match(Foreign(cells, verdict), own[name], column)
        if doubt:
            matched.warnings.append(f'In "{names[name]}", {doubt}')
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


def _majority(votes: list[bool | None]) -> bool | None:
    lead = votes.count(True) - votes.count(False)
    return lead > 0 if lead else None
