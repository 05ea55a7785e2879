"""Spellings that mean the same class."""

import re
import unicodedata
from collections import Counter, defaultdict

import pandas as pd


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
