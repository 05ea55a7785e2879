"""What every format is given, and where it says what it did."""

from dataclasses import dataclass, field
from typing import Any, Literal

Auto = Literal["auto"]


@dataclass
class ReadContext:
    """The arguments of one call of `read_table`, and its account so far."""

    encoding: str | None
    separator: str | None
    header: int | Auto | None
    first_row: int | None
    footer: int | Auto
    sheet: str | None
    quotes: bool | None
    verbatim: bool
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # each warning, and the argument that mends it
    options: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
