"""What can go wrong with a project, its file or a long job."""

from collections.abc import Iterator
from contextlib import contextmanager

from alcore.errors import InputError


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
