"""The kinds of column, one file each. A new kind is a new file and its entry here."""

from alcore.features.kinds.base import ColumnKind
from alcore.features.kinds.category import CATEGORY
from alcore.features.kinds.date import DATE
from alcore.features.kinds.ignored import IGNORED
from alcore.features.kinds.number import NUMBER
from alcore.features.kinds.text import TEXT

BY_NAME: dict[str, ColumnKind] = {
    "number": NUMBER,
    "category": CATEGORY,
    "text": TEXT,
    "date": DATE,
    "ignored": IGNORED,
}
