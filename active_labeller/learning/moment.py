"""A project at one version: its table, its state and its learner, with what is worked out from them once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import by_duplicates
from active_labeller.learning.evidence import CheckSample, Evidence
from active_labeller.learning.grading import grade, standing_checks
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.state import ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.grades import Grades
from alcore.learner import Learner


@dataclass(frozen=True, eq=False)
class Moment:
    data: ProjectData
    state: ProjectState
    learner: Learner

    @property
    def rows(self) -> int:
        return self.data.settings.rows

    @property
    def has_answer_key(self) -> bool:
        return self.data.settings.answer_key is not None

    def label(self, row: int) -> str | None:
        return self.state.naming.of(self.state.labels[row]) if row in self.state.labels else None

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.data, self.state)

    @cached_property
    def check_sample(self) -> CheckSample:
        return standing_checks(self.learner.view, self.evidence)

    @cached_property
    def grades(self) -> Grades | None:
        return grade(self.data, self.state, self.learner.view, self.evidence, self.check_sample)

    @cached_property
    def guesses(self) -> tuple[Ints, Floats] | None:
        """Every row's predicted class and its probability. A labelled duplicate overrules the model."""
        model, duplicates = self.learner.view.model, self.data.duplicates
        guessed = model.guess(self.learner.view.pool.inputs) if model else None
        if guessed is None or not duplicates.exist:
            return guessed
        # A check row has no say over rows that only look like it, or it would grade its own guess.
        own, silent = self.evidence.own, set() if duplicates.copies else self.evidence.check_rows
        votes, share = duplicates.votes({row: label for row, label in own.items() if row not in silent})
        votes[list(self.state.labels)] = -1
        return by_duplicates(*guessed, votes, share, duplicates.copies)

    def current_labels(self, labels: Ints) -> Ints:
        if not self.state.merged_into:
            return labels
        codes, distinct = pd.factorize(labels.ravel())
        return np.array([self.state.current_label(label) for label in distinct.tolist()])[codes].reshape(labels.shape)

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return [Snapshot.unpack(refit.event.snapshot, self.state.label_type) for refit in self.state.refits]

    @cached_property
    def holdout_predictions(self) -> Ints:
        """A row for each model so far."""
        return self.current_labels(np.array([snapshot.predictions for snapshot in self.snapshots]))
