"""The error that a user can put right, and the checks of arguments that raise it."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

from alcore import _moved

Choice = TypeVar("Choice")


class InputError(ValueError):
    """A problem with what the user gave, such as an argument or a file. The message says how to correct it.

    Examples
    --------
    >>> from alcore import ActiveLearner
    >>> try:
    ...     ActiveLearner([[1.0], [2.0]]).query(0)
    ... except InputError as error:
    ...     print(error)
    n must be a whole number from 1 to 1,000,000,000, not 0.
    """


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def number(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def choice(what: str, name: object, choices: Mapping[str, Choice]) -> Choice:
    if not isinstance(name, str) or name not in choices:
        raise InputError(f"There is no {what} called {name!r}. Choose one of: {', '.join(choices)}.")
    return choices[name]


def __getattr__(name: str) -> Any:
    """Keeps `alcore.errors.StaleError` and the like importable. They now live in `active_labeller.errors`."""
    if f"errors.{name}" not in _moved.HOMES:
        raise AttributeError(f"module 'alcore.errors' has no attribute {name!r}")
    return _moved.find(f"errors.{name}")
