"""The question that a project asks, the reply, and the interface of whatever asks it."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from active_labeller.storage.events import Event

GOAL, SECOND, DISAGREEMENT = "goal", "second", "disagreement"


class Context(NamedTuple):
    """What a question that is held for someone was asked under, since the project may change before the answer."""

    # Who asks: the goal, the disagreements, or the second opinions of a team.
    asker: str
    goal: str
    # The part that holds the row's cells, since an undo can give the row's number to another file.
    file: str


@dataclass(frozen=True)
class Question:
    """A row to label, from `Project.ask`. Pass it back to `Project.answer` or `Project.skip`."""

    # The row's number, counted from 0.
    row: int
    # Detects an outdated question: how many were resolved before it or, for a team member, how many changes they made.
    number: int
    # A check row measures the model, and so comes without the model's guess.
    check: bool = False
    reason: str = field(default="", compare=False)
    probabilities: dict[str, float] = field(default_factory=dict, compare=False)
    # When labels are being checked: the row's label, and the class that is suggested instead.
    label: str | None = field(default=None, compare=False)
    suggestion: str | None = field(default=None, compare=False)
    # The classes that the model would give it.
    likely: list[str] = field(default_factory=list, compare=False)
    # When people disagree about the row: each one's answer, by name.
    opinions: dict[str, str] = field(default_factory=dict, compare=False)
    # The team member for whom it is held. None is the project's owner.
    person: str | None = None
    context: Context | None = field(default=None, compare=False, repr=False)

    def is_same(self, other: "Question | None") -> bool:
        return other is not None and (self.row, self.number) == (other.row, other.number)


class Reply(NamedTuple):
    """An answer as a label, with the classes that it adds. With no label, the question is skipped."""

    label: int | None = None
    new_classes: list[str] | None = None
    source: str = "person"


class Asker(Protocol):
    """A goal, or the disagreements that come before it. It owns its question, and what a reply to that does."""

    @property
    def question(self) -> Question | None: ...

    def event_for(self, question: Question, reply: Reply) -> Event: ...

    def is_resolved(self, row: int, name: str | None) -> bool:
        """Whether its question about this row has had this answer or, with None, has been skipped."""

    def still_asks(self, question: Question) -> bool:
        """Whether a question that it asked at an earlier moment is still open."""
