"""Turns a warning that applies to many columns into one warning that names them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from active_labeller.wording import counted, listed


class ColumnWarning(NamedTuple):
    # Warnings with equal causes are merged.
    cause: Hashable
    column: str
    text: str


def once_for_each_cause(warnings: Iterable[ColumnWarning]) -> list[str]:
    """The first warning of each cause in full, followed by the names of the other columns that have it.

    >>> once_for_each_cause(ColumnWarning("empty", name, f'"{name}" is empty.') for name in "abc")
    ['"a" is empty. The same goes for 2 other columns: "b", "c".']
    """
    by_cause: dict[Hashable, list[ColumnWarning]] = defaultdict(list)
    for warning in warnings:
        by_cause[warning.cause].append(warning)
    merged = []
    for first, *others in by_cause.values():
        names = listed([f'"{other.column}"' for other in others], 5)
        merged.append(
            first.text + f" The same goes for {counted(len(others), 'other column')}: {names}." * bool(others)
        )
    return merged
