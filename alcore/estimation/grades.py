"""Estimates the share of all rows that have the right class. A person's label counts as right."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints
from alcore.estimation.accuracy import RARE, Accuracy, Z, calibrated, measure
from alcore.label_types import SINGLE_LABEL, LabelType

WEAKENED = 0.05


@dataclass(frozen=True, eq=False)
class Grades:
    """A model's results on its check rows (at least one), and the estimates that follow from them.

    The holdout rows are the random rows that the model does not learn from. Those with a known class are "graded".
    """

    rows: int
    labelled: int
    classes: list[int]
    # For each holdout row: its class or else -1, the model's guess, and its confidence in that.
    holdout_truth: Ints
    holdout_guesses: Ints
    holdout_confidence: Floats
    # Which of them have no label of their own, and which were skipped as check rows.
    unlabelled: NDArray[np.bool_]
    skipped: NDArray[np.bool_]
    # The model on a sample of the rows whose class is unknown.
    sample_guesses: Ints
    sample_confidence: Floats
    # How many labels are the model's guess, accepted in bulk, and how many unlabelled rows are copies of labelled ones.
    accepted: int = 0
    copied: int = 0
    label_type: LabelType = SINGLE_LABEL
    # How many rows were picked by hand after the check rows were drawn, and how many unknown rows the check rows do not
    # represent at all. Both widen the interval.
    picked: float = 0.0
    unvouched: float = 0.0
    # The part of `unvouched` that comes only from strata with slightly too few check rows.
    imbalance: float = 0.0

    @property
    def given(self) -> int:
        """How many labels count as right."""
        return self.labelled - self.accepted

    @cached_property
    def graded(self) -> NDArray[np.bool_]:
        return self.holdout_truth >= 0

    @property
    def truth(self) -> Ints:
        return self.holdout_truth[self.graded]

    @property
    def guesses(self) -> Ints:
        return self.holdout_guesses[self.graded]

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.equal(self.truth, self.guesses)

    @property
    def unknown(self) -> int:
        """How many rows have no known class."""
        return self.rows - self.given - self.copied - int(self.unlabelled[self.graded].sum())

    @property
    def sure(self) -> int:
        """How many rows are known to have the right class. This includes unlabelled rows graded by an answer key."""
        return self.given + self.copied + int(self.right[self.unlabelled[self.graded]].sum())

    @property
    def rare_classes(self) -> list[int]:
        return [one for one in self.classes if self.label_type.has(self.truth, one).sum() < RARE]

    @cached_property
    def export(self) -> Accuracy:
        return self._of(self.sure, self.rows)

    @cached_property
    def accuracy(self) -> Accuracy:
        """The model's accuracy on the unlabelled rows or, if there are none, on the check rows."""
        if self.given < self.rows:
            return self._of(self.sure - self.given, self.rows - self.given)
        found = measure(self.truth, self.guesses)
        assert found is not None
        return found

    @cached_property
    def on_random_rows(self) -> Accuracy:
        """The accuracy on any row of the table. It is often below `accuracy`, since the hard rows get labelled."""
        return self.widened(self._estimate(self.holdout_confidence, self.rows), self.rows)

    @cached_property
    def baseline(self) -> float:
        """The share of the export that would be right if every unlabelled row were given their commonest class.

        It is worked out from the model's own estimate, so that the two agree when the model guesses just that.
        """
        plain = [self.label_type.label([one]) for one in self.classes]
        labels = np.unique(np.concatenate([plain, self.truth, self.guesses, self.sample_guesses]))
        size, (truth, guesses) = len(labels), map(labels.searchsorted, (self.truth, self.guesses))
        right = np.bincount(truth[self.unlabelled[self.graded]], minlength=size).astype(float)
        if self.unknown:
            accuracy, hits = self._on_unknown_rows.value, self.right
            called = np.bincount(labels.searchsorted(self.sample_guesses), minlength=size) / len(self.sample_guesses)
            checked = np.bincount(guesses, minlength=size)
            precision = np.clip(accuracy + np.bincount(guesses, hits - hits.mean(), size) / (checked + RARE), 0, 1)
            # The mistakes among the rows that are called something else, and the part of those that is this class.
            mistakes = np.maximum(0, 1 - accuracy - called * (1 - precision))
            seen = (~hits).sum() - np.bincount(guesses[~hits], minlength=size)
            part = (np.bincount(truth[~hits], minlength=size) + 1) / (seen + max(1, len(self.classes) - 1))
            right += self.unknown * (called * precision + mistakes * part)
        return float(self.given + self.copied + right.max()) / self.rows

    @property
    def weakened(self) -> bool:
        """Whether rows that the check rows do not represent widen the interval noticeably."""
        return self.picked + 2 * (self.unvouched - self.imbalance) > WEAKENED * self.unknown > 0

    def widened(self, found: Accuracy, rows: int) -> Accuracy:
        """Widens an interval for a group of `rows` rows, to allow for the `picked` and `unvouched` ones.

        The low end assumes that the model was right on every picked row, which leaves all its mistakes among the rest.
        The high end assumes the opposite.
        """
        low = found.low - (self.picked * (1 - found.low) + self.unvouched) / rows
        high = found.high + (self.picked * found.high + self.unvouched) / rows
        return replace(found, low=max(0.0, low), high=min(1.0, high))

    def curve(self, steps: list[int], predictions: Ints, accepted: Ints | int = 0) -> dict[str, np.ndarray]:
        """The learning curve: the share of all rows with the right class, for each model so far.

        `steps` gives each model's number of labels, and `predictions` its guesses for the holdout rows. An earlier
        model's accuracy is the last model's, adjusted by the check rows on which the two disagree.
        """
        differs, right = predictions != predictions[-1], predictions[:, self.graded] == self.truth
        wins, losses = (right & ~right[-1]).sum(axis=1), (~right & right[-1]).sum(axis=1)
        share, seen = differs.mean(axis=1), differs[:, self.graded].sum(axis=1) + 1
        lead = (wins - losses) / seen
        doubt = Z * share * np.sqrt(((wins + losses + 1) / seen - lead**2) / (seen + 1))

        labels = np.array([*steps[:-1], self.labelled])
        # At first the unlabelled rows are a random sample. They become less so as the strategy takes rows away.
        drift = np.clip((labels - labels[0]) / max(1, labels[-1] - labels[0]), 0, 1)
        value, low, high = (
            (1 - drift) * getattr(self.on_random_rows, name) + drift * getattr(self.accuracy, name)
            for name in ("value", "low", "high")
        )
        spreads = {"value": 0, "low": -np.hypot(value - low, doubt), "high": np.hypot(high - value, doubt)}
        curve, given = {}, labels - accepted
        for name, spread in spreads.items():
            accuracy = np.clip(np.clip(value + share * lead, 0, 1) + spread, 0, 1)
            curve[name] = (given + (self.rows - given) * accuracy) / self.rows
            curve[name][-1] = getattr(self.export, name)
        # Leave out models that had at least as many labels as a later one, or the line would run backwards.
        shown = np.append(labels[:-1] < np.minimum.accumulate(labels[::-1])[::-1][1:], True)
        return {name: values[shown] for name, values in ({"labels": labels} | curve).items()}

    @cached_property
    def _on_unknown_rows(self) -> Accuracy:
        if not self.unknown:
            return Accuracy(0, 0, 0, len(self.truth))
        return self.widened(self._estimate(self.sample_confidence, self.unknown), self.unknown)

    def _of(self, sure: int, rows: int) -> Accuracy:
        found = self._on_unknown_rows
        value, low, high = ((sure + share * self.unknown) / rows for share in (found.value, found.low, found.high))
        return Accuracy(value, low, high, found.rows)

    def _estimate(self, sample: Floats, rows: int) -> Accuracy:
        found = calibrated(self.right, self.holdout_confidence[self.graded], sample, rows)
        if not self.skipped.any():
            return found
        # A row may have been skipped for being hard, so the low end takes it as wrong.
        asked, right = self.graded | self.skipped, self.holdout_truth == self.holdout_guesses
        return replace(
            found, low=min(found.low, calibrated(right[asked], self.holdout_confidence[asked], sample, rows).low)
        )
