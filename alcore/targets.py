"""Whether a row has one class or several, and all that follows: how an answer is stored, fitted and doubted.

A label is one integer either way, so the loop, the log and the grades need not know which.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.features.classes import MAX_CLASSES, class_key
from alcore.features.codes import NOTHING
from alcore.models.base import InformedTrainer, Trainer
from alcore.models.label_noise import chance_right
from alcore.models.several import SAMPLE_ROWS, EachClass, classes_in
from alcore.models.text import informed

# A class that no label has yet, or that all have, gets turns only up to so many labels.
PATIENCE = 100
MAX_BITS = 60


class Target:
    """One class a row. A label is the class's id."""

    several = False
    # What a label is called, what it means to get one right, and the name that an export leaves blank.
    noun, right, blank = "class", "right", ""
    # How a snapshot packs its numbers.
    number_type = "<i2"

    def label(self, classes: Sequence[int]) -> int:
        return classes[0]

    def classes(self, label: int) -> list[int]:
        return [label]

    def has(self, labels: Ints, one: int) -> NDArray[np.bool_]:
        return np.equal(labels, one)

    def seen(self, labels: Ints) -> Ints:
        """The classes in any of these labels."""
        return np.unique(labels)

    def variety(self, labels: Ints) -> int:
        """How many classes have turned up. Under 2 if the labels are all the same, and so teach nothing."""
        return int(np.count_nonzero(np.bincount(labels)))

    def merged(self, label: int, merged_into: Mapping[int, int]) -> int:
        return self.label([merged_into.get(one, one) for one in self.classes(label)])

    def name(self, label: int, names: Sequence[str]) -> str:
        return names[label]

    def answer(self, label: int, names: Sequence[str]) -> Any:
        """As Python gives it."""
        return names[label]

    def names_in(self, answer: Any) -> list[Any]:
        if isinstance(answer, list | set):
            raise InputError("In this project a row has one class. For several, create it with several=True.")
        return [answer]

    def check_classes(self, names: Collection[str], ever: int, where: str = "") -> None:
        """`ever` counts the merged ones too."""
        if len(names) > MAX_CLASSES:
            raise InputError(f"That makes {len(names):,} classes{where}, and the limit is {MAX_CLASSES}.")

    def trainer(
        self, trainer: Trainer, features: Floats, columns: Ints | None, names: Floats | None, only_text: bool, seed: int
    ) -> Trainer | InformedTrainer:
        return informed(trainer, features, columns, names, only_text, seed)

    def turn(self, labels: Ints, known: Ints, step: int) -> int | None:
        """Which of the model's classes this step is about. None if a strategy sees them all at once."""
        return None

    def belief(self, probabilities: Floats, classes: Ints, labels: Ints) -> Floats:
        """The chance that each label is right, from held-out probabilities of these classes."""
        return chance_right(probabilities, classes.searchsorted(labels))


class SeveralClasses(Target):
    """Any number of classes a row. A label has one bit for each class id, so 0 is "none of these"."""

    several = True
    noun, right, blank = "answer", "exactly right", NOTHING
    number_type = "<i8"

    def label(self, classes: Sequence[int]) -> int:
        return sum(1 << one for one in set(classes))

    def classes(self, label: int) -> list[int]:
        return classes_in(int(label))

    def has(self, labels: Ints, one: int) -> NDArray[np.bool_]:
        return (labels >> one & 1).astype(bool)

    def seen(self, labels: Ints) -> Ints:
        return np.array(self.classes(np.bitwise_or.reduce(labels)), np.int64)

    def variety(self, labels: Ints) -> int:
        return max(2, len(self.seen(labels))) if len(np.unique(labels)) > 1 else 0

    def name(self, label: int, names: Sequence[str]) -> str:
        return "; ".join(self.answer(label, names)) or NOTHING

    def answer(self, label: int, names: Sequence[str]) -> Any:
        return [names[one] for one in self.classes(label)]

    def names_in(self, answer: Any) -> list[Any]:
        """
        >>> [SEVERAL.names_in(answer) for answer in (["a", "b"], "a; b", [], "None of these")]
        [['a', 'b'], ['a', ' b'], [], []]
        """
        if isinstance(answer, str):
            return [] if class_key(answer) == NOTHING else answer.strip("; ").split(";")
        return list(answer) if isinstance(answer, Iterable) else [answer]

    def check_classes(self, names: Collection[str], ever: int, where: str = "") -> None:
        if ever > MAX_BITS:
            raise InputError(f"That makes {ever:,} classes{where}. With several a row, the limit is {MAX_BITS}.")
        for name in names:
            if ";" in name or class_key(name) == NOTHING:
                why = "a semicolon parts one class from the next" if ";" in name else "that is the answer with no class"
                raise InputError(f"A class cannot be called “{name}” here: {why}. Choose another name.")

    def trainer(
        self, trainer: Trainer, features: Floats, columns: Ints | None, names: Floats | None, only_text: bool, seed: int
    ) -> Trainer | InformedTrainer:
        sample = features[np.random.default_rng(seed).permutation(len(features))[:SAMPLE_ROWS]]
        if columns is None or names is None:
            return EachClass(trainer, sample, np.zeros(0, np.int64), np.zeros((0, 0), np.float32))
        return EachClass(trainer, sample, columns, names)

    def turn(self, labels: Ints, known: Ints, step: int) -> int | None:
        split = [one for one in known.tolist() if 0 < self.has(labels, one).sum() < len(labels)]
        turns = split if split and len(labels) >= PATIENCE else known.tolist()
        return int(turns[step % len(turns)])

    def belief(self, probabilities: Floats, classes: Ints, labels: Ints) -> Floats:
        sides = np.stack([1 - probabilities, probabilities], axis=2)
        each = [chance_right(sides[:, place], self.has(labels, one) * 1) for place, one in enumerate(classes.tolist())]
        return np.prod([np.ones(len(labels)), *each], axis=0)


ONE, SEVERAL = Target(), SeveralClasses()
