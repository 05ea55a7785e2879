"""The record that every label has: where it came from, and how its row was chosen."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Source(StrEnum):
    """The values are those of an export's `label_source`."""

    PERSON = "person"
    IMPORT = "imported"
    ANSWER_KEY = "answer key"
    MODEL = "accepted"


class Selection(Enum):
    # At random from the rows whose class was unknown, and asked without the model's guess.
    CHECK = auto()
    # By a strategy: at random, as the likeliest to be wanted, or by any other rule.
    RANDOM = auto()
    LIKELIEST = auto()
    STRATEGY = auto()
    # By the person: one row, or many at once.
    HAND = auto()
    BULK = auto()
    # It came with the table, so nothing is known of how or in what order it was chosen.
    FILE = auto()


# The times of what came with the table. An export does not say when its labels were given, so they are taken to have
# come after its check rows, which is the cautious order.
IMPORTED_AT, EXPORTED_CHECKS_AT, EXPORTED_AT = -2, -1, 0


class Provenance(NamedTuple):
    source: Source
    selection: Selection
    # The number of the event that labelled the row. A correction changes neither this nor the selection.
    at: int
    # The class that was being looked for then, if any.
    sought: int | None = None
    # Whether the label that the row has now was set in bulk.
    in_bulk: bool = False
    # The team member who gave the label that the row has now. None is the project's owner.
    person: str | None = None

    @classmethod
    def from_file(cls, label_source: str) -> "Provenance":
        if label_source == "check":
            return cls(Source.PERSON, Selection.CHECK, EXPORTED_CHECKS_AT)
        if label_source == "bulk":
            return cls(Source.PERSON, Selection.BULK, EXPORTED_AT, in_bulk=True)
        source = Source(label_source)
        return cls(source, Selection.FILE, IMPORTED_AT if source is Source.IMPORT else EXPORTED_AT)

    @property
    def label_source(self) -> str:
        return "check" if self.source is Source.PERSON and self.selection is Selection.CHECK else str(self.source)

    @property
    def is_guess(self) -> bool:
        return self.source is Source.MODEL


class Check(NamedTuple):
    """The first answer to a check row, which stands whatever becomes of the row's label."""

    # None if it was skipped.
    label: int | None
    at: int
    # The guess of the model's that the row had been given before it was asked, if any.
    accepted: int | None = None
    # If its label has been taken off: the snapshot of the last model that had certainly not learned from it.
    snapshot: bytes = b""
