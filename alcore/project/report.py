"""A project at one moment, with everything that the charts and reports read from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from alcore.arrays import Floats, Ints
from alcore.goals import estimates
from alcore.goals.estimates import Accuracy, Advice
from alcore.learner import Learner
from alcore.project.asking import waiting_check_rows
from alcore.project.data import ProjectData
from alcore.project.snapshot import Snapshot
from alcore.project.state import ProjectState


@dataclass(frozen=True, eq=False)
class Report:
    data: ProjectData
    state: ProjectState
    learner: Learner
    # Names the whole history, so it is new after every change, an undo too.
    version: str

    @cached_property
    def truth(self) -> Ints:
        """The true class of each holdout row, or -1 if it is unknown or the model has learned from the row."""
        state, truth = self.state, self.data.holdout_key.copy()
        for place, row in enumerate(self.data.settings.holdout):
            if row in state.training_rows:
                truth[place] = -1
            elif row in state.check_rows and truth[place] < 0:
                truth[place] = state.labels[row]
        return np.where(truth >= 0, self._current_classes[truth], -1)

    @cached_property
    def graded(self) -> tuple[Ints, Ints]:
        """The true and the predicted classes of the rows that measure the model."""
        model, known = self.learner.view.model, self.truth >= 0
        if model is None or not known.any():
            return self.truth[:0], self.truth[:0]
        return self.truth[known], model.predict(self.data.pool.features[self.data.holdout[known]])

    @cached_property
    def accuracy(self) -> Accuracy | None:
        return estimates.measure(*self.graded)

    @cached_property
    def guesses(self) -> tuple[Ints, Floats] | None:
        """Every row's predicted class and its probability, once there is a model."""
        model = self.learner.view.model
        return model.guess(self.data.pool.features) if model else None

    @cached_property
    def curve(self) -> pd.DataFrame:
        """Every model so far, graded on every row whose class is known by now."""
        known = self.truth >= 0
        if not known.any() or not self.state.points:
            return pd.DataFrame(columns=["labels", "value", "low", "high"])
        right = (self._predictions[:, known] == self.truth[known]).sum(axis=1)
        low, high = estimates.interval(right, known.sum())
        return pd.DataFrame({"labels": self.steps, "value": right / known.sum(), "low": low, "high": high})

    @cached_property
    def advice(self) -> Advice | None:
        if self.accuracy is None or self.curve.empty:
            return None
        levelled = estimates.has_levelled_off(self._predictions, self.curve["value"].to_numpy(), self.accuracy.rows)
        left = 0 if self.data.settings.answer_key else len(waiting_check_rows(self.data, self.state))
        return estimates.advise(self.accuracy, self.state.choices["target"], levelled, left)

    @property
    def steps(self) -> list[int]:
        """How many rows were labelled at each model."""
        return [point.labels for point in self.state.points]

    @property
    def states(self) -> Floats:
        """Each model's 30 sorted scores: the first class's probability, or with more classes the likeliest's."""
        scores = np.array([snapshot.confidence for snapshot in self._snapshots])
        if len(self.state.classes) == 2:
            likeliest = self._current_classes[np.array([snapshot.likeliest for snapshot in self._snapshots])]
            scores = np.where(likeliest == min(self.state.classes), scores, 1 - scores)
        return np.sort(scores, axis=1)

    @property
    def expert_steps(self) -> list[dict]:
        """For each row that an ensemble chose: labels, expert, weights and restarted."""
        whys = ((point.labels, point.event.data.get("why", {})) for point in self.state.points)
        return [why | {"labels": labels} for labels, why in whys if "weights" in why]

    @property
    def switches(self) -> list[tuple[int, str]]:
        """Where the strategy or the model was changed, and to what."""
        chosen = ((point.labels, point.event.data) for point in self.state.points if point.event.kind == "choose")
        return [
            (at, " + ".join(data[key] for key in ("strategy", "model") if key in data) or "options")
            for at, data in chosen
        ]

    @property
    def confusion(self) -> pd.DataFrame:
        """True classes down, predicted classes across."""
        counts = np.zeros((len(self.state.names),) * 2, dtype=int)
        np.add.at(counts, self.graded, 1)
        labels, names = list(self.state.classes), list(self.state.classes.values())
        return pd.DataFrame(counts[np.ix_(labels, labels)], names, names)

    @property
    def mistakes(self) -> pd.DataFrame:
        pairs = pd.DataFrame(np.array(self.state.names)[np.array(self.graded).T], columns=["really", "the model says"])
        return pairs[self.graded[0] != self.graded[1]].value_counts().rename("rows").reset_index()

    @property
    def class_report(self) -> pd.DataFrame:
        counts = self.confusion
        right, actual, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
        report = {"rows": actual, "precision": right / called, "recall": right / actual}
        return pd.DataFrame(report | {"too_rare": actual < estimates.RARE})

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """Labelled rows, the most doubtful first: the probability of their label, and the likeliest class."""
        view, checked = self.learner.view, sorted(self.state.check_rows)
        belief, likeliest = estimates.held_out_belief(view)
        rows = view.labelled
        if view.model is not None and checked:
            probabilities = view.model.probabilities(view.pool.features[checked])
            given = np.array([self.state.labels[row] for row in checked])[:, None] == view.model.classes
            rows, belief = np.r_[rows, checked], np.r_[belief, (probabilities * given).sum(axis=1)]
            likeliest = np.r_[likeliest, view.model.classes[probabilities.argmax(axis=1)]]
        table = pd.DataFrame({"belief": belief, "likeliest": [self.state.names[one] for one in likeliest]}, rows)
        return table.dropna().sort_values("belief", kind="stable")

    @cached_property
    def _current_classes(self) -> Ints:
        return np.array([self.state.current_class(label) for label in range(len(self.state.names) + 1)], dtype=np.int16)

    @cached_property
    def _snapshots(self) -> list[Snapshot]:
        return [Snapshot.unpack(point.event.snapshot) for point in self.state.points]

    @cached_property
    def _predictions(self) -> Ints:
        predictions = np.array([snapshot.predictions for snapshot in self._snapshots])
        return self._current_classes[predictions] if self.state.merged_into else predictions
