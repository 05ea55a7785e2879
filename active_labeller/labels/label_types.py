"""One class a row or several: how such a label is named, read from an answer and limited."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from active_labeller.labels.classes import MAX_CLASSES, class_key
from active_labeller.labels.multilabel import NOTHING
from alcore.errors import InputError
from alcore.label_types import LabelType, MultiLabel

# A label is a 64-bit integer with a bit for each class.
MAX_BITS = 60


class NamedLabelType(LabelType):
    """One class a row."""

    # What a label is called, what it means to get one right, and the name that an export leaves blank.
    noun, right, blank = "class", "right", ""

    def name(self, label: int, names: Sequence[str]) -> str:
        return names[label]

    def answer(self, label: int, names: Sequence[str]) -> Any:
        """The label as the Python interface returns it."""
        return names[label]

    def names_in(self, answer: Any) -> list[Any]:
        if isinstance(answer, list | set):
            raise InputError("In this project a row has one class. For several, create it with several=True.")
        return [answer]

    def check_classes(self, names: Collection[str], ever: int, where: str = "") -> None:
        """Raises InputError if there are too many classes. `ever` also counts those that have been merged away."""
        if len(names) > MAX_CLASSES:
            raise InputError(f"That makes {len(names):,} classes{where}, and the limit is {MAX_CLASSES}.")


class NamedMultiLabel(MultiLabel, NamedLabelType):
    """Any number of classes a row."""

    noun, right, blank = "answer", "exactly right", NOTHING

    def name(self, label: int, names: Sequence[str]) -> str:
        return "; ".join(self.answer(label, names)) or NOTHING

    def answer(self, label: int, names: Sequence[str]) -> Any:
        return [names[one] for one in self.classes(label)]

    def names_in(self, answer: Any) -> list[Any]:
        """
        >>> [MULTI_LABEL.names_in(answer) for answer in (["a", "b"], "a; b", [], "None of these")]
        [['a', 'b'], ['a', ' b'], [], []]
        """
        if isinstance(answer, str):
            return [] if class_key(answer) == NOTHING else answer.strip("; ").split(";")
        return list(answer) if isinstance(answer, Iterable) else [answer]

    def check_classes(self, names: Collection[str], ever: int, where: str = "") -> None:
        if ever > MAX_BITS:
            raise InputError(
                f"That makes {ever:,} classes{where}. When a row can have several, the limit is {MAX_BITS}."
            )
        for name in names:
            if ";" in name or class_key(name) == NOTHING:
                why = (
                    "semicolons separate a row's classes" if ";" in name else "that name means an answer with no class"
                )
                raise InputError(f"A class cannot be called “{name}” here: {why}. Choose another name.")


SINGLE_LABEL, MULTI_LABEL = NamedLabelType(), NamedMultiLabel()
