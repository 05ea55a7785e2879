"""What can go wrong with a project, its file or a long job."""

from collections.abc import Iterator
from contextlib import contextmanager

from alcore.errors import InputError


class StaleError(InputError):
    """The project has changed since the question was asked, so the answer was not saved."""


class DamagedError(InputError):
    """A project's file does not hold what was saved in it."""


class ReplacedError(InputError):
    """The file of an open project has been replaced by another project."""


class Cancelled(BaseException):
    """Raised from a progress callback to stop a job. It is not an Exception, so that libraries do not catch it."""


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError(
            "There is not enough memory for this table. Close other programs, split it, or remove columns."
        ) from error


def newer(what: str) -> InputError:
    """The error for a project that uses a feature which this version lacks."""
    return InputError(
        f"This project has {what} that needs a newer Active Labeller. Upgrade to open it. The file was left untouched."
    )
