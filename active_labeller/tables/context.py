"""The arguments that every file format's reader gets, and the notes and warnings that it adds."""

from dataclasses import dataclass, field
from typing import Any, Literal

Auto = Literal["auto"]


class Routine(str):
    """A note that nearly every file gets. The app shows it only on request."""


@dataclass
class ReadContext:
    """The arguments of one call of `read_table`, and what has been noted so far."""

    encoding: str | None
    separator: str | None
    header: int | Auto | None
    first_row: int | None
    footer: int | Auto
    sheet: str | None
    quotes: bool | None
    verbatim: bool
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # each warning, and the argument that can put it right
    options: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
