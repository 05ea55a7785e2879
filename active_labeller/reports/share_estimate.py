"""Estimates the classes' shares of any part of a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.learning.files import File
from active_labeller.reports.report import Report
from alcore.arrays import Floats, Ints
from alcore.estimation.label_quality import cross_validated
from alcore.estimation.shares import count_interval, expected_counts, fitted_factors, fitted_power, shifted, tempered

# A larger number of unknown rows is thinned to about this many.
SAMPLE_ROWS = 50_000


class _Rows(NamedTuple):
    """Some rows as the model sees them, when it has not learned from them."""

    rows: Ints
    guesses: Ints
    # A column for each of the project's classes.
    probabilities: Floats

    def within(self, inside: NDArray[np.bool_]) -> "_Rows":
        kept = inside[self.rows]
        return _Rows(self.rows[kept], self.guesses[kept], self.probabilities[kept])

    def joined(self, other: "_Rows") -> "_Rows":
        rows, guesses = np.r_[self.rows, other.rows], np.r_[self.guesses, other.guesses]
        return _Rows(rows, guesses, np.vstack([self.probabilities, other.probabilities]))


class ShareEstimate:
    """Estimates each class's share by correcting the model's guesses with the check rows.

    The check rows are a sample of the unknown rows and of the rows that were picked by hand after them. So a count is
    estimated for both together, and the picked rows' known classes are then subtracted.
    """

    def __init__(self, report: Report, file: File | None = None) -> None:
        """With a `file`, it goes by that one's check rows, and is only for its rows."""
        files, moment = report.data.files if file is None else [file], report.moment
        grades, sample = report.grades if file is None else moment.grades_of(files), moment.check_sample_of(files)
        self._report, self._known, self._order_known = report, report.evidence.known.copy(), sample.order_known
        self._weights, self._classes = np.ones(report.rows), np.array(list(report.classes))
        if grades is None or not report.evidence.unknown.any():
            self._checks = None
            return
        rows, duplicates = report.data.holdout[np.flatnonzero(grades.graded)], report.data.duplicates
        self._outside = report.evidence.outside_the_draw(files) + grades.imbalance
        # Whether the model was right is judged strictly, but a class is counted by the label as it now stands.
        self._known[rows] = np.where(self._known[rows] < 0, grades.truth, self._known[rows])
        if report.evidence.copies_count:
            # Leave out rows with very many copies: they were sure to be drawn, and say nothing of the other rows.
            rows = rows[np.bincount(duplicates.groups)[duplicates.groups[rows]] <= max(1, grades.rows / len(rows))]
        unknown = np.concatenate([one.rows.start + np.flatnonzero(self._known[one.slice] < 0) for one in files])
        some = unknown[:: 1 + len(unknown) // SAMPLE_ROWS]
        picked = sample.picked if grades.picked else sample.picked[:0]
        self._weights[picked] = sample.weights[: len(picked)]
        # A strategy over-samples rare classes. Allow for that once it has taken as many rows as one check row
        # represents.
        taken = np.concatenate([report.evidence.taken_by_strategy(one, sample) for one in files])
        left_out = self._left_out(np.r_[picked, taken] if len(taken) * len(rows) >= len(unknown) else picked)
        self._checks, self._unknown, self._taken = self._seen(rows), self._seen(some), left_out
        self._picked = left_out.within(np.isin(np.arange(report.rows), picked))
        self._skewed = report.evidence.taught_by_hand
        self._powers = [fitted_power(*self._as_columns(self._checks, one)[::2]) for one in self._questions]

    def _seen(self, rows: Ints) -> _Rows:
        view = self._report.learner.view
        found = (
            view.fitted.all_probabilities(view.pool.inputs[rows])
            if len(rows)
            else np.zeros((0, len(view.fitted.classes)))
        )
        probabilities = np.zeros((len(rows), len(self._classes)))
        known = np.isin(view.fitted.classes, self._classes)
        probabilities[:, self._classes.searchsorted(view.fitted.classes[known])] = found[:, known]
        return _Rows(rows, view.fitted.decide(found)[0], probabilities)

    def _left_out(self, rows: Ints) -> _Rows:
        """The model has learned most of these rows by heart, so cross-validation says what it would make of them."""
        seen, view = self._seen(rows), self._report.learner.view
        if np.isin(rows, view.labelled).any():
            copies = self._report.data.duplicates.groups[view.labelled]
            judged = (
                view.pool.inputs,
                view.estimator,
                view.labelled,
                view.labels,
                copies,
                view.pool.seed,
                view.label_type,
            )
            found, guesses = cross_validated(*judged)
            places = pd.Index(view.labelled).get_indexer(rows)
            taught = (places >= 0) & (guesses[places] >= 0)
            seen.guesses[taught], seen.probabilities[taught] = guesses[places[taught]], 0
            columns = self._classes.searchsorted(view.label_type.seen(view.labels))
            seen.probabilities[np.ix_(taught, columns)] = found[places[taught]]
        return seen

    @property
    def _lines(self) -> list[int | None]:
        """The classes, and then None for "none of these"."""
        return [*self._classes.tolist(), *[None] * self._report.several]

    @property
    def _questions(self) -> list[int | None]:
        """With several classes a row, each line is a question of its own. Otherwise one question covers them all."""
        return self._lines if self._report.several else [None]

    def _has(self, labels: Ints, one: int | None) -> NDArray[np.bool_]:
        return labels == 0 if one is None else self._report.label_type.has(labels, one)

    def _as_columns(self, seen: _Rows, one: int | None) -> tuple[Floats, Ints, Ints]:
        """For one question: the probability of each answer, the guessed answer, and the true one where it is known."""
        truth = self._known[seen.rows]
        if not self._report.several:
            return seen.probabilities, self._classes.searchsorted(seen.guesses), self._classes.searchsorted(truth)
        yes = (
            (1 - seen.probabilities).prod(axis=1)
            if one is None
            else seen.probabilities[:, self._classes.searchsorted(one)]
        )
        return np.column_stack([1 - yes, yes]), 1 * self._has(seen.guesses, one), 1 * self._has(truth, one)

    def of(self, inside: NDArray[np.bool_]) -> pd.DataFrame:
        known = self._known[inside]
        sure, unknown = self._counts(known[known >= 0]), int((known < 0).sum())
        value, low, high = np.full(len(sure), np.nan if unknown else 0.0), 0 * sure, 0 * sure + unknown
        if unknown and self._checks is not None and len(self._checks.within(inside).rows):
            value, low, high = self._among_unknown(inside, unknown)
        names = [self._report.label_type.blank if one is None else self._report.classes[one] for one in self._lines]
        table = pd.DataFrame({"value": value, "low": low, "high": high}, pd.Index(names, name="class"))
        return (table.add(sure, axis=0) / len(known)).assign(rows=len(known), none=[one is None for one in self._lines])

    def _counts(self, labels: Ints, weights: Floats | float = 1.0) -> Floats:
        return np.array([(self._has(labels, one) * weights).sum() for one in self._lines], float)

    def _among_unknown(self, inside: NDArray[np.bool_], unknown: int) -> tuple[Floats, Floats, Floats]:
        assert self._checks is not None
        checks, rest = self._checks.within(inside), self._unknown.within(inside)
        weights = np.full(len(rest.rows), unknown / max(len(rest.rows), 1))

        def allowing_for(gone: _Rows) -> Floats:
            gone = gone.within(inside)
            counts = self._counts(self._known[gone.rows], self._weights[gone.rows])
            return self._corrected(checks, rest.joined(gone), np.r_[weights, self._weights[gone.rows]]) - counts

        # The estimate uses the model's probabilities, which already allow for the strategy's picks. The interval does
        # not.
        found = np.array([allowing_for(self._picked)[0], *allowing_for(self._taken)[1:]])
        if len(self._picked.rows) and not self._order_known:
            # The rows may have been picked before the check rows or after, so the interval covers both.
            before = self._corrected(checks, rest, weights)
            found = np.array([(found[0] + before[0]) / 2, np.minimum(found, before)[1], np.maximum(found, before)[2]])
        value, outside = found[0].clip(0, unknown), self._outside
        if not self._report.several and value.sum():
            value *= unknown / value.sum()
        return (
            value,
            np.minimum(found[1] - outside, value).clip(0),
            np.maximum(found[2] + outside, value).clip(0, unknown),
        )

    def _corrected(self, checks: _Rows, rest: _Rows, weights: Floats) -> Floats:
        """The value and the two ends, with a column for each line."""
        values = []
        for one, power in zip(self._questions, self._powers, strict=True):
            (probabilities, parts, _), (checked, *answered) = self._as_columns(rest, one), self._as_columns(checks, one)
            probabilities = tempered(probabilities, power)
            if self._skewed:
                probabilities = shifted(probabilities, fitted_factors(tempered(checked, power), answered[1]))
            counts = expected_counts(probabilities, parts, weights, *answered)
            values += list(counts[1:] if self._report.several else counts)
        truth = self._known[checks.rows]
        ends = [
            count_interval(self._has(rest.guesses, one), weights, self._has(checks.guesses, one), self._has(truth, one))
            for one in self._lines
        ]
        return np.vstack([values, np.transpose(ends)])
