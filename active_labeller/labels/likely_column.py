"""Which of a table's columns most likely holds labels."""

from collections.abc import Mapping, Sequence

import pandas as pd

from active_labeller.labels.classes import MAX_CLASSES, placeholders
from active_labeller.labels.lists import KnownClasses, names_listed

# What the names start with of the columns that the reader makes of Label Studio's choices.
CHOICES = "annotations."
# The column that the reader makes of the subfolders that pictures lie in.
SUBFOLDERS = "folder"
# With several classes a row, a column has more different cells than classes.
_MAX_SPELLINGS = 2 * MAX_CLASSES
# The share of its different cells that must be typed classes, for a column to be offered whatever its name.
_LEAST_FIT = 0.2


def named_as_labels(name: str) -> int:
    """2 if the name says so, 1 if it may, and 0 if not."""
    name = name.strip().lower()
    return 2 if name in ("label", "labels", "class") or name.startswith(CHOICES) else int(name == "category")


def possible_labels(frame: pd.DataFrame) -> dict[str, list[str]]:
    """The different cells of each column that is named as labels, or has few enough to hold classes."""
    few = [name for name in frame if named_as_labels(name) or frame[name].head(5000).nunique() <= _MAX_SPELLINGS]
    found = {name: frame[name].unique()[: _MAX_SPELLINGS + 1].tolist() for name in few}
    return {name: cells for name, cells in found.items() if named_as_labels(name) or len(cells) <= _MAX_SPELLINGS}


def likely_labels(possible: Mapping[str, list[str]], typed: Sequence[str]) -> str | None:
    """The one of `possible_labels` that best fits the typed classes or, if none does, is best named.

    >>> possible = {"Category": ["Web", "App"], "label": ["", "Late"], "Ann": ["", "red"]}
    >>> likely_labels(possible, []), likely_labels(possible, ["red", "blue"])
    ('label', 'Ann')
    """
    known, ranks = KnownClasses(typed), {}
    for name, cells in possible.items():
        named = named_as_labels(name)
        offered = named or name == SUBFOLDERS
        if not (offered or typed):
            continue
        nothing = placeholders(pd.Series(cells, dtype="str"), typed)
        filled = [cell for cell in cells if cell.strip() and cell not in nothing]
        fitting = sum(any(one in known for one in names_listed(cell) or known.within(cell) or ()) for cell in filled)
        fit = fitting / max(len(filled), 1)
        if offered or fit >= _LEAST_FIT:
            # Among columns that fit, the name decides, since a model's predictions fit as well as labels do.
            ranks[name] = fit >= 0.5, fit > 0, bool(filled), named == 2, fit, len(filled) < len(cells), fitting
    return max(ranks, key=ranks.__getitem__, default=None)
