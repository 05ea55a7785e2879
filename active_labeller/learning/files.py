"""The files that a project's table is made of. Each has check rows of its own, which stand for its rows alone."""

from typing import NamedTuple


class File(NamedTuple):
    """One file, or several that follow one another."""

    name: str
    rows: range
    # The places of its reserved rows in the project's holdout.
    reserved: range

    @property
    def slice(self) -> slice:
        return slice(self.rows.start, self.rows.stop)
