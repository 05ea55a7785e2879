"""The rows that can be asked about: their features, and cached values computed from them."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Inputs, Ints, unit
from alcore.models.base import Estimator, InformedEstimator, Model, fit

STATE_SIZE = 30
# A project scores this many candidates at a step, however big its table is.
SHORTLIST = 4000
DENSITY_COMPONENTS = 20
SAMPLE_ROWS = 2000
SKETCH_WIDTH = 24
# A project refits after each of its first EVERY_LABEL labels, and then whenever they have grown by 1/GROWTH.
EVERY_LABEL, GROWTH = 150, 50
# A class's first few labels always bring a refit.
FIRST_OF_A_CLASS = 3
KEPT_FITS = 4


@dataclass(eq=False)
class Pool:
    """The data that stays the same throughout a run."""

    features: Floats
    seed: int
    # The rows whose sorted scores are the state vector (the DQN paper's V).
    probes: Floats
    # Score at most this many candidates at a step, drawn afresh each time. None scores them all.
    shortlist: int | None = None
    # If the table has text, the feature columns that represent it. Similarity is then measured in those alone.
    text: Ints | None = None
    # Whether to refit by `labels_in_use`, instead of at every label.
    scheduled: bool = False
    _fits: dict[tuple[int, bytes, bytes], tuple[object, Model | None]] = field(default_factory=dict, init=False)
    _wanted: tuple[Model, int, Floats] | None = field(default=None, init=False)

    @property
    def inputs(self) -> Inputs:
        """What the model reads of each row."""
        return self.features

    @property
    def probe_inputs(self) -> Inputs:
        return self.probes

    @cached_property
    def said(self) -> NDArray[np.bool_] | None:
        """Which rows are not blank. None if the table has no text, or no blank rows."""
        said = None if self.text is None else np.asarray(self.features.any(axis=1))
        return None if said is None or said.all() else said

    def reseeded(self, seed: int) -> "Pool":
        """A copy with another seed, which shares the values that have been cached so far, except the fits."""
        pool = copy(self)
        pool.seed, pool._fits = seed, {}
        return pool

    def directions(self, rows: Floats) -> Floats:
        """Unit vectors for these rows of features, whose dot products are the rows' cosine similarities."""
        return unit(rows if self.text is None else rows[:, self.text])

    def model(
        self, estimator: Estimator | InformedEstimator, rows: Ints, labels: Ints, wanted: int | None = None
    ) -> Model | None:
        """Fits a model on these labels. On a refit schedule, it uses only `labels_in_use` and caches recent fits."""
        if not self.scheduled or len(labels) <= EVERY_LABEL:
            return fit(estimator, self.inputs[rows], labels, self.seed)
        # Wanted rows are rare and valuable, so each one causes a refit at once.
        count = max(labels_in_use(labels), 1 + int(np.flatnonzero(labels == wanted).max(initial=0)))
        rows, labels = rows[:count], labels[:count]
        key = (id(estimator), rows.tobytes(), labels.tobytes())
        # Holding the estimator stops Python from reusing its id, which is part of the key.
        found = self._fits.get(key) or (estimator, fit(estimator, self.inputs[rows], labels, self.seed))
        self._fits = dict([*(pair for pair in self._fits.items() if pair[0] != key)][-KEPT_FITS + 1 :]) | {key: found}
        return found[1]

    def labels_that_wait(self, labels: Ints) -> list[int]:
        """The classes for which one more label would not be in the next model, because of the refit schedule."""
        if not self.scheduled or len(labels) < EVERY_LABEL:
            return []
        classes, counts = np.unique(labels, return_counts=True)
        return classes[counts >= FIRST_OF_A_CLASS].tolist()

    def wanted_probabilities(self, model: Model, wanted: int) -> Floats:
        """Every row's probability of being wanted. Between refits it is worked out once."""
        known = self._wanted
        if known is None or known[0] is not model or known[1] != wanted:
            known = self._wanted = model, wanted, model.class_probabilities(self.inputs, wanted)
        return known[2]

    @cached_property
    def norms(self) -> Floats:
        return np.maximum(np.sqrt(np.einsum("ij,ij->i", self.features, self.features)), 1e-9)

    @property
    def reads_terms(self) -> bool:
        return not isinstance(self.inputs, np.ndarray)

    @cached_property
    def sample_rows(self) -> Ints:
        return np.random.default_rng(self.seed).permutation(self.inputs.shape[0])[:SAMPLE_ROWS]

    @cached_property
    def sample(self) -> Floats:
        return self.features[self.sample_rows].astype(np.float64)

    @cached_property
    def sketch(self) -> Floats:
        """Each row projected on the table's main axes, with a last column of ones for an intercept."""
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


class TermPool(Pool):
    """A pool whose model reads sparse terms. The slow, dense features are made only if a strategy needs them."""

    def __init__(self, terms: Inputs, dense: Callable[[], Pool], seed: int, probe_rows: Ints) -> None:
        self._terms, self._probe_terms, self._make_dense = terms, terms[probe_rows], dense
        self.seed, self.shortlist = seed, SHORTLIST

    @property
    def inputs(self) -> Inputs:
        return self._terms

    @property
    def probe_inputs(self) -> Inputs:
        return self._probe_terms

    @cached_property
    def said(self) -> None:
        """Always None: a search ranks blank rows low anyway."""

    @cached_property
    def _dense(self) -> Pool:
        return self._make_dense()

    @cached_property
    def features(self) -> Floats:  # type: ignore[override]
        return self._dense.features

    @cached_property
    def probes(self) -> Floats:  # type: ignore[override]
        return self._dense.probes

    @cached_property
    def text(self) -> Ints | None:  # type: ignore[override]
        return self._dense.text


def labels_in_use(labels: Ints) -> int:
    """How many of the labels a project's model is fitted on. It depends on them alone, so undo and reopening agree.

    A refit leaves out the newest label, so that it can be done while the person is still reading that row.

    >>> [labels_in_use(np.arange(count) % 2) for count in (150, 151, 153, 154, 3000)]
    [150, 150, 150, 153, 2972]
    """
    count = EVERY_LABEL
    while (following := count + count // GROWTH) < len(labels):
        count = following
    order = np.argsort(labels, kind="stable")
    place_in_class = np.arange(len(labels)) - labels[order].searchsorted(labels[order])
    return min(len(labels), max(count, 1 + int(order[place_in_class < FIRST_OF_A_CLASS].max())))
