"""The kinds of column, one file each. A new kind is a new file and its entry here."""

from active_labeller.features.kinds.base import ColumnKind
from active_labeller.features.kinds.category import CATEGORY
from active_labeller.features.kinds.date import DATE
from active_labeller.features.kinds.ignored import IGNORED
from active_labeller.features.kinds.number import NUMBER
from active_labeller.features.kinds.text import TEXT

BY_NAME: dict[str, ColumnKind] = {
    "number": NUMBER,
    "category": CATEGORY,
    "text": TEXT,
    "date": DATE,
    "ignored": IGNORED,
}
