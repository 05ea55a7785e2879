"""What a strategy may see: the features, the labels given so far and the current model. Never a hidden label."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints
from alcore.models.base import Model, Trainer

STATE_SIZE = 30
# A project scores this many candidates at a step, however big its table is.
SHORTLIST = 4000
DENSITY_COMPONENTS = 20
SAMPLE_ROWS = 2000
SKETCH_WIDTH = 24


@dataclass(eq=False)
class Pool:
    """What stays the same throughout a run."""

    features: Floats
    seed: int
    # The rows whose sorted scores are the state vector (the DQN paper's V).
    probes: Floats
    # Score at most this many candidates at a step, drawn afresh each time. None scores them all.
    shortlist: int | None = None

    @cached_property
    def norms(self) -> Floats:
        return np.maximum(np.sqrt(np.einsum("ij,ij->i", self.features, self.features)), 1e-9)

    @cached_property
    def sample(self) -> Floats:
        order = np.random.default_rng(self.seed).permutation(len(self.features))
        return self.features[order[:SAMPLE_ROWS]].astype(np.float64)

    @cached_property
    def sketch(self) -> Floats:
        """Each row on the table's main axes, and then a one for the intercept."""
        rows, sample = self.features, self.sample
        if rows.shape[1] > SKETCH_WIDTH:
            # Two rounds of subspace iteration from a seeded start find the main axes well enough.
            axes = np.random.default_rng(self.seed).normal(size=(rows.shape[1], SKETCH_WIDTH))
            for _ in range(2):
                axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
            rows = rows @ axes.astype(np.float32)
        return np.hstack([rows, np.ones((len(rows), 1), np.float32)])

    @cached_property
    def density(self) -> Floats:
        """Each row's log likelihood under a mixture of diagonal Gaussians, fitted once."""
        from sklearn.mixture import GaussianMixture

        components = min(DENSITY_COMPONENTS, len(np.unique(self.sample, axis=0)))
        if components < 2:
            return np.zeros(len(self.features))
        mixture = GaussianMixture(
            components,
            covariance_type="diag",
            reg_covar=1e-3,
            tol=1e-2,
            init_params="k-means++",
            random_state=self.seed % 2**32,
        ).fit(self.sample)
        chunks = np.array_split(self.features, len(self.features) // 20_000 + 1)
        return np.concatenate([mixture.score_samples(chunk) for chunk in chunks])


def no_rows() -> Ints:
    return np.zeros(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class View:
    """One moment of a run. It never changes, so whatever it works out is worked out once."""

    pool: Pool
    trainer: Trainer
    # True for each row that may still be asked.
    open: NDArray[np.bool_]
    labelled: Ints = field(default_factory=no_rows)
    labels: Ints = field(default_factory=no_rows)
    # 1 / (candidates * chance of being drawn) for each labelled row; 0 if no strategy drew it.
    importance: Floats = field(default_factory=lambda: np.zeros(0))
    step: int = 0

    def with_label(self, row: int, label: int, importance: float = 0.0) -> "View":
        return View(
            self.pool,
            self.trainer,
            self._closing(row),
            np.concatenate((self.labelled, (row,))),
            np.concatenate((self.labels, (label,))),
            np.concatenate((self.importance, (importance,))),
            self.step + 1,
        )

    def without(self, row: int) -> "View":
        """The next step, with the same labels and so the same model."""
        view = replace(self, open=self._closing(row), step=self.step + 1)
        view.__dict__["model"] = self.model
        return view

    def _closing(self, row: int) -> NDArray[np.bool_]:
        still_open = self.open.copy()
        still_open[row] = False
        return still_open

    def rng(self, purpose: int = 0) -> np.random.Generator:
        """A fresh generator that depends only on the seed, the step and the purpose."""
        return np.random.default_rng((self.pool.seed, self.step, purpose))

    @cached_property
    def model(self) -> Model | None:
        """None until two classes have been seen."""
        classes = np.bincount(self.labels).nonzero()[0]
        if len(classes) < 2:
            return None
        targets = classes.searchsorted(self.labels)
        return Model(classes, self.trainer(self.labelled_features, targets, len(classes), self.pool.seed))

    @property
    def fitted(self) -> Model:
        """The model, for strategies: they are asked only once there is one."""
        assert self.model is not None
        return self.model

    @cached_property
    def candidates(self) -> Ints:
        rows, limit = self.open.nonzero()[0], self.pool.shortlist
        if limit is None or len(rows) <= limit:
            return rows
        return rows[np.sort(self.rng(1).choice(len(rows), limit, replace=False))]

    @cached_property
    def candidate_features(self) -> Floats:
        return self.pool.features.take(self.candidates, axis=0)

    @cached_property
    def labelled_features(self) -> Floats:
        return self.pool.features.take(self.labelled, axis=0)

    @cached_property
    def probabilities(self) -> Floats:
        """The model's class probabilities for each candidate."""
        return self.fitted.probabilities(self.candidate_features)

    @cached_property
    def probe_probabilities(self) -> Floats:
        return self.fitted.probabilities(self.pool.probes)
