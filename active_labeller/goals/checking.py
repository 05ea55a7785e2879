"""How a check of the given labels stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.estimation.accuracy import Accuracy, measure
from alcore.estimation.label_quality import LabelQuality

# The finds have dried up when at most so many of the last so many labels needed correcting.
DRY_FINDS, DRY_RUN = 1, 20


@dataclass(frozen=True, eq=False)
class AuditProgress:
    audit: LabelQuality
    # For each label of the audit: whether nobody has looked at it yet, and whether it has been changed.
    waiting: NDArray[np.bool_]
    changed: NDArray[np.bool_]
    # For each label that was decided on the card, in order: whether it was corrected.
    finds: NDArray[np.bool_]
    # For each label of the audit: whether it was passed over.
    passed: NDArray[np.bool_]

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """Against the labels as they stood at the start. Taking the model's suggestions would only flatter it."""
        return measure(self.audit.labels, self.audit.suggestion)

    @property
    def left(self) -> int:
        """How many labels the card has still to show."""
        return int((self.waiting & (self.audit.suggestion != self.audit.labels)).sum())

    @property
    def skipped(self) -> int:
        return int(self.passed.sum())

    @property
    def look_wrong(self) -> int:
        """Among those left or skipped."""
        doubted = (self.waiting | self.passed) & (self.audit.suggestion != self.audit.labels)
        return round(float((1 - self.audit.quality[doubted]).sum()))

    @property
    def recent_finds(self) -> int:
        return int(self.finds[-DRY_RUN:].sum())

    @property
    def dried_up(self) -> bool:
        return len(self.finds) >= DRY_RUN and self.recent_finds <= DRY_FINDS
