"""What a project asks the person."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Question:
    row: int
    # How many questions were resolved before it. With the row, this tells whether it still stands.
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
