"""How a search for the rows of one class stands."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.estimation.recall import most_missed


@dataclass(frozen=True)
class Recall:
    found: int
    # With 95% confidence, at least this share of all the wanted rows is found.
    low: float
    reached: bool


@dataclass(frozen=True, eq=False)
class Search:
    rows: int
    # Whether each labelled row is wanted, in the order of reading, and the same for those that the bound may use.
    read: NDArray[np.bool_]
    draws: NDArray[np.bool_]
    skipped: int
    # How many rows were ruled out in bulk. They may not have been read, and are not in `read`.
    waved: int = 0
    # How many were labelled as wanted in bulk. Nobody may have read those either, so they do not raise the bound.
    swept: int = 0

    @property
    def found(self) -> int:
        return int(self.read.sum())

    @property
    def unread(self) -> int:
        return self.rows - len(self.read) - self.skipped - self.waved - self.swept

    @property
    def since_last(self) -> int:
        return int(self.read[::-1].argmax()) if self.found else len(self.read)

    @cached_property
    def low(self) -> float:
        return self._low_after(0)

    def recall(self, target: float | None) -> Recall | None:
        found = self.found + self.swept
        return Recall(found, self.low, target is not None and self.low >= target) if found else None

    def rows_to_reach(self, target: float) -> int | None:
        """How many more rows it takes if none of them is wanted. None if the skipped rows forbid it."""
        more = bisect_left(range(self.unread + 1), True, key=lambda more: self._low_after(more) >= target)
        return more if more <= self.unread else None

    def _low_after(self, misses: int) -> float:
        """A skipped row was put forward as likely, so it counts as a wanted row that was missed."""
        unread = self.unread + self.waved - misses
        missed = most_missed(np.r_[self.draws, np.zeros(misses, bool)], unread) + self.skipped
        return self.found / (self.found + missed) if self.found else 0.0
