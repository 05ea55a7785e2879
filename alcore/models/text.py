"""The automatic model for text, pictures and long vectors: the usual blend, plus a nearest-centre model."""

import hashlib
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from alcore.arrays import Floats, Ints, unit
from alcore.models import auto
from alcore.models.base import Estimator, InformedEstimator, Model, Predictor
from alcore.models.centres import centres

CENTRES = "class centres"
# The centres' weight before there is any evidence: in a table of text alone, and beside columns that they do not see.
PRIOR_ALONE, PRIOR_BESIDE = 0.6, 0.15
UNLABELLED_ROWS = 4000
# With this many labels, the members are cross-validated again after every new one.
EARLY_REVIEWS = range(4, 20)


@dataclass(frozen=True, eq=False)
class TextBlend(InformedEstimator):
    columns: Ints
    unlabelled: Floats
    # Each class name's vector, by class id. It is zeros if the name is uninformative. Classes added later have none.
    names: Floats
    prior: float
    _verdicts: dict[bytes, dict[str, float]] = field(default_factory=dict, repr=False)

    def fit(self, features: Floats, labels: Ints, seed: int) -> Model | None:
        if len(classes := self._classes(labels)) < 2:
            return None
        stop = len(labels) if len(labels) in EARLY_REVIEWS else auto.last_review(len(labels))
        evidence = self._evidence(features[:stop], labels[:stop], seed)
        # The other members know only the classes that have labels, so scale their weight by that share.
        seen = len(np.unique(labels))
        others, rest = auto.priors(features.shape[1]) if seen > 1 else {}, (1 - self.prior) * seen / len(classes)
        priors = {CENTRES: self.prior} | {name: rest * prior for name, prior in others.items()}
        weights = auto.weigh(priors, evidence)
        return Model(classes, auto.Blend(self._members(features, labels, classes, seed, set(weights)), weights))

    def _classes(self, labels: Ints) -> Ints:
        return np.union1d(labels, np.flatnonzero(self.names.any(axis=1)))

    def _members(
        self, features: Floats, labels: Ints, classes: Ints, seed: int, wanted: set[str], trees: int = auto.TREES
    ) -> dict[str, Predictor]:
        """Each gives a column for every one of `classes`, though only the centres know those with no label yet."""
        seen, targets = np.unique(labels, return_inverse=True)
        usual = auto.members(features, targets, len(seen), seed, trees, wanted) if len(seen) > 1 else {}
        members = {name: _widened(member, classes.searchsorted(seen), len(classes)) for name, member in usual.items()}
        if CENTRES in wanted:
            names = np.zeros((len(classes), self.names.shape[1]), np.float32)
            names[classes < len(self.names)] = self.names[classes[classes < len(self.names)]]
            fitted = centres(unit(features[:, self.columns]), classes.searchsorted(labels), names, self.unlabelled)
            members[CENTRES] = partial(_on_directions, fitted, self.columns)
        return members

    def _evidence(self, features: Floats, labels: Ints, seed: int) -> dict[str, float]:
        """Like `auto._evidence`, but also counts a row whose class is new, which the centres may know by name."""
        key = hashlib.sha256(labels.tobytes() + features.tobytes() + str(seed).encode()).digest()
        if key not in self._verdicts:
            folds, judged = np.argsort(np.argsort(labels, kind="stable")) % auto.FOLDS, 0
            losses: dict[str, float] = {}
            everyone = {CENTRES, *auto.priors(features.shape[1])}
            for fold in range(auto.FOLDS):
                hidden = folds == fold
                if judged >= auto.MAX_JUDGED or not hidden.any() or len(np.unique(labels[~hidden])) < 2:
                    continue
                classes, judged = self._classes(labels[~hidden]), judged + int(hidden.sum())
                members = self._members(features[~hidden], labels[~hidden], classes, seed, everyone, auto.TREES // 2)
                for name, member in members.items():
                    errors = member(features[hidden]) - (labels[hidden, None] == classes)
                    losses[name] = losses.get(name, 0.0) + float((errors**2).sum())
            self._verdicts[key] = {name: -auto.EVIDENCE * loss / judged**0.5 for name, loss in losses.items()}
        return self._verdicts[key]


def reads_names(estimator: Estimator, columns: Ints | None) -> bool:
    return estimator is auto.blend and columns is not None


def informed(
    estimator: Estimator, features: Floats, columns: Ints | None, names: Floats | None, only_text: bool, seed: int
) -> Estimator | InformedEstimator:
    """The automatic model, told about the table's text. Any other model is left as it is."""
    if columns is None or not reads_names(estimator, columns):
        return estimator
    rows = np.random.default_rng(seed).permutation(len(features))[:UNLABELLED_ROWS]
    names = np.zeros((0, len(columns)), np.float32) if names is None else names
    return TextBlend(columns, unit(features[rows][:, columns]), names, PRIOR_ALONE if only_text else PRIOR_BESIDE)


def _on_directions(member: Predictor, columns: Ints, rows: Floats) -> Floats:
    return member(unit(rows[:, columns]))


def _widened(member: Predictor, places: Ints, width: int) -> Predictor:
    return member if len(places) == width else partial(_in_places, member, places, width)


def _in_places(member: Predictor, places: Ints, width: int, rows: Floats) -> Floats:
    probabilities = np.zeros((len(rows), width), np.float32)
    probabilities[:, places] = member(rows)
    return probabilities
