"""Turns a table and the user's choices into a new project's settings and first event."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from alcore.data.classes import class_key, merge_spellings, natural_order
from alcore.data.columns import KINDS, Column
from alcore.data.leaks import guess_features, refuse_predictions
from alcore.data.limits import MAX_CLASSES
from alcore.data.results import find_results
from alcore.data.table import Table
from alcore.errors import InputError, whole_number
from alcore.material import Settings

MAX_RESERVED = 1000
# With an answer key, one row in this many is held out for the curve.
HELD_OUT = 4
# The model learns from a sample of this many imported labels, so that a refit stays quick.
MAX_IMPORTED = 5000
LABELLED_SOURCES = ("person", "check", "imported", "answer key")


def clean_name(name: Any) -> str:
    name = "" if name is None else str(name).strip()
    if not name:
        raise InputError("A class needs a name. To leave a row unlabelled, skip it.")
    return name


def find_class(name: str, classes: Mapping[int, str]) -> int | None:
    """The class with exactly this name, else one that differs only in case or spaces."""
    exact = (label for label, known in classes.items() if known == name)
    alike = (label for label, known in classes.items() if class_key(known) == class_key(name))
    return next(exact, next(alike, None))


def check_class_count(count: int, where: str = "") -> None:
    if count > MAX_CLASSES:
        raise InputError(f"That makes {count:,} classes{where}, and the limit is {MAX_CLASSES}.")


def plan(
    table: Table,
    classes: Sequence[str],
    label_column: str | None,
    answer_key: str | None,
    columns: Mapping[str, str | Column],
    merge: bool,
    check_every: int,
    embeddings: str | None,
    seed: int,
) -> tuple[Settings, dict[str, Any]]:
    frame, rng = table.frame, np.random.default_rng(whole_number("seed", seed, 0, 2**32 - 1))
    if whole_number("check_every", check_every, 0, 1000) == 1:
        raise InputError("With check_every=1 no label would teach the model. Use 0 for none, or 2 and up.")
    if isinstance(classes, str):
        raise InputError('Give the classes as a list, such as ["yes", "no"].')
    for name in (label_column, answer_key, *columns):
        if name is not None and name not in frame:
            raise InputError(f"The table has no column {name!r}. Its columns: {', '.join(frame.columns[:30])}.")
    refuse_predictions(frame, label_column, answer_key)
    results = find_results(frame) or ()
    hidden = {label_column, answer_key, *results}
    resumed = len(results) > 0 and label_column in (None, *results[:1])
    cells = frame[label_column] if label_column else pd.Series(dtype="str")
    if results:
        # An export's labels always carry over. Where another column was chosen, they fill its blanks.
        cells = frame[results[0]] if resumed else cells.where(cells.str.strip() != "", frame[results[0]])

    names: dict[int, str] = {}
    _register(pd.Series([clean_name(name) for name in classes], dtype="str"), names, merge, None)
    key_labels = _register(frame[answer_key], names, merge, answer_key) if answer_key else {}
    given = cells.map(_register(cells, names, merge, str(cells.name))).dropna().astype(int)
    sources = pd.Series("imported", given.index)
    if results and resumed:
        sources = frame[results[1]][given.index].where(lambda old: old.isin(LABELLED_SOURCES), "imported")

    free = np.ones(len(frame), dtype=bool) if answer_key is None else frame[answer_key].isin(key_labels).to_numpy()
    candidates = np.setdiff1d(np.flatnonzero(free), given.index, assume_unique=True)
    every = HELD_OUT if answer_key else check_every
    fresh = rng.permutation(candidates)[: min(len(candidates) // every, MAX_RESERVED) if every else 0]
    checked = given.index[sources == "check"].tolist()
    settings = Settings(
        file_name=table.name,
        read_options=table.options,
        rows=len(frame),
        columns=_kinds(frame, hidden, columns),
        results=list(results) if resumed else [],
        answer_key=answer_key,
        key_labels=key_labels,
        reserved=checked + fresh.tolist(),
        check_every=0 if answer_key else int(check_every),
        embeddings=embeddings,
        seed=int(seed),
    )
    start = {"new_classes": list(names.values()), "rows": given.index.tolist(), "labels": given.tolist()}
    taught = _spread(given.drop(checked), rng)
    return settings, start | {"sources": sources.tolist(), "checked": checked, "taught": taught}


def _register(cells: pd.Series, names: dict[int, str], merge: bool, column: str | None) -> dict[str, int]:
    """Adds the cells' classes to `names`, and gives each spelling's class id.

    A column's classes are sorted, so that their keys do not depend on which rows happen to be labelled.
    """
    where = f" with {column!r}" if column else ""
    if (distinct := cells.nunique()) > 20 * MAX_CLASSES:
        check_class_count(distinct, where)
    spellings = merge_spellings(cells)
    check_class_count(len(set(spellings.values())), where)
    labels = {}
    for spelling in sorted(spellings, key=natural_order) if column else spellings:
        name = spellings[spelling] if merge else spelling.strip()
        label = find_class(name, names)
        if label is None or (not merge and names[label] != name):
            label = len(names)
            names[label] = name
        labels[spelling] = label
    check_class_count(len(names), where)
    return labels


def _kinds(frame: pd.DataFrame, hidden: set[str | None], chosen: Mapping[str, str | Column]) -> dict[str, Column]:
    shown = [name for name in frame if name not in hidden]
    if not shown:
        raise InputError("Besides its labels, the table has no column to show or to learn from.")
    columns = {} if all(isinstance(chosen.get(name), Column) for name in shown) else guess_features(frame)
    for name in shown:
        kind: Any = chosen.get(name)
        if isinstance(kind, Column):
            columns[name] = kind
        elif kind is not None:
            if kind not in KINDS:
                raise InputError(f"A column cannot be of kind {kind!r}. Choose one of: {', '.join(KINDS)}.")
            columns[name] = replace(columns[name], kind=kind, note="")
    return {name: columns[name] for name in shown}


def _spread(labels: pd.Series, rng: np.random.Generator) -> list[int]:
    """The rows in a random order, cut to the limit, but with some of every class."""
    shuffled = labels.iloc[rng.permutation(len(labels))]
    keep = (np.arange(len(shuffled)) < MAX_IMPORTED) | (shuffled.groupby(shuffled).cumcount() < 5)
    return shuffled.index[keep].tolist()
