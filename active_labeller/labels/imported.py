"""From the columns of labels that a table brings to classes and labels."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from active_labeller.labels.answers import find_class
from active_labeller.labels.classes import MAX_CLASSES, class_key, label_cells, merge_spellings
from active_labeller.labels.export_columns import LABELLED_SOURCES, ExportColumns
from active_labeller.labels.final_edits import final_edits
from active_labeller.labels.keys import natural_order
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.labels.multilabel import code_cells, single_names, single_parts
from active_labeller.wording import counted, listed
from alcore.errors import InputError

EMPTY_LIST = "[]"
# This many classes that were not typed suggest the wrong column, or lists that were misread.
MANY_UNTYPED = 3


def check_class_count(count: int, where: str = "") -> None:
    if count > MAX_CLASSES:
        raise InputError(f"That makes {count:,} classes{where}, and the limit is {MAX_CLASSES}. Use fewer classes.")


def names_of(columns: str | Sequence[str] | None) -> list[str]:
    return [] if columns is None else list(columns) if isinstance(columns, list | tuple) else [columns]  # type: ignore[list-item]


def column_or_list(given: Any, label_type: NamedLabelType) -> Any:
    if not isinstance(given, list | tuple | pd.Index):
        return given
    if not label_type.several:
        raise InputError("One 0/1 column for each class needs several=True. Otherwise name one column.")
    return list(given) or None


def answers_in(
    frame: pd.DataFrame,
    column: Any,
    unlabelled: Sequence[str],
    typed: Sequence[str],
    label_type: NamedLabelType,
    results: ExportColumns | None,
    in_final: bool = False,
) -> pd.Series:
    """A column's labels as class names. In an export's own column, even a label such as NA is a real class."""
    if results and column == results.label:
        answered = frame[results.source].isin(LABELLED_SOURCES) & (frame[column] == "")
        labels = frame[column].mask(answered, label_type.blank)
        edits = final_edits(frame, results, label_type.several, in_final)
        if (edits.cells == "").all():
            return labels
        known = [*typed, *classes_named(labels.drop_duplicates(), column, label_type)]
        edited = answers_in(edits.cells.to_frame(column), column, (), list(filter(None, known)), label_type, None)
        return edited.where(edited != "", labels)
    if label_type.several:
        return code_cells(frame, column, unlabelled, typed)
    return label_cells(frame[column], unlabelled, typed)


def untyped_classes(cells: pd.Series, column: Any, typed: Sequence[str], label_type: NamedLabelType) -> str:
    """A warning if the labels that were read from the column bring many classes besides the typed ones."""
    if not typed or not isinstance(column, str):
        return ""
    named, found = set(map(class_key, typed)), classes_named(cells.drop_duplicates(), column, label_type)
    new = {class_key(name): f"“{name.strip()[:40]}”" for name in found if class_key(name) not in {"", *named}}
    if len(new) < MANY_UNTYPED:
        return ""
    return (
        f"The column “{column}” brings {counted(len(new), 'class')} that you did not name: "
        f"{listed(list(new.values()), 5)}. Check that it is the right column, and that these are classes."
    )


def empty_lists(frame: pd.DataFrame, column: Any, label_type: NamedLabelType) -> pd.Series:
    """Where a row can have several classes, the cells that may mean either "none of these" or "not labelled yet"."""
    if not label_type.several or not isinstance(column, str):
        return pd.Series(False, frame.index)
    return frame[column].str.strip() == EMPTY_LIST


def classes_named(cells: pd.Series, column: Any, label_type: NamedLabelType) -> pd.Series:
    """Every mention of a class. A 0/1 column is a class even if no row has it."""
    if not label_type.several:
        return cells
    flags = pd.Series([name.strip() for name in column] if isinstance(column, list) else [], dtype="str")
    return pd.concat([flags, single_names(cells)])


def labels_of(
    cells: pd.Series, column: Any, names: dict[int, str], merge: bool, label_type: NamedLabelType
) -> dict[str, int]:
    """Adds the cells' classes to `names`, and gives each spelling's label."""
    # The order of 0/1 columns is the user's own.
    ids = register(classes_named(cells, column, label_type), names, merge, column if isinstance(column, str) else None)
    label_type.check_classes(names.values(), len(names), f" with {column!r}" if column else "")
    if not label_type.several:
        return ids
    return {
        cell: label_type.label([ids[name] for name in single_parts(cell)]) for cell in cells.unique() if cell.strip()
    }


def class_names(typed: Sequence[str], columns: Sequence[pd.Series], merge: bool) -> list[str]:
    """The classes that a new project would have, in the order of their keys."""
    names: dict[int, str] = {}
    register(pd.Series(typed, dtype="str"), names, merge, None)
    for cells in columns:
        register(cells, names, merge, str(cells.name))
    return list(names.values())


def register(cells: pd.Series, names: dict[int, str], merge: bool, column: str | None) -> dict[str, int]:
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
