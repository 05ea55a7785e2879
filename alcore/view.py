"""What a strategy may see: the features, the labels given so far and the current model. Never a hidden label."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Inputs, Ints, unit
from alcore.models.base import InformedTrainer, Model, Trainer, fit
from alcore.models.linear import logistic
from alcore.models.several import SeveralModel
from alcore.targets import ONE, Target

STATE_SIZE = 30
# A project scores this many candidates at a step, however big its table is.
SHORTLIST = 4000
# When a class is wanted, so many of the whole table's likeliest rows join the shortlist.
FRONT_RUNNERS = 20
DENSITY_COMPONENTS = 20
SAMPLE_ROWS = 2000
SKETCH_WIDTH = 24
# Up to so many labels a project refits at every one, and from then on when they have grown by one part in so many.
EVERY_LABEL, GROWTH = 150, 50
# A class's first few labels always bring a refit.
FIRST_OF_A_CLASS = 3
KEPT_FITS = 4


@dataclass(eq=False)
class Pool:
    """What stays the same throughout a run."""

    features: Floats
    seed: int
    # The rows whose sorted scores are the state vector (the DQN paper's V).
    probes: Floats
    # Score at most this many candidates at a step, drawn afresh each time. None scores them all.
    shortlist: int | None = None
    # The columns in which texts are best compared, if the table has text.
    text: Ints | None = None
    # Whether to refit by `labels_in_use`, instead of at every label.
    scheduled: bool = False
    _fits: dict[tuple[int, bytes, bytes], tuple[object, Model | None]] = field(default_factory=dict, init=False)
    _chances: tuple[Model, int, Floats] | None = field(default=None, init=False)

    @property
    def inputs(self) -> Inputs:
        """What the model reads of each row."""
        return self.features

    @property
    def probe_inputs(self) -> Inputs:
        return self.probes

    @cached_property
    def said(self) -> NDArray[np.bool_] | None:
        """In a table with text and some rows that are wholly blank, which rows are not."""
        said = None if self.text is None else np.asarray(self.features.any(axis=1))
        return None if said is None or said.all() else said

    def directions(self, rows: Floats) -> Floats:
        """Unit vectors whose products say how alike these rows of features are."""
        return unit(rows if self.text is None else rows[:, self.text])

    def model(
        self, trainer: Trainer | InformedTrainer, rows: Ints, labels: Ints, wanted: int | None = None
    ) -> Model | None:
        """Between the refits of a schedule, many views have the same model, and it is fitted once."""
        if not self.scheduled or len(labels) <= EVERY_LABEL:
            return fit(trainer, self.inputs[rows], labels, self.seed)
        # A wanted row is too rare to wait for the schedule.
        count = max(labels_in_use(labels), 1 + int(np.flatnonzero(labels == wanted).max(initial=0)))
        rows, labels = rows[:count], labels[:count]
        key = (id(trainer), rows.tobytes(), labels.tobytes())
        # The trainer is kept too, so that no other gets its id.
        found = self._fits.get(key) or (trainer, fit(trainer, self.inputs[rows], labels, self.seed))
        self._fits = dict([*(pair for pair in self._fits.items() if pair[0] != key)][-KEPT_FITS + 1 :]) | {key: found}
        return found[1]

    def chances(self, model: Model, wanted: int) -> Floats:
        """Every row's probability of being wanted. Between refits it is worked out once."""
        known = self._chances
        if known is None or known[0] is not model or known[1] != wanted:
            known = self._chances = model, wanted, model.chances(self.inputs, wanted)
        return known[2]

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


class TermPool(Pool):
    """The model reads sparse terms. The dense features are slow to make, and wait until a strategy asks for them."""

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
        """A blank row is not likely to be wanted, so it needs no rule to come last."""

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


def no_rows() -> Ints:
    return np.zeros(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class View:
    """One moment of a run. It never changes, so whatever it works out is worked out once."""

    pool: Pool
    trainer: Trainer | InformedTrainer
    # True for each row that may still be asked.
    open: NDArray[np.bool_]
    labelled: Ints = field(default_factory=no_rows)
    labels: Ints = field(default_factory=no_rows)
    # 1 / (candidates * chance of being drawn) for each labelled row; 0 if no strategy drew it.
    importance: Floats = field(default_factory=lambda: np.zeros(0))
    step: int = 0
    # The class whose rows are being looked for, if that is the goal.
    wanted: int | None = None
    # If some rows are identical: a number that those share, and which rows are like one that has been asked.
    twins: Ints | None = None
    repeats: NDArray[np.bool_] | None = None
    target: Target = ONE

    def with_label(self, row: int, label: int, importance: float = 0.0) -> "View":
        return View(
            self.pool,
            self.trainer,
            self._closing(row),
            np.concatenate((self.labelled, (row,))),
            np.concatenate((self.labels, (label,))),
            np.concatenate((self.importance, (importance,))),
            self.step + 1,
            self.wanted,
            self.twins,
            # A wanted row's twins are wanted too, and must be read to count as found.
            self.repeats if label == self.wanted else self._repeating(row),
            self.target,
        )

    def without(self, row: int) -> "View":
        """The next step, with the same labels and so the same model."""
        view = replace(self, open=self._closing(row), step=self.step + 1, repeats=self._repeating(row))
        view.__dict__["model"] = self.model
        return view

    def _repeating(self, row: int) -> NDArray[np.bool_] | None:
        return None if self.twins is None or self.repeats is None else self.repeats | (self.twins == self.twins[row])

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
        return self.pool.model(self.trainer, self.labelled, self.labels, self.wanted)

    @property
    def fitted(self) -> Model:
        """The model, for strategies: they are asked only once there is one."""
        assert self.model is not None
        return self.model

    @cached_property
    def turn(self) -> int | None:
        """Where a row can have several classes, the one that this step is about."""
        return self.target.turn(self.labels, self.model.classes, self.step) if self.model else None

    def about(self, turn: int | None) -> "View":
        """What a strategy sees on that turn: two classes, without it and with it. So every strategy works."""
        if turn is None:
            return self
        assert isinstance(self.model, SeveralModel)
        view = replace(self, labels=self.target.has(self.labels, turn) * 1, trainer=logistic, target=ONE)
        view.__dict__.update(model=self.model.about(turn), candidates=self.candidates)
        return view

    @cached_property
    def candidates(self) -> Ints:
        rows, limit = self.open.nonzero()[0], self.pool.shortlist
        if self.repeats is not None and not self.repeats[rows].all():
            rows = rows[~self.repeats[rows]]
        # A blank row is as doubtful as can be, and teaches nothing, so those come last.
        if self.pool.said is not None and self.pool.said[rows].any():
            rows = rows[self.pool.said[rows]]
        if limit is None or len(rows) <= limit:
            return rows
        drawn = rows[np.sort(self.rng(1).choice(len(rows), limit, replace=False))]
        if self.chances is None:
            return drawn
        best = min(FRONT_RUNNERS, limit)
        return np.union1d(drawn, rows[np.argpartition(self.chances[rows], -best)[-best:]])

    @cached_property
    def chances(self) -> Floats | None:
        """Every row's probability of being wanted, once the model knows that class."""
        if self.wanted is None or self.model is None or self.wanted not in self.model.classes:
            return None
        return self.pool.chances(self.model, self.wanted)

    @cached_property
    def candidate_features(self) -> Floats:
        return self.pool.features.take(self.candidates, axis=0)

    @cached_property
    def labelled_features(self) -> Floats:
        return self.pool.features.take(self.labelled, axis=0)

    @cached_property
    def probabilities(self) -> Floats:
        """The model's class probabilities for each candidate."""
        dense = isinstance(self.pool.inputs, np.ndarray)
        return self.fitted.probabilities(self.candidate_features if dense else self.pool.inputs[self.candidates])

    def probabilities_of(self, rows: Ints) -> Floats:
        return self.fitted.probabilities(self.pool.inputs[rows])

    @cached_property
    def probe_probabilities(self) -> Floats:
        return self.fitted.probabilities(self.pool.probe_inputs)
