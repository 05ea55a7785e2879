"""The errors that a user can put right, and the checks that raise them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import TypeVar

Choice = TypeVar("Choice")


class InputError(ValueError):
    """Something the user can put right. The text says how."""


class StaleError(InputError):
    """The project has moved on since this was asked, so nothing was changed."""


class DamagedError(InputError):
    """A project's file does not hold what was saved in it."""


class ReplacedError(InputError):
    """Another project has taken the place of an open one's file."""


class Cancelled(BaseException):
    """Raised from a progress callback. No Exception, so that no library on the way takes it for its own failure."""


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError(
            "There is not enough memory for this table. Close other programs, split it, or remove columns."
        ) from error


def newer(what: str) -> InputError:
    return InputError(
        f"This project has {what}, of a newer Active Labeller. Upgrade to open it. It was left untouched."
    )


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
