"""How one column is read. Project files hold these, so a new field needs a default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    kind: str  # one of `guessing.KINDS`
    decimal: str = "."
    day_first: bool = False
    note: str = ""
