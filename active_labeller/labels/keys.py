"""Keys that compare and sort the names of classes."""

import re
import unicodedata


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
