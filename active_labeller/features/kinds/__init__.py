"""The kinds of column, one file each. A new kind is a new file and its entry here."""

from collections.abc import Mapping

from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.features.kinds.category import CATEGORY
from active_labeller.features.kinds.date import DATE
from active_labeller.features.kinds.ignored import IGNORED
from active_labeller.features.kinds.number import NUMBER
from active_labeller.features.kinds.picture import PICTURE, SUBFOLDER
from active_labeller.features.kinds.text import TEXT
from active_labeller.features.kinds.vector import VECTOR

BY_NAME: dict[str, ColumnKind] = {
    "number": NUMBER,
    "category": CATEGORY,
    "text": TEXT,
    "date": DATE,
    "picture": PICTURE,
    "vector": VECTOR,
    "ignored": IGNORED,
}


def kind_of(column: Column) -> ColumnKind:
    return BY_NAME[column.kind]


def used_columns(columns: Mapping[str, Column]) -> dict[str, Column]:
    """The columns that the model sees."""
    return {name: column for name, column in columns.items() if kind_of(column).part}


def text_columns(columns: Mapping[str, Column]) -> list[str]:
    return [name for name, column in columns.items() if kind_of(column).has_words]


def number_columns(columns: Mapping[str, Column]) -> list[str]:
    return [name for name, column in columns.items() if kind_of(column).numeric]


def picture_columns(columns: Mapping[str, Column]) -> list[str]:
    return [name for name, column in columns.items() if kind_of(column) is PICTURE]


def shown_columns(columns: Mapping[str, Column]) -> dict[str, Column]:
    """The columns that are worth showing to a person."""
    return {
        name: column
        for name, column in columns.items()
        if kind_of(column).display is not Display.HIDDEN and column != SUBFOLDER
    }
