"""Cells that hold a list of classes, as programs save one and as people type one."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from active_labeller.labels.keys import class_key, natural_order

_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ITEM = re.compile(rf"{_STRING}|-?\d+(?:\.\d*)?")
# What NumPy, R, Python's sets and Label Studio put around a list or its items.
_WRAPPED = re.compile(
    r"""array\((\[.*\])(?:,\s*dtype=.*)?\)|c(\(.*\))|\{\s*["']choices["']\s*:\s*(\[.*\])\s*\}""", re.S
)
_SCALAR = re.compile(rf"np\.\w+\(({_ITEM.pattern})\)")
# Other marks at a name's edge are part of it: A+, C#, -1 and >50K.
_BEFORE, _AFTER = (re.compile(rf"""[\s\[\](){{}}'"“”‘’,;|，；、{more}]*""") for more in ("#", ".。"))
_SEPARATORS = set(",;|/，；、")
_PADDING = re.compile(r"""[\s\[\](){}'"“”‘’]""")


def names_listed(cell: str) -> list[str] | None:
    """The names in a list whose syntax leaves no doubt.

    >>> [names_listed(cell) for cell in ("['b' 'a']", '{"choices": ["a"]}', 'c("a", "b")', "[1 2]", "(0, 5)")]
    [['a', 'b'], ['a'], ['a', 'b'], ['1', '2'], None]
    """
    if len(cell := cell.strip()) > 2000 or not cell.endswith(("]", ")", "}")):
        return None
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = "".join(wrapped.groups(""))
    if cell[0] + cell[-1] != "[]" and not re.match(r"""[({]\s*['"]""", cell):
        return None
    inside = _SCALAR.sub(r"\1", cell[1:-1])
    # NumPy writes no commas, and Python would join two strings that have none between them.
    if re.fullmatch(r"[\s,]*", _ITEM.sub("", inside)) and not re.search(r"\d-", re.sub(_STRING, "", inside)):
        inside = ",".join(_ITEM.findall(inside))
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return _ordered(str(name).strip() for name in parse(f"[{inside}]") if name is not None)
    return None


class KnownClasses:
    """Finds the classes that the user named in a cell that holds nothing else but punctuation.

    >>> known = KnownClasses(["delay", "Staff", "1", "5"])
    >>> [known.within(cell) for cell in ("staff#delay", "[delay]", "delay+", "no delay", "1.5")]
    [['delay', 'Staff'], ['delay'], None, None, None]
    """

    def __init__(self, classes: Iterable[str]) -> None:
        self._names = {class_key(name): name for name in classes}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")

    def __contains__(self, cell: str) -> bool:
        return class_key(cell) in self._names

    def within(self, cell: str) -> list[str] | None:
        pieces = self._pattern.split(key := class_key(cell))
        if len(pieces) == 1 or not (_BEFORE.fullmatch(pieces[0]) and _AFTER.fullmatch(pieces[-1])):
            return None
        # A number, a range or a time is one name, whatever its digits are.
        if len(pieces) > 3 and re.fullmatch(r"[\W\d]*\d[-–./:]\d[\W\d]*", key):
            return None
        only_classes = all(map(_only_parts, pieces[2:-1:2]))
        return _ordered(self._names[name] for name in pieces[1::2]) if only_classes else None

    def alone(self, cell: str) -> str | None:
        """The class, if the cell names just one, and only once."""
        names = self.within(cell)
        return names[0] if names and len(self._pattern.findall(class_key(cell))) == 1 else None


def _ordered(names: Iterable[str]) -> list[str]:
    return sorted(set(names) - {""}, key=natural_order)


def _only_parts(gap: str) -> bool:
    """Whether the text between two names is only a separator. In C++;Java, the ++ is part of a name."""
    marks = set(_PADDING.sub("", gap))
    if marks & _SEPARATORS:
        return marks <= _SEPARATORS
    if re.match(r"[-+#*]+\s|[+#]{2}", gap):
        return False
    return bool(gap) and all(unicodedata.category(mark).startswith(("P", "Z", "Sm", "Sk")) for mark in gap)
