"""How people write classes: spellings of the same one, lists of them, and ways to say that there is none."""

import ast
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress

import pandas as pd

MAX_CLASSES = 200
# Each of these can also be a true class, so it is a question for the user.
_PLACEHOLDER = re.compile(
    r"[-–—?.]+|#?n\.?/?a\.?|<na>|nan|null|none|nil|missing|unknown|\\n|-1|-9+|9{2,}|unlabell?ed|to ?do|tbd"
)


def class_key(name: str) -> str:
    """Equal for names that differ only in case, spaces or how their accents are stored."""
    key = " ".join(unicodedata.normalize("NFD", name).casefold().split())
    # pandas writes 1 as 1.0 in a column that has blanks.
    return re.sub(r"^(-?\d+)\.0$", r"\1", key)


def natural_order(name: str) -> list[str | tuple[int, str]]:
    """A key for sorting, so that the classes 1 to 5 get the keys 1 to 5.

    >>> sorted(["b", "10", "A", "9"], key=natural_order)
    ['9', '10', 'A', 'b']
    """
    parts = re.split(r"(\d+)", class_key(name))
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)]


def merge_spellings(values: pd.Series) -> dict[str, str]:
    """Each non-blank spelling, in order of first appearance, to the commonest of its group.

    >>> merge_spellings(pd.Series(["spam ", "NA", "Spam", "", "Spam"]))
    {'spam ': 'Spam', 'NA': 'NA', 'Spam': 'Spam'}
    """
    counts = {name: count for name, count in values.value_counts(sort=False).items() if name.strip()}
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in counts.items():
        groups[class_key(name)][name.strip()] += count
    return {name: groups[class_key(name)].most_common(1)[0][0] for name in counts}


def split_names(typed: str) -> list[str]:
    """Semicolons or tabs part the names if there are any, else commas. Quotes keep a name whole.

    >>> split_names('billing, refunds; technical'), split_names('"x; y", z,')
    (['billing, refunds', 'technical'], ['x; y', 'z'])
    """
    # A quote is special only around a whole name: 5" screen is one.
    quoted = r"""(?:^|(?<=[;；؛\t,，、،]))\s*["“]([^"”]*)["”]\s*(?=$|[;；؛\t,，、،])"""
    pieces = re.split(quoted, typed)
    marks = "[;；؛\t]" if re.search("[;；؛\t]", "".join(pieces[::2])) else "[,，、،]"
    names = (name for place, piece in enumerate(pieces) for name in ([piece] if place % 2 else re.split(marks, piece)))
    return [name.strip() for name in names if name.strip()]


def label_cells(cells: pd.Series, unlabelled: Iterable[str] = ()) -> pd.Series:
    """A column of labels, with lists opened, and blank wherever it says one of `unlabelled`.

    >>> label_cells(pd.Series(['["a"]', "[]", "['b', 'a']", "", "na"]), ["NA"]).tolist()
    ['a', '', 'a; b', '', '']
    """
    spellings = cells.unique()
    if len(spellings) > 20 * MAX_CLASSES:
        return cells
    blanks = {"", *(class_key(str(name)) for name in unlabelled)}
    lists = {cell: names for cell in spellings if (names := _listed(cell)) is not None}
    # Pairs of numbers alone, such as [0, 5] and [5, 10], are the names of ranges.
    ranges = all(len(names) == 2 and re.fullmatch(r"[-\d.]+", "".join(names)) for names in lists.values())
    opened = {} if ranges else {cell: "; ".join(names) for cell, names in lists.items()}
    meant = {cell: opened.get(cell, cell) for cell in spellings}
    return cells.map({cell: "" if class_key(name) in blanks else name for cell, name in meant.items()}).astype("str")


def placeholders(cells: pd.Series, classes: Iterable[str] = ()) -> dict[str, int]:
    """The likes of NA and -1 among these labels, with their counts, unless the user named them as classes."""
    counts, named = cells.value_counts().head(MAX_CLASSES), set(map(class_key, classes))
    keys = {cell: class_key(cell) for cell in counts.index}
    return {cell: int(counts[cell]) for cell, key in keys.items() if key not in named and _PLACEHOLDER.fullmatch(key)}


def _listed(cell: str) -> list[str] | None:
    """The names in a list, as JSON or pandas writes one."""
    if not re.fullmatch(r"\s*\[.{0,2000}\]\s*", cell, re.DOTALL):
        return None
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            names = {str(name).strip() for name in parse(cell.strip()) if name is not None}
            return sorted(names - {""}, key=natural_order)
    return None
