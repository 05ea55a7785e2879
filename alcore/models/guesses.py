"""A model that starts from a machine's guesses, and learns from the answers how far to trust them.

It is stacking by a conditional logit. A class's score is a weighted sum of three members' scores, plus an offset for
what the row's guess tends to be confused with. Scores have the shape (rows, questions, options): one question with an
option for each class, or with several classes a row, a question for each class with the options no and yes.
"""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

from alcore.arrays import Floats, Inputs, Ints, softmax
from alcore.models import auto
from alcore.models.base import Estimator, InformedEstimator, Model, fit
from alcore.models.guess_columns import GuessColumns
from alcore.models.multilabel import SELDOM_EMPTY, MultiLabelModel, classes_in

NAMES = ("the answers", "the guesses", "the guesses for similar rows")
# The normal priors of the members' weights. Those of the last two grow with the logarithm of the number of options.
# A guess starts heavier than those of similar rows, so that nothing overrules it before there are answers.
MEANS, SPREADS = np.array([1.0, 1.2, 1.0]), np.array([0.4, 2.0, 2.0])
CONFUSION_SPREAD = 0.6
# At this many answers, the prior gives the model that is fitted on them half of its full weight.
FEW_ANSWERS = 10
# Added to each probability, so that no member can rule an option out. It is smaller in a search, which must also rank
# the unlikely rows.
FLOOR, FLOOR_FINDING = 0.04, 0.001
FOLDS, KEPT_REVIEWS = 3, 4


@dataclass(frozen=True, eq=False)
class Scorer:
    """Converts each member's output to scores over one shared list of classes."""

    columns: GuessColumns
    classes: Ints
    several: bool
    floor: float

    def options(self, labels: Ints) -> Ints:
        """The option that each label takes in each question, or -1."""
        if self.several:
            return np.where(labels[:, None] < 0, -1, labels[:, None] >> self.classes & 1)
        return np.where(np.isin(labels, self.classes), self.classes.searchsorted(labels), -1)[:, None]

    def answers(self, model: Model | None, own: Inputs) -> Floats:
        """Log probabilities from the model of the answers. A class that it does not know gets a neutral score."""
        chances = np.full((own.shape[0], len(self.classes)), 0.5 if self.several else 1 / len(self.classes), np.float32)
        if model is not None and own.shape[0]:
            kept = np.isin(model.classes, self.classes)
            share = 1 if self.several else int(kept.sum()) / len(self.classes)
            chances[:, self.classes.searchsorted(model.classes[kept])] = share * model.probabilities(own)[:, kept]
        chances = self._shaped(chances)
        return np.log(chances + self.floor / chances.shape[2])

    def similar(self, similar: Floats) -> Floats:
        shares = np.zeros((len(similar), len(self.classes)), np.float32)
        shares[:, self.classes.searchsorted(self.columns.classes)] = similar.clip(0, 1)
        return self._shaped(shares)

    def _shaped(self, chances: Floats) -> Floats:
        return np.stack([1 - chances, chances], axis=2) if self.several else chances[:, None]


class WantedScorer(Scorer):
    """A faster scorer for a search, which asks only whether a row has its one class."""

    def options(self, labels: Ints) -> Ints:
        return np.where(labels < 0, -1, labels == self.classes[0])[:, None]

    def answers(self, model: Model | None, own: Inputs) -> Floats:
        if model is None or self.classes[0] not in model.classes or not own.shape[0]:
            return super().answers(None, own)
        return np.log(self._shaped(model.class_probabilities(own, int(self.classes[0]))[:, None]) + self.floor / 2)

    def similar(self, similar: Floats) -> Floats:
        return self._shaped(similar[:, self.columns.classes == self.classes[0]].sum(axis=1, keepdims=True).clip(0, 1))


@dataclass(frozen=True)
class Stack(auto.Blend):
    """The fitted model. It sums scores, not probabilities, so `members` is empty and `weights` is only for display."""

    scorer: Scorer
    # The model of the answers alone.
    base: Model | None
    # Both have a row for each option that may be guessed, and a last one for no guess.
    slopes: Floats
    offsets: Floats
    # In a search on sparse inputs, a smaller model that gives only the wanted class's probability, for speed.
    wanted: "Stack | None" = None

    def __call__(self, features: Inputs) -> Floats:
        parts = self.scorer.columns.split(features)
        probabilities = self.of_parts(*parts)
        if self.wanted is None:
            return probabilities
        others, chance = self.scorer.classes != self.wanted.scorer.classes[0], self.wanted.of_parts(*parts)
        return np.where(others, (1 - chance) * probabilities / (probabilities @ others)[:, None], chance)

    def of_parts(self, own: Inputs, guesses: Ints, similar: Floats) -> Floats:
        guessed = self.scorer.options(guesses)
        scores = self.offsets[np.arange(guessed.shape[1]), guessed]
        scores += self.slopes[guessed, :1] * self.scorer.answers(self.base, own)
        scores += self.slopes[guessed, 1:] * self.scorer.similar(similar)
        # Single precision would round the likeliest rows to 1, and lose their order.
        probabilities = softmax(scores.astype(float))
        return probabilities[:, :, 1] if self.scorer.several else probabilities[:, 0]


@dataclass(frozen=True, eq=False)
class GuessBlend(InformedEstimator):
    """`base` is what would be fitted without guesses, and it sees none of the extra columns."""

    base: Estimator | InformedEstimator
    columns: GuessColumns
    several: bool
    wanted: int | None
    _reviews: dict[bytes, list[Model | None]] = field(default_factory=dict, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reviews": {}}

    def fit(self, features: Inputs, labels: Ints, seed: int) -> Model | None:
        own, guesses, similar = self.columns.split(features)
        base = fit(self.base, own, labels, seed)
        given = classes_in(int(np.bitwise_or.reduce(labels))) if self.several else labels
        known = [self.columns.classes, given, base.classes if base else []]
        classes = np.unique(np.concatenate(known).astype(np.int64))
        if len(classes) < (1 if self.several else 2):
            return None
        scorer = Scorer(self.columns, classes, self.several, FLOOR if self.wanted is None else FLOOR_FINDING)
        stack = self._stack(scorer, base, (own, guesses, similar), labels, seed)
        if self.several:
            return _multi_label(stack, labels)
        if self.wanted in classes and not isinstance(own, np.ndarray):
            alone = WantedScorer(self.columns, np.array([self.wanted]), True, scorer.floor)
            wanted = self._stack(alone, base, (own, guesses, similar), labels, seed)
            stack = replace(stack, weights=wanted.weights, wanted=wanted)
        return Model(classes, stack)

    def _stack(
        self, scorer: Scorer, base: Model | None, parts: tuple[Inputs, Ints, Floats], labels: Ints, seed: int
    ) -> Stack:
        own, guesses, similar = parts
        rows, answers = self._held_out(scorer, own, labels, seed)
        truth, guessed = scorer.options(labels[rows]), scorer.options(guesses[rows])
        options, said = answers.shape[2], guessed[:, 0] >= 0
        members = np.stack([answers, guessed[..., None] == np.arange(options), scorer.similar(similar[rows])], axis=3)
        scale = np.array([len(labels) / (len(labels) + FEW_ANSWERS), *[1 + np.log(options)] * 2])
        # Ignore similar rows' guesses after many answers with no find, or the search would stay in one region.
        if self.wanted is not None and len(labels) >= FEW_ANSWERS and self.wanted not in labels:
            scale[2] = 0
        weights, offsets = _conditional_logit(members[said], truth[said], guessed[said], scale)
        # A member's displayed share is its weight times how much its scores vary between rows.
        reach = weights * (members.std(axis=0).mean(axis=(0, 1)) if len(rows) >= FEW_ANSWERS else 1) + 1e-9
        # Fit separate weights for rows with no guess. Every answer can be used, by hiding its guess.
        members[..., 1] = 0
        blind, levels = _conditional_logit(members, truth, np.zeros_like(guessed), scale)
        offsets = np.concatenate([offsets + weights[1] * np.eye(options), levels[:, :1]], axis=1)
        slopes = np.array([*[weights[::2]] * options, blind[::2]], np.float32)
        shown = auto.weigh(dict(zip(NAMES, reach, strict=True)), {})
        return Stack({}, shown, scorer, base, slopes, offsets.astype(np.float32))

    def _held_out(self, scorer: Scorer, own: Inputs, labels: Ints, seed: int) -> tuple[Ints, Floats]:
        """Returns answered rows, and their scores from base models that were fitted without them.

        Those models are refitted two answers after the automatic model's own cross-validation, so that the two slow
        steps never fall on the same answer.
        """
        stop = auto.last_review(len(labels) - 2)
        folds = np.zeros(len(labels), np.int64)
        folds[:stop] = np.argsort(np.argsort(labels[:stop], kind="stable")) % FOLDS
        seen = own[:stop]
        parts = [seen] if isinstance(seen, np.ndarray) else [seen.indptr, seen.indices, seen.data]
        key = hashlib.sha256(b"".join(part.tobytes() for part in [*parts, labels[:stop], np.array([seed])])).digest()
        if (models := self._reviews.get(key)) is None:
            # With many answers, one fold is enough.
            taught = [np.flatnonzero(folds[:stop] != fold) for fold in range(FOLDS if stop < auto.MAX_JUDGED else 1)]
            models = self._reviews[key] = [fit(self.base, own[rows], labels[rows], seed) for rows in taught]
            for old in list(self._reviews)[:-KEPT_REVIEWS]:
                self._reviews.pop(old, None)
        hidden = [np.flatnonzero(folds == fold) for fold in range(len(models))]
        scores = [scorer.answers(model, own[rows]) for model, rows in zip(models, hidden, strict=True)]
        return np.concatenate(hidden), np.concatenate(scores)


def _conditional_logit(members: Floats, truth: Ints, guessed: Ints, scale: Floats) -> tuple[Floats, Floats]:
    """The likeliest weights of the members, none negative, and offsets by question, guessed option and option."""
    _, questions, options, count = members.shape
    means, spreads, offsets = MEANS * scale, SPREADS * scale, np.zeros((questions * options, options))
    used, groups = np.unique((guessed + options * np.arange(questions)).ravel(), return_inverse=True)
    cells = (options * groups[:, None] + np.arange(options)).ravel()
    flat, right = members.reshape(-1, count).astype(float), options * np.arange(truth.size) + truth.ravel()

    def loss(z: Floats) -> tuple[float, Floats]:
        """Each parameter is counted in standard deviations from its prior mean."""
        scores = flat @ (means + spreads * z[:count]) + CONFUSION_SPREAD * z[count:][cells]
        errors = softmax(scores.reshape(-1, options)).ravel()
        value = z @ z / 2 - np.log(errors[right] + 1e-300).sum()
        errors[right] -= 1
        return value, z + np.concatenate([spreads * (errors @ flat), CONFUSION_SPREAD * np.bincount(cells, errors)])

    z = np.zeros(count + options * len(used))
    if truth.size:
        bounds = [(low, None) for low in -MEANS / SPREADS] + [(None, None)] * (len(z) - count)
        z = minimize(loss, z, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-5}).x
    offsets[used] = CONFUSION_SPREAD * z[count:].reshape(-1, options)
    return np.maximum(means + spreads * z[:count], 0), offsets.reshape(questions, options, options)


def _multi_label(stack: Stack, labels: Ints) -> MultiLabelModel:
    """Wraps a stack for several classes a row. Thresholds move from 0.5 towards the base model's, by its weight."""
    classes, base = stack.scorer.classes, stack.base
    cuts = np.full((2, len(classes)), 0.5)
    if isinstance(base, MultiLabelModel):
        moves = np.stack([base.thresholds, base.borders]) - 0.5
        cuts[:, classes.searchsorted(base.classes)] += stack.weights.get(NAMES[0], 0) * moves
    return MultiLabelModel(classes, stack, cuts[0], cuts[1], (labels == 0).sum() + 1 <= SELDOM_EMPTY * len(labels))
