"""A project at one version: its table, its state and its learner, with what is worked out from them once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from active_labeller.learning.data import ProjectData
from active_labeller.learning.duplicates import by_duplicates
from active_labeller.learning.evidence import CheckSample, Evidence
from active_labeller.learning.files import File
from active_labeller.learning.grading import grade, standing_checks
from active_labeller.storage.provenance import Source
from active_labeller.storage.snapshot import Snapshot
from active_labeller.storage.state import ProjectState
from alcore.arrays import Floats, Ints
from alcore.estimation.grades import Grades
from alcore.estimation.label_quality import LabelQuality
from alcore.learner import Learner
from alcore.models import MODELS

# Files with no check row may hold this share of the unknown rows. The interval then allows for their being all wrong.
UNMEASURED = 0.02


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

    def label_quality(self, labels: dict[int, int]) -> LabelQuality:
        state, view = self.state, self.learner.view
        made_from = (
            state.choices.model,
            state.described_classes,
            state.merged_into,
            state.wanted,
            self.data.names_problem,
        )
        return self.data.label_quality(view, labels, made_from if state.choices.model in MODELS else None)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.data, self.state)

    @cached_property
    def check_samples(self) -> dict[File, CheckSample]:
        return {file: standing_checks(self.learner.view, self.evidence, file) for file in self.data.files}

    def check_sample_of(self, files: Sequence[File]) -> CheckSample:
        return CheckSample.joined([self.check_samples[file] for file in files])

    @cached_property
    def check_sample(self) -> CheckSample:
        return self.check_sample_of(self.data.files)

    def standing_answers(self, file: File) -> int:
        """How many of the file's check rows have an answer, and still stand for its unknown rows."""
        return sum(check.label is not None for check in self.check_samples[file].checks.values())

    def waiting_check_rows(self, file: File) -> list[int]:
        """A row with an accepted guess is as unknown as any, and leaving it out would bias the sample."""
        state, reserved = self.state, self.data.settings.holdout[file.reserved.start : file.reserved.stop]
        return [row for row in reserved if not (state.has_own_label(row) or row in state.skipped)]

    @cached_property
    def unmeasured_files(self) -> list[File]:
        """The files with no check row yet, if together they are too large to leave out of the table's accuracy."""
        if not self.state.added or self.has_answer_key:
            return []
        unknown = self.evidence.unknown
        files = [file for file in self.data.files if not self.standing_answers(file) and self.waiting_check_rows(file)]
        return files if sum(unknown[file.slice].sum() for file in files) > UNMEASURED * unknown.sum() else []

    def grades_of(self, files: Sequence[File]) -> Grades | None:
        """For the rows of these files, which follow one another."""
        if set(files) & set(self.unmeasured_files):
            return None
        return grade(self.data, self.state, self.learner.view, self.evidence, self.check_sample_of(files), files)

    @cached_property
    def grades(self) -> Grades | None:
        return self.grades_of(self.data.files)

    @property
    def surplus_check_rows(self) -> list[int]:
        """Check rows beyond their file's share.

        An export must not mark them, or its check rows would be a biased sample.
        """
        if not self.state.added:
            return []
        used = set(self.data.holdout[self.grades.graded].tolist()) if self.grades else set()
        checks = self.evidence.check_rows - used
        return sorted(row for row in checks if self.state.provenance[row].source is Source.PERSON)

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
        """A row for each model since rows were last added."""
        return self._predictions(len(self.data.files))

    def _predictions(self, files: int) -> Ints:
        pairs = zip(self.state.refits, self.snapshots, strict=True)
        return self.current_labels(np.array([one.predictions for refit, one in pairs if refit.files == files]))

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The share of all rows that had the right class after each refit, graded on all the check rows known by now.

        A model from before rows were added is graded on the table as it was then.
        """
        if self.grades is None or not len(self.holdout_predictions):
            return pd.DataFrame(columns=["labels", "value", "low", "high"])
        files, pieces = self.data.files, []
        for count in range(1, len(files) + 1):
            refits, last = [one for one in self.state.refits if one.files == count], count == len(files)
            grades = self.grades if last else self.grades_of(files[:count]) if refits else None
            if grades is None:
                continue
            predictions = self._predictions(count)
            if not last:
                # Each model is measured against the present one, whose own point is then left off.
                refits.append(self.state.refits[-1])
                predictions = np.vstack([predictions, self.holdout_predictions[-1, : predictions.shape[1]]])
            steps, accepted = [one.labels for one in refits], np.array([one.accepted for one in refits])
            piece = pd.DataFrame(grades.curve(steps, predictions, accepted))
            pieces.append(piece if last else piece[:-1])
        curve = pd.concat(pieces, ignore_index=True)
        return curve[curve["labels"] <= curve["labels"][::-1].cummin()[::-1]].reset_index(drop=True)
