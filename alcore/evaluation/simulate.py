"""Learning curves from a matrix and its known labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from alcore.active_learner import MAX_SEED, ActiveLearner, checked_labels, checked_seed
from alcore.array_pool import checked_matrix
from alcore.arrays import Floats
from alcore.errors import InputError, choice, whole_number
from alcore.strategies.registry import STRATEGIES

POOL_SHARE, MAX_TEST_ROWS = 0.7, 3000


def simulate(
    X: Any,
    y: Any,
    strategies: str | Sequence[str] = ("uncertainty", "dqn", "deal", "random"),
    budget: int = 100,
    batch: int = 1,
    trials: int = 10,
    estimator: Any = "auto",
    random_state: int | None = 0,
) -> dict[str, Floats]:
    """Run an `ActiveLearner` for each strategy, answer it from `y`, and measure its accuracy on held-out rows.

    A trial takes 70% of the rows as the pool, and tests on up to 3,000 of the rest. It starts with one labelled
    row of each class. Every strategy gets the same splits and starting rows, so their trials can be paired.

    Parameters
    ----------
    X : array, sparse matrix, list of rows or DataFrame of numbers
        The rows, one column for each feature.
    y : sequence
        The class of every row.
    strategies : str or sequence of str
        The names of built-in or registered strategies.
    budget : int
        How many labels to ask for, after the starting ones. A trial ends sooner if the pool runs out.
    batch : int
        How many rows to ask for at each step. The last step takes what is left of the budget.
    trials : int
        How many random splits to run.
    estimator : str or scikit-learn classifier
        The model: "auto", "logistic", "linear-svm", "svm", "forest", or a classifier of your own.
    random_state : int or None
        The same seed gives the same curves. None takes a fresh seed.

    Returns
    -------
    dict
        For each strategy, an array of accuracies with a row for each trial. Column 0 is the starting model,
        and column j the model after j steps.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 2))
    >>> curves = simulate(X, X[:, 0] > 0, ["uncertainty"], budget=20, batch=5, trials=3, estimator="logistic")
    >>> curves["uncertainty"].shape
    (3, 5)
    """
    matrix, numbers = checked_matrix(X), dict[Any, int]()
    labels = np.fromiter(checked_labels("y", y, matrix.shape[0]), object)
    truth = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    if None in numbers:
        raise InputError("A simulation needs the class of every row, but y holds None or NaN.")
    cut = round(POOL_SHARE * len(truth))
    if not 2 <= len(numbers) < cut:
        raise InputError("A simulation needs at least two classes, and several rows for each class.")
    names = list(strategies) if np.iterable(strategies) and not isinstance(strategies, str) else [strategies]
    if not names:
        raise InputError("Name at least one strategy to simulate.")
    for name in names:
        choice("strategy", name, STRATEGIES)
    budget = min(whole_number("budget", budget, 1, 10**9), cut - len(numbers))
    batch, rng = whole_number("batch", batch, 1, 10**9), np.random.default_rng(checked_seed(random_state))
    curves: dict[Any, list[list[float]]] = {name: [] for name in names}
    for _ in range(whole_number("trials", trials, 1, 10**6)):
        order, seed = rng.permutation(len(truth)), int(rng.integers(MAX_SEED))
        first = np.unique(truth[order], return_index=True)[1]
        order = np.concatenate([order[first], np.delete(order, first)])
        pool, test = order[:cut], order[cut : cut + MAX_TEST_ROWS]
        start, unseen = [*labels[pool[: len(first)]], *[None] * (cut - len(first))], matrix[test]
        for name, runs in curves.items():
            learner = ActiveLearner(matrix[pool], start, None, estimator, name, seed)
            runs.append([np.mean(learner.predict(unseen) == labels[test])])
            for asked in range(0, budget, batch):
                rows = learner.query(min(batch, budget - asked))
                learner.teach(rows, labels[pool[rows]])
                runs[-1].append(np.mean(learner.predict(unseen) == labels[test]))
    return {name: np.array(runs) for name, runs in curves.items()}
