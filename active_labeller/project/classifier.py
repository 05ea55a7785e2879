"""A project's model as a scikit-learn classifier of raw DataFrames. It needs no project file."""

import warnings
from dataclasses import dataclass
from typing import Any, Self, SupportsIndex

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from active_labeller.features.cells import cells_of
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of
from active_labeller.features.matching import match_table
from active_labeller.features.matrix import Features
from active_labeller.features.term_features import TermFeatures
from active_labeller.features.values import is_missing
from active_labeller.labels.answers import Answers, Names
from active_labeller.pickles import pack, unpack
from active_labeller.reports.export import model_of
from active_labeller.reports.report import Report
from active_labeller.tables.typed import read_dataframe, text_of
from active_labeller.wording import listed
from alcore.arrays import Floats, Inputs, Ints
from alcore.errors import InputError
from alcore.models.base import Estimator, InformedEstimator, Model, fit


@dataclass(frozen=True, eq=False, repr=False)
class Recipe:
    """How a project reads rows and learns from them."""

    columns: dict[str, Column]
    # The project's table, as far as matching another with it needs.
    own: pd.DataFrame
    features: Features | TermFeatures
    estimator: Estimator | InformedEstimator
    seed: int
    classes: dict[int, str]
    names: Names

    def inputs(self, frame: Any) -> Inputs:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(
                "The classifier takes a DataFrame with the project's columns. In a Pipeline, call "
                'set_output(transform="pandas").'
            )
        if not len(frame):
            raise InputError("The table has no rows of data.")
        matched = match_table(read_dataframe(frame, []), self.own, self.columns)
        for warning in matched.warnings:
            warnings.warn(warning, stacklevel=3)
        return self.features.transform(matched.frame)

    def __repr__(self) -> str:
        return f"<{len(self.classes)} classes>"

    def __deepcopy__(self, memo: dict) -> Self:
        """It never changes, and scikit-learn copies it for every fold."""
        return self


class Classifier(ClassifierMixin, BaseEstimator):
    """Get one from `Project.classifier()`, fitted. Its classes are the project's names, sorted."""

    model_: Model

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        # A user's subclass is not ours to name.
        return (unpack, (pack(self),)) if type(self).__module__ == __name__ else super().__reduce_ex__(protocol)

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learns afresh from these rows alone, with the project's features and kind of model. Without `y`, it stays."""
        if y is None:
            check_is_fitted(self)
            return self
        labels = self._labels(y, len(X))
        if (model := fit(self.recipe.estimator, self.recipe.inputs(X), labels, self.recipe.seed)) is None:
            raise InputError("There is too little to learn from. Give rows of at least two classes.")
        return self._holding(model)

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        """A column for each of `classes_`. One that the model has not learned is all zeros."""
        check_is_fitted(self)
        known = self.model_.all_probabilities(self.recipe.inputs(X)).astype(float)
        # A tie goes to the class that the project would name, which need not be the first in the alphabet.
        known[np.arange(len(known)), known.argmax(axis=1)] += 1e-12
        return self._columns(known / known.sum(axis=1, keepdims=True))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> float:
        """The share that is right. Classes are names, so the label 1 is the class "1"."""
        check_is_fitted(self)
        answers = Answers(self.recipe.classes, self.recipe.names)
        right = self.model_.guess(self.recipe.inputs(X))[0] == [answers.label(one) for one in self._answers(y)]
        return float(np.average(right, weights=sample_weight))

    def _labels(self, y: Any, rows: int) -> Ints:
        answers = Answers(self.recipe.classes, self.recipe.names)
        labels = np.array([answers.label(answer) for answer in self._answers(y)], np.int64)
        if answers.new_classes:
            known = listed(list(self.recipe.classes.values()))
            raise InputError(f"The project has no class {answers.new_classes[0]!r}. Its classes: {known}.")
        if len(labels) != rows:
            raise InputError(f"There are {rows:,} rows and {len(labels):,} labels.")
        return labels

    def _answers(self, y: Any) -> list[Any]:
        return list(map(text_of, y))

    def _columns(self, known: Floats) -> Floats:
        probabilities = np.zeros((len(known), len(self.classes_)))
        probabilities[:, self.classes_.searchsorted([self.recipe.classes[one] for one in self.model_.classes])] = known
        return probabilities

    def _holding(self, model: Model) -> Self:
        self.model_, self.classes_ = model, np.array(sorted(self.recipe.classes.values()), object)
        return self


class MultiLabelClassifier(Classifier):
    """As scikit-learn does with several classes a row, it gives a column for each of `classes_`."""

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        check_is_fitted(self)
        return self._columns(self.model_.all_probabilities(self.recipe.inputs(X)))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        guesses, has = self.model_.guess(self.recipe.inputs(X))[0], self.recipe.names.label_type.has
        return self._columns(1.0 * np.column_stack([has(guesses, one) for one in self.model_.classes])).astype(int)

    def _answers(self, y: Any) -> list[Any]:
        """Lists of names, joined names, or such columns."""
        flags = isinstance(y, np.ndarray | pd.DataFrame) and y.ndim == 2
        if isinstance(y, pd.DataFrame) and set(y) == set(self.classes_):
            y = y[list(self.classes_)]
        return [self.classes_[row] for row in np.asarray(y, bool)] if flags else list(y)


def classifier_of(report: Report) -> Classifier:
    model, data = model_of(report), report.data
    features = data.terms if report.reads_terms else report.features.portable()
    own = pd.DataFrame({name: _for_matching(data.frame[name], data.settings.columns.get(name)) for name in data.frame})
    recipe = Recipe(
        data.settings.columns,
        own,
        features,
        report.learner.view.estimator,
        data.settings.seed,
        report.classes,
        report.state.naming,
    )
    return (MultiLabelClassifier if report.several else Classifier)(recipe)._holding(model)


def _for_matching(cells: pd.Series, column: Column | None) -> pd.Series:
    """Of texts and unused columns, only which cells are filled."""
    if column and kind_of(column).part and not kind_of(column).has_words:
        return cells
    return pd.Series(np.where(is_missing(cells_of(cells)), "", "x"), dtype="str")
