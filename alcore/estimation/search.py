"""The progress of a search for the rows of one class, and a lower bound on its recall."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Ints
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
    # Whether each row that was read is wanted, in the order of reading, and the same for those that the bound may use.
    read: NDArray[np.bool_]
    draws: NDArray[np.bool_]
    # For each of the draws, how many rows have left the pool since in some other way.
    others: Ints
    skipped: int
    # How many rows have a label but count as unread: those ruled out in bulk, and the model's accepted guesses.
    set_aside: int = 0
    # How many were labelled as wanted in bulk. They may not have been read, so they do not raise the bound.
    swept: int = 0
    # How many were read before, in an order that is not known, and how many of those are wanted.
    earlier: int = 0
    earlier_found: int = 0
    # How many of those in `read` came before rows were last added to the table, and so say nothing of the new ones.
    outdated: int = 0

    @property
    def found(self) -> int:
        return int(self.read.sum()) + self.earlier_found

    @property
    def seen(self) -> int:
        return len(self.read) + self.earlier

    @property
    def unread(self) -> int:
        """How many rows can still be asked."""
        return self.rows - self.seen - self.skipped - self.set_aside - self.swept

    @property
    def complete(self) -> bool:
        return not (self.unread or self.skipped or self.set_aside)

    @property
    def since_last(self) -> int:
        """How many rows are known to have been read after the last find."""
        return int(self.read[::-1].argmax()) if self.read.any() else len(self.read)

    @property
    def recent(self) -> NDArray[np.bool_]:
        """Of `read`, those that were read with the table as it is now."""
        return self.read[self.outdated :]

    @cached_property
    def low(self) -> float:
        return self._low_after(0)

    def reached(self, target: float | None) -> bool:
        return self.complete or (target is not None and self.low >= target)

    def recall(self, target: float | None) -> Recall | None:
        found = self.found + self.swept
        return Recall(found, self.low, self.reached(target)) if found else None

    def rows_to_reach(self, target: float) -> int | None:
        """How many more rows must be read, if none is wanted, to reach the target. None if it cannot be reached."""
        more = bisect_left(range(self.unread + 1), True, key=lambda more: self._low_after(more) >= target)
        return more if more <= self.unread else None

    def _low_after(self, misses: int) -> float:
        """The bound after `misses` more unwanted rows. To be safe, a skipped row counts as a missed wanted row."""
        draws, others = np.r_[self.draws, np.zeros(misses, bool)], np.r_[self.others, np.zeros(misses, int)]
        missed = most_missed(draws, self.unread + self.set_aside - misses, others) + self.skipped
        return self.found / (self.found + missed) if self.found else float(self.complete)
