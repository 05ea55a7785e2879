"""From the names that a person gives to labels, and back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.labels.classes import class_key
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.wording import encodable
from alcore.arrays import Ints
from alcore.errors import InputError


@dataclass(frozen=True)
class Names:
    """By class id. `of` names a label, which need not be one class."""

    classes: list[str]
    label_type: NamedLabelType

    def __getitem__(self, one: int) -> str:
        return self.classes[one]

    def of(self, label: int) -> str:
        return self.label_type.name(label, self.classes)

    def of_each(self, labels: Ints) -> Any:
        codes, distinct = pd.factorize(np.asarray(labels, np.int64))
        return pd.array([self.of(label) for label in distinct.tolist()], "str").take(codes)


class Answers:
    """Reads answers, and keeps the classes that they add."""

    def __init__(self, classes: dict[int, str], names: Names) -> None:
        self._classes, self._ever, self._label_type = dict(classes), len(names.classes), names.label_type
        self.new_classes: list[str] | None = None

    def label(self, answer: Any) -> int:
        return self._label_type.label([self.class_id(name) for name in self._label_type.names_in(answer)])

    def class_id(self, name: Any) -> int:
        name = clean_name(name if name is not pd.NA and name == name else None)  # NaN is a blank cell
        if (found := find_class(name, self._classes)) is not None:
            return found
        self._classes[self._ever], self._ever = name, self._ever + 1
        self._label_type.check_classes(self._classes.values(), self._ever)
        self.new_classes = [*(self.new_classes or ()), name]
        return self._ever - 1


def clean_name(name: Any) -> str:
    name = "" if name is None else encodable(str(name).strip())
    if not name:
        raise InputError("A class needs a name. To leave a row unlabelled, skip it.")
    return name


def find_class(name: str, classes: dict[int, str]) -> int | None:
    """The class with exactly this name, else one that differs only in case or spaces."""
    exact = (label for label, known in classes.items() if known == name)
    alike = (label for label, known in classes.items() if class_key(known) == class_key(name))
    return next(exact, next(alike, None))
