"""What a strategy may see: the features, the labels given so far and the current model. Never a hidden label."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints
from alcore.label_types import SINGLE_LABEL, LabelType
from alcore.models.base import Estimator, InformedEstimator, Model
from alcore.models.linear import logistic
from alcore.models.multilabel import MultiLabelModel
from alcore.pool import Pool

# When searching for a class, this many of the whole table's likeliest rows are added to the shortlist.
FRONT_RUNNERS = 20


def no_rows() -> Ints:
    return np.zeros(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class View:
    """The state of a run at one step. It is immutable, so its properties are cached.

    A strategy scores `candidates`, the rows that may be asked now. It can read their `candidate_features` and the
    model's `probabilities` for them, and the rows `labelled` so far with their `labels` and `labelled_features`.
    """

    pool: Pool
    estimator: Estimator | InformedEstimator
    # True for each row that may still be asked.
    open: NDArray[np.bool_]
    labelled: Ints = field(default_factory=no_rows)
    labels: Ints = field(default_factory=no_rows)
    # 1 / (candidates * chance of being drawn) for each labelled row; 0 if no strategy drew it.
    importance: Floats = field(default_factory=lambda: np.zeros(0))
    step: int = 0
    # The class whose rows are being looked for, if that is the goal.
    wanted: int | None = None
    # If the pool has duplicates: an id that identical rows share, and whether each row duplicates an asked one.
    duplicates: Ints | None = None
    repeats: NDArray[np.bool_] | None = None
    label_type: LabelType = SINGLE_LABEL

    def with_label(self, row: int, label: int, importance: float = 0.0) -> "View":
        return View(
            self.pool,
            self.estimator,
            self._closing(row),
            np.concatenate((self.labelled, (row,))),
            np.concatenate((self.labels, (label,))),
            np.concatenate((self.importance, (importance,))),
            self.step + 1,
            self.wanted,
            self.duplicates,
            # A wanted row's duplicates are wanted too, and must be read to count as found.
            self.repeats if label == self.wanted else self._repeating(row),
            self.label_type,
        )

    def without(self, row: int) -> "View":
        """The view after skipping a row. The labels are the same, so the model is reused."""
        view = replace(self, open=self._closing(row), step=self.step + 1, repeats=self._repeating(row))
        view.__dict__["model"] = self.model
        return view

    def _repeating(self, row: int) -> NDArray[np.bool_] | None:
        return (
            None
            if self.duplicates is None or self.repeats is None
            else self.repeats | (self.duplicates == self.duplicates[row])
        )

    def _closing(self, row: int) -> NDArray[np.bool_]:
        still_open = self.open.copy()
        still_open[row] = False
        return still_open

    def rng(self, purpose: int = 0) -> np.random.Generator:
        """A fresh generator that depends only on the seed, the step and the purpose."""
        return np.random.default_rng((self.pool.seed, self.step, purpose))

    @cached_property
    def model(self) -> Model | None:
        """None until two classes are known."""
        return self.pool.model(self.estimator, self.labelled, self.labels, self.wanted)

    @property
    def fitted(self) -> Model:
        """The model, for strategies: they are asked only once there is one."""
        assert self.model is not None
        return self.model

    @cached_property
    def turn(self) -> int | None:
        """Where a row can have several classes, the class that this step focuses on. Otherwise None."""
        return self.label_type.turn(self.labels, self.model.classes, self.step) if self.model else None

    def about(self, turn: int | None) -> "View":
        """A two-class view: rows without the class `turn` are 0 and rows with it 1, so any strategy can be used."""
        if turn is None:
            return self
        assert isinstance(self.model, MultiLabelModel)
        view = replace(
            self, labels=self.label_type.has(self.labels, turn) * 1, estimator=logistic, label_type=SINGLE_LABEL
        )
        view.__dict__.update(model=self.model.about(turn), candidates=self.candidates)
        return view

    @cached_property
    def candidates(self) -> Ints:
        rows, limit = self.open.nonzero()[0], self.pool.shortlist
        if self.repeats is not None and not self.repeats[rows].all():
            rows = rows[~self.repeats[rows]]
        # The model is very unsure of a blank row, but learns nothing from it, so blank rows are asked last.
        if self.pool.said is not None and self.pool.said[rows].any():
            rows = rows[self.pool.said[rows]]
        if limit is None or len(rows) <= limit:
            return rows
        drawn = rows[np.sort(self.rng(1).choice(len(rows), limit, replace=False))]
        if self.wanted_probabilities is None:
            return drawn
        best = min(FRONT_RUNNERS, limit)
        return np.union1d(drawn, rows[np.argpartition(self.wanted_probabilities[rows], -best)[-best:]])

    @cached_property
    def wanted_probabilities(self) -> Floats | None:
        """Every row's probability of being wanted, once the model knows that class."""
        if self.wanted is None or self.model is None or self.wanted not in self.model.classes:
            return None
        return self.pool.wanted_probabilities(self.model, self.wanted)

    @cached_property
    def candidate_features(self) -> Floats:
        return self.pool.features.take(self.candidates, axis=0)

    @cached_property
    def labelled_features(self) -> Floats:
        return self.pool.features.take(self.labelled, axis=0)

    @cached_property
    def probabilities(self) -> Floats:
        """The model's class probabilities for each candidate."""
        inputs = self.pool.inputs
        same = isinstance(inputs, np.ndarray) and inputs is self.pool.features
        return self.fitted.probabilities(self.candidate_features if same else inputs[self.candidates])

    def probabilities_of(self, rows: Ints) -> Floats:
        return self.fitted.probabilities(self.pool.inputs[rows])

    @cached_property
    def probe_probabilities(self) -> Floats:
        return self.fitted.probabilities(self.pool.probe_inputs)
