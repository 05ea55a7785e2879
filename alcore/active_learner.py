"""The public loop on arrays. It checks what callers give, numbers their classes, and drives a `Learner`."""

from collections.abc import Iterable, Set
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alcore.array_pool import ArrayPool, checked_matrix
from alcore.arrays import Floats, Ints
from alcore.errors import InputError, whole_number
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.models.own_classifier import OwnClassifier, in_order
from alcore.models.scikit_learn import ScikitEstimator
from alcore.strategies.base import Memory, Query, Strategy
from alcore.strategies.dqn_inputs import state_vector
from alcore.strategies.registry import STRATEGIES, make_strategy
from alcore.view import View

MAX_SEED = 2**32 - 1


class _Change(NamedTuple):
    """What undo needs to reverse one call. Keeping each whole learner would use too much memory."""

    closed: list[int]
    label_count: int
    # The earlier labels, if any was replaced.
    labels: Ints | None
    step: int
    memory: Memory
    answered: dict[int, Query]


class ActiveLearner:
    """Chooses which rows of a matrix to label next, and learns from the labels.

    Parameters
    ----------
    X : array, sparse matrix, list of rows or DataFrame of numbers
        The rows to choose from, one column for each feature. They need not be scaled.
    y : sequence, optional
        The labels that are already known, one for each row. None or NaN means unlabelled.
    classes : sequence, optional
        The classes to expect. The first queries try to find a row of each. Other classes can still be taught.
    estimator : str or scikit-learn classifier
        "auto", "logistic", "linear-svm", "svm" or "forest". A classifier is cloned, and is fitted on `X` as given.
    strategy : str
        The rule that chooses the rows: "deal", "dqn", "uncertainty", "random", or any other built-in strategy or one
        added with `register_strategy`.
    random_state : int or None
        The same seed and the same calls give the same rows. None takes a fresh seed.

    Examples
    --------
    >>> X = np.array([[1.0], [2.0], [3.0], [7.0], [8.0], [9.0]])
    >>> learner = ActiveLearner(X, ["low", None, None, None, None, "high"], estimator="logistic")
    >>> rows = learner.query(2)
    >>> learner.teach(rows, ["low" if X[row, 0] < 5 else "high" for row in rows])
    >>> learner.predict([[0.0], [10.0]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        classes: Any = None,
        estimator: Any = "auto",
        strategy: str = "deal",
        random_state: int | None = 0,
    ) -> None:
        if isinstance(strategy, str) and strategy in STRATEGIES and STRATEGIES[strategy].finds:
            raise InputError(
                f"The strategy {strategy} searches for one class, which ActiveLearner cannot do. "
                "Choose another strategy, or use Project.create with find=."
            )
        player, fitter, matrix = make_strategy(strategy), make_estimator(estimator), checked_matrix(X)
        expected = [] if classes is None else checked_labels("classes", classes)
        if None in expected:
            raise InputError("classes cannot hold None or NaN, which mean that a row has no label.")
        given = [] if y is None else checked_labels("y", y, matrix.shape[0])
        # The loop numbers the classes as they arrive, so that a new class changes no earlier label.
        self._numbers: dict[Any, int] = {}
        self._expected = np.unique(np.array(self._numbered(expected), dtype=np.int64))
        rows = np.array([row for row, label in enumerate(given) if label is not None], dtype=np.int64)
        labels = np.array(self._numbered(given[row] for row in rows), dtype=np.int64)
        still_open = np.ones(matrix.shape[0], dtype=bool)
        still_open[rows] = False
        self._strategy, self._pool = strategy, ArrayPool(matrix, fitter, checked_seed(random_state))
        self._columns = list(X.columns) if hasattr(X, "columns") else None
        own = OwnClassifier(estimator, self._numbers) if isinstance(fitter, ScikitEstimator) else None
        view = View(self._pool, own or fitter, still_open, rows, labels, np.zeros(len(rows)))
        self._learner = Learner(self._minding_copies(view), player, {}, max(2, len(self._numbers)))
        # The rows handed out since the last change, and every query that still waits for its answer.
        self._batch: list[int] = []
        self._waiting: dict[int, Query] = {}
        self._history: list[_Change] = []

    def query(self, n: int = 1) -> Ints:
        """Choose the rows to label next.

        Asking again gives the same rows until something is taught, skipped or undone. A row that gets no answer
        may be chosen again later.

        Parameters
        ----------
        n : int
            How many rows to choose.

        Returns
        -------
        array of int
            The positions in `X` of `n` different rows, or of all the rows that are left if there are fewer.
        """
        if type(n) is not int or n < 1:
            n = whole_number("n", n, 1, 10**9)
        if n > len(self._batch):
            for query in self._learner.batch(n - len(self._batch), self._batch):
                self._batch.append(query.row)
                self._waiting[query.row] = query
        return np.array(self._batch[:n], dtype=np.int64)

    def teach(self, rows: Any, labels: Any) -> None:
        """Label one row or several. A row that already has a label gets the new one.

        Parameters
        ----------
        rows : int or sequence of int
            Positions in `X`. They can come from any earlier query, in any order, and need not have been queried.
        labels : a class, or a sequence of classes
            One for each row. A class can be any hashable value except None or NaN.
        """
        # A tuple given for a single row is one class, not several labels.
        many = _is_sequence(rows if isinstance(labels, tuple) else labels)
        if isinstance(rows, Set) and len(rows) > 1:
            raise InputError("The rows must be in the order of their labels, so give a list and not a set.")
        rows = self._checked_rows(rows)
        labels = checked_labels("labels", labels if many else [labels], len(rows))
        if None in labels:
            raise InputError("A label cannot be None or NaN. Use skip for a row that you cannot label.")
        if rows:
            taught = dict(zip(rows, self._numbered(labels), strict=True))
            self._change(self._learner.answer_batch(taught, self._waiting), taught)

    def skip(self, rows: Any) -> None:
        """Never ask about these rows (a position in `X`, or several). They keep any label, and can be taught."""
        if rows := self._checked_rows(rows):
            learner = self._learner
            for row in rows:
                learner = learner.skip(row)
            self._change(learner, set(rows))

    def undo(self) -> bool:
        """Take back the last call of `teach` or `skip`. Returns False if there is none."""
        if not self._history:
            return False
        change, view = self._history.pop(), self._learner.view
        still_open, kept = view.open.copy(), slice(change.label_count)
        still_open[change.closed] = True
        labels = view.labels[kept] if change.labels is None else change.labels
        view = View(view.pool, view.estimator, still_open, view.labelled[kept], labels, view.importance[kept])
        self._learner = replace(self._learner, view=self._minding_copies(view, change.step), memory=change.memory)
        self._batch, self._waiting = [], self._waiting | change.answered
        return True

    @property
    def classes_(self) -> NDArray[Any]:
        """The expected classes and those that some row has, sorted if they can be."""
        return _as_array(self._classes())

    def predict_proba(self, X: Any) -> Floats:
        """For each row of `X`, the probability of each of `classes_`. A class that no row has yet gets 0."""
        if (model := self._learner.view.model) is None:
            raise InputError("There is no model yet. Teach rows of at least two different classes first.")
        if self._columns and hasattr(X, "columns") and list(X.columns) != self._columns:
            if missing := [name for name in self._columns if name not in X.columns]:
                raise InputError(f"X lacks the column {missing[0]!r}, which the learner was made with.")
            X = X[self._columns]
        known = model.all_probabilities(self._pool.inputs_of(checked_matrix(X, self._pool.width)))
        probabilities = np.zeros((len(known), len(self._numbers)))
        probabilities[:, model.classes] = known / known.sum(axis=1, keepdims=True, dtype=float)
        return probabilities[:, self._numbered(self._classes())]

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row of `X`, which has the same columns as the pool."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def state_vector(self) -> Floats | None:
        """The model's sorted scores for 30 fixed rows, which show how sure it is. None until there is a model."""
        return None if self._learner.view.model is None else state_vector(self._learner.view)

    def expert_weights(self) -> dict[str, float] | None:
        """For a strategy that combines others, such as "deal", the weight that each has now. Otherwise None."""
        return self._learner.strategy.expert_weights(self._learner.view, self._learner.memory)

    def __getstate__(self) -> dict[str, Any]:
        # Pickle the strategy by name, because a registered scorer may be a lambda.
        return vars(self) | {"_learner": replace(self._learner, view=replace(self._learner.view), strategy=Strategy())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _learner=replace(state["_learner"], strategy=make_strategy(state["_strategy"])))

    def _change(self, learner: Learner, rows: Iterable[int]) -> None:
        before = self._learner.view
        closed, answered, replaced = [], {}, None
        for row in rows:
            if before.open[row]:
                closed.append(row)
            else:
                replaced = before.labels
            if row in self._waiting:
                answered[row] = self._waiting.pop(row)
        self._history.append(_Change(closed, len(before.labels), replaced, before.step, self._learner.memory, answered))
        self._learner, self._batch = learner, []

    def _classes(self) -> list[Any]:
        names = list(self._numbers)
        return in_order(names[number] for number in np.union1d(self._expected, self._learner.view.labels))

    def _minding_copies(self, view: View, step: int = 0) -> View:
        """Marks the duplicates of rows that have been asked, so that they are asked only when no other row is left."""
        copies = self._pool.duplicates
        repeats = None if copies is None else np.isin(copies, copies[~view.open])
        return replace(view, step=step, duplicates=copies, repeats=repeats)

    def _numbered(self, labels: Iterable[Any]) -> list[int]:
        return [self._numbers.setdefault(label, len(self._numbers)) for label in labels]

    def _checked_rows(self, rows: Any) -> list[int]:
        count = len(self._pool.features)
        rows = _as_list(rows) if _is_sequence(rows) else [rows]
        for row in rows:
            if not (type(row) is int or isinstance(row, np.integer)) or not 0 <= row < count:
                raise InputError(f"A row must be a whole number from 0 to {count - 1:,}, not {row!r}.")
        return list(map(int, rows))


def checked_seed(random_state: int | None) -> int:
    if random_state is None:
        return int(np.random.default_rng().integers(MAX_SEED))
    return whole_number("random_state", random_state, 0, MAX_SEED)


def checked_labels(name: str, values: Any, rows: int | None = None) -> list[Any]:
    """Plain Python values, with None for each one that is missing."""
    # An array of these types cannot hold a missing or unhashable value, so skip the slow check of each item.
    plain = type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "iubU"
    if not plain and (not _is_sequence(values) or getattr(values, "ndim", 1) != 1 or isinstance(values, dict)):
        raise InputError(f"{name} must be a list or a one-dimensional array.")
    labels = values.tolist() if plain else list(map(_checked_label, _as_list(values)))
    if rows is not None and len(labels) != rows:
        raise InputError(f"There must be one label for each row, but {name} has {len(labels):,} for {rows:,} rows.")
    return labels


def _checked_label(label: Any) -> Any:
    if type(label).__hash__ is None:
        raise InputError(f"A label must be a single value, such as a number or a string, not {label!r}.")
    label = label.item() if isinstance(label, _NUMPY_SCALARS) else label
    try:
        return label if label == label else None
    except TypeError:  # pandas' NA is neither equal nor unequal to itself.
        return None


_NUMPY_SCALARS = (np.number, np.bool_, np.str_, np.bytes_)


def _is_sequence(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return values.ndim > 0
    return hasattr(type(values), "__iter__") and not isinstance(values, str | bytes)


def _as_list(values: Any) -> list[Any]:
    # `tolist` is quicker, but would turn dates into numbers.
    return values.tolist() if isinstance(values, np.ndarray) and values.dtype.kind not in "mM" else list(values)


def _as_array(classes: list[Any]) -> NDArray[Any]:
    """NumPy would turn a mix of types into strings, and tuples into a second axis."""
    types = set(map(type, classes))
    plain = types <= {int, float} or types in ({str}, {bool})
    return np.array(classes) if plain else np.fromiter(classes, dtype=object, count=len(classes))
