"""A project's model as a scikit-learn classifier of raw DataFrames. It needs no project file."""

import warnings
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self, SupportsIndex

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from active_labeller.features.cells import cells_of
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of
from active_labeller.features.matching import match_table
from active_labeller.features.matrix import Features
from active_labeller.features.term_features import TermFeatures
from active_labeller.features.values import is_missing
from active_labeller.labels.answers import Names, clean_name, find_class
from active_labeller.learning.guess_column import GuessReader
from active_labeller.pickles import pack, unpack
from active_labeller.project.refitting import flags_of, for_classes, values_of
from active_labeller.reports.export import model_of
from active_labeller.reports.report import Report
from active_labeller.tables.album import album_of
from active_labeller.tables.picture_columns import matched_pictures, with_pictures
from active_labeller.tables.typed import read_dataframe, text_of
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
    # How the project's own model reads a column of a machine's guesses. A refit learns without those.
    guesses: GuessReader | None = None

    def inputs(self, frame: Any, with_guesses: bool = False) -> Inputs:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(
                "The classifier takes a DataFrame with the project's columns. In a Pipeline, call "
                'set_output(transform="pandas").'
            )
        if not len(frame):
            raise InputError("The table has no rows of data.")
        matched = match_table(cells := read_dataframe(frame, []), self.own, self.columns)
        pictures = matched_pictures(matched, self.columns, album_of(frame))
        for warning in (*matched.warnings, *(self.guesses.warnings(cells) if self.guesses and with_guesses else ())):
            warnings.warn(warning, stacklevel=3)
        inputs = self.features.transform(with_pictures(matched.frame, pictures))
        return self.guesses.extend(inputs, cells) if self.guesses and with_guesses else inputs

    def id_of(self, value: Any) -> int | None:
        """The project's class that a value of `y` names. The number 1 names the class "1"."""
        return find_class(clean_name(text_of(value)), self.classes)

    def name_of(self, value: Any) -> str:
        """As the project spells it, if it has that class."""
        return clean_name(text_of(value)) if (one := self.id_of(value)) is None else self.classes[one]

    def __repr__(self) -> str:
        return f"<{len(self.classes)} classes>"

    def __deepcopy__(self, memo: dict) -> Self:
        """It never changes, and scikit-learn copies it for every fold."""
        return self


class Classifier(ClassifierMixin, BaseEstimator):
    """A project's model as a scikit-learn classifier that takes raw DataFrames.

    Get one, already fitted, from `Project.classifier()`. It reads cells as the project does, needs no project file,
    and can be pickled.

    Parameters
    ----------
    recipe : Recipe
        How the project turns rows into features, and its kind of model. `Project.classifier()` supplies it.

    Attributes
    ----------
    classes_ : ndarray
        The project's class names, sorted as text. After `fit(X, y)`, the classes in `y`, in their own type.

    Examples
    --------
    >>> import tempfile
    >>> from active_labeller import Project
    >>> table = pd.DataFrame({"kg": [3.1, 4.2, 3.6, 28.5, 31.0, 35.2], "pet": ["cat"] * 3 + ["dog"] * 3})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model = Project.create(f"{folder}/pets.alcore", table, label_column="pet").classifier()
    >>> model.predict(pd.DataFrame({"kg": [3.9, 30.0]})).tolist()
    ['cat', 'dog']
    """

    model_: Model
    classes_: np.ndarray
    # A refit's model counts its classes by their places in `classes_`, and the project's model by their ids.
    _refitted = False

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        # A user's subclass is not ours to name.
        return (unpack, (pack(self),)) if type(self).__module__ == __name__ else super().__reduce_ex__(protocol)

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Trains a new model on these rows alone, with the project's features and kind of model.

        Parameters
        ----------
        X : DataFrame
            Rows with the project's columns.
        y : array-like, optional
            Each row's class. Without it, the fitted model is kept as it is.
        """
        if y is None:
            check_is_fitted(self, msg="%(name)s requires y to be passed, but the target y is None.")
            return self
        inputs, (classes, ids, labels) = self.recipe.inputs(X), self._targets(y)
        _check_lengths(inputs.shape[0], len(labels))
        # scikit-learn's tools renumber classes from 0, so if only some names match, the matches are a coincidence.
        ids = [None] * len(ids) if None in ids else ids
        seen = self.recipe.names.label_type.seen(labels)
        taught = [one if place in seen else None for place, one in enumerate(ids)]
        model = None
        if len(np.unique(labels)) > 1:
            model = fit(for_classes(self.recipe.estimator, taught, labels), inputs, labels, self.recipe.seed)
        if model is None:
            raise InputError("There is too little to learn from. Give rows of more than one class.")
        self.model_, self.classes_, self._refitted = model, classes, True
        # It only notes the columns: another table's are matched by name.
        self.n_features_in_ = (X if isinstance(X, pd.DataFrame) else inputs).shape[1]
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        """Returns an array with a line for each row of the DataFrame `X`, and a column for each of `classes_`.

        A class that the model has not learned gets the probability 0.
        """
        check_is_fitted(self)
        known = self.model_.all_probabilities(self.recipe.inputs(X, not self._refitted)).astype(float)
        # A tie goes to the class that the project would name, which need not be the first in the alphabet.
        known[np.arange(len(known)), known.argmax(axis=1)] += 1e-12
        return self._columns(known / known.sum(axis=1, keepdims=True))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Returns the likeliest class of each row of `X`, a DataFrame with the project's columns."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def score(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> float:
        """Returns the share of the rows that are predicted right.

        Parameters
        ----------
        X : DataFrame
            Rows with the project's columns.
        y : array-like
            The true classes. They are compared by name, so the number 1 matches the class "1".
        sample_weight : array-like, optional
            A weight for each row.
        """
        guessed, given = self._named(self.predict(X)), self._named(y)
        _check_lengths(len(guessed), len(given))
        return float(np.average([a == b for a, b in zip(guessed, given, strict=True)], weights=sample_weight))

    def _targets(self, y: Any) -> tuple[np.ndarray, list[int | None], Ints]:
        """The classes in `y`, the project's id for each, and the rows' labels by the classes' places."""
        values = values_of(y)
        classes, labels, counts = np.unique(values, return_inverse=True, return_counts=True)
        ids = [self.recipe.id_of(one) for one in classes]
        if None in ids:
            check_classification_targets(values)
            self.recipe.names.label_type.check_classes(list(classes), len(classes))
            return classes, ids, labels
        # Spellings that the project reads as one class are learned as the commonest of them.
        commonest = {ids[place]: place for place in counts.argsort(kind="stable")}
        return classes, ids, np.array([commonest[one] for one in ids], np.int64)[labels]

    def _named(self, y: Any) -> list[Any]:
        codes, distinct = pd.factorize(values_of(y))
        return list(np.array([self.recipe.name_of(one) for one in distinct], object)[codes])

    def _columns(self, known: Floats) -> Floats:
        places = self.model_.classes
        if not self._refitted:
            places = self.classes_.searchsorted([self.recipe.classes[one] for one in places])
        probabilities = np.zeros((len(known), len(self.classes_)))
        probabilities[:, places] = known
        return probabilities

    def _project_classes(self) -> np.ndarray:
        return np.array(sorted(self.recipe.classes.values()), object)

    def _of_project(self, model: Model) -> Self:
        self.model_, self.classes_ = model, self._project_classes()
        return self


class MultiLabelClassifier(Classifier):
    """The `Classifier` of a project in which a row can have several classes.

    `predict` returns a 0/1 column for each of `classes_`. In `fit` and `score`, `y` may be such columns, a list of
    names for each row, or names joined by semicolons.

    Examples
    --------
    >>> import tempfile
    >>> from active_labeller import Project
    >>> table = pd.DataFrame({"kg": [3.1, 4.2, 3.6, 28.5, 31.0, 35.2], "tags": ["cat; small"] * 3 + ["dog"] * 3})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     model = Project.create(f"{folder}/pets.alcore", table, label_column="tags", several=True).classifier()
    >>> model.classes_.tolist(), model.predict(pd.DataFrame({"kg": [3.9]})).tolist()
    (['cat', 'dog', 'small'], [[1, 0, 1]])
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        """Returns each row's probability of each of `classes_`. A row's probabilities need not add up to 1."""
        check_is_fitted(self)
        return self._columns(self.model_.all_probabilities(self.recipe.inputs(X, not self._refitted)))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Returns a line for each row of the DataFrame `X`, with a 0/1 column for each of `classes_`."""
        check_is_fitted(self)
        guesses, has = self.model_.guess(self.recipe.inputs(X, not self._refitted))[0], self.recipe.names.label_type.has
        return self._columns(1.0 * np.column_stack([has(guesses, one) for one in self.model_.classes])).astype(int)

    def _targets(self, y: Any) -> tuple[np.ndarray, list[int | None], Ints]:
        if (flags := flags_of(y)) is None:
            binarizer = MultiLabelBinarizer()
            flags, classes = binarizer.fit_transform(self._listed(y)), binarizer.classes_
            ids = [self.recipe.id_of(one) for one in classes]
        elif isinstance(y, pd.DataFrame):
            classes, ids = y.columns.to_numpy(), [self.recipe.id_of(one) for one in y.columns]
        else:
            # `cross_val_predict` strips a DataFrame of its names, so nothing that is learned rests on this order.
            width = flags.shape[1]
            classes = self._project_classes() if width == len(self.recipe.classes) else np.arange(width)
            ids = [None] * width
        self.recipe.names.label_type.check_classes((), len(classes))
        return classes, ids, flags @ (1 << np.arange(len(classes), dtype=np.int64))

    def _listed(self, y: Any) -> list[list[Any]]:
        """Whole numbers stay so, and are then sorted as `MultiLabelBinarizer` would."""
        rows = [self.recipe.names.label_type.names_in(answer) for answer in y]
        if all(isinstance(one, int | np.integer) for row in rows for one in row):
            return rows
        return [[self.recipe.name_of(one) for one in row] for row in rows]

    def _named(self, y: Any) -> list[Any]:
        if (flags := flags_of(y)) is None:
            return [set(map(self.recipe.name_of, row)) for row in self._listed(y)]
        names = [self.recipe.name_of(one) for one in self.classes_]
        if flags.shape[1] != len(names):
            raise InputError(f"There are {len(names):,} classes and {flags.shape[1]:,} columns of labels.")
        if isinstance(y, pd.DataFrame) and set(theirs := [self.recipe.name_of(one) for one in y]) == set(names):
            names = theirs
        return [set(compress(names, row)) for row in flags]


def _check_lengths(rows: int, labels: int) -> None:
    if rows != labels:
        raise InputError(f"There are {rows:,} rows and {labels:,} labels.")


def classifier_of(report: Report) -> Classifier:
    model, data = model_of(report), report.data
    features = data.terms if report.reads_terms else report.features.portable()
    own = pd.DataFrame({name: _for_matching(data.frame[name], data.settings.columns.get(name)) for name in data.frame})
    recipe = Recipe(
        data.settings.columns,
        own,
        features,
        report.plain_estimator,
        data.settings.seed,
        report.classes,
        report.state.naming,
        report.guess_reader,
    )
    return (MultiLabelClassifier if report.several else Classifier)(recipe)._of_project(model)


def _for_matching(cells: pd.Series, column: Column | None) -> pd.Series:
    """What matching needs of a column. For text, pictures, vectors and unused columns, only which cells are filled."""
    if column and kind_of(column).part and not (kind_of(column).has_words or kind_of(column).vectors):
        return cells
    return pd.Series(np.where(is_missing(cells_of(cells)), "", "x"), dtype="str")
