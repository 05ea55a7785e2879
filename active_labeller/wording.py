"""Helpers that word numbers, lists and names the same way everywhere."""

import math
from collections.abc import Container, Sequence
from itertools import chain, count

import numpy as np

from alcore.estimation.accuracy import Accuracy


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "class")
    ('1 row', '1,200 classes')
    """
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def were(count: int, noun: str = "") -> str:
    return f"{counted(count, noun) if noun else f'{count:,}'} {'was' if count == 1 else 'were'}"


def encodable(text: str) -> str:
    """Escapes lone surrogates (half of an emoji), which JSON and browsers allow but UTF-8 cannot encode."""
    return text.encode(errors="backslashreplace").decode()


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3`... that is not taken."""
    return next(free for free in chain([name], (f"{name}_{n}" for n in count(2))) if free not in taken)


def listed(items: Sequence[object] | np.ndarray, most: int = 20) -> str:
    """For a note: the first few, and how many more there are."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def percent(share: float) -> str:
    """A share as a percentage. One just under 1 gets a decimal place, so that it never shows as 100%."""
    return f"{math.floor(1000 * share) / 10:g}%" if 0.99 < share < 1 else f"{share:.0%}"


def range_in_words(found: Accuracy) -> str:
    """The interval as "85 to 93%", rounded outwards."""
    return f"{math.floor(round(100 * found.low, 6))} to {math.ceil(round(100 * found.high, 6))}%"


def share_in_words(found: Accuracy) -> str:
    """The interval is rounded outwards, and nothing is rounded up to 100%.

    >>> share_in_words(Accuracy(0.998, 0.906, 0.9991, 50))
    '99% (95% interval 90 to 100%)'
    """
    return f"{found.value if found.value == 1 else min(found.value, 0.99):.0%} (95% interval {range_in_words(found)})"
