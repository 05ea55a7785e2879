"""Learning Active Learning (Konyushkova, Sznitman and Fua, 2017): ask what should lower the error most."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.models.trees import Forest, grow
from alcore.strategies.experts import margin
from alcore.view import View

TREES = 50
# Trying many random thresholds comes close to a random forest's best split.
CUTS = 8


def bagged_forest(features: Floats, targets: Ints, rng: np.random.Generator) -> tuple[Forest, Ints]:
    bags = rng.integers(len(targets), size=(TREES, len(targets)))
    return grow(features, targets, 2, int(rng.integers(2**32)), bags, CUTS), bags


def lal_features(known: Floats, targets: Ints, candidates: Floats, rng: np.random.Generator) -> Floats:
    """Eight numbers for each candidate, from a forest fitted beside the real model."""
    forest, bags = bagged_forest(known, targets, rng)
    unseen = np.ones(bags.shape, dtype=bool)
    np.put_along_axis(unseen, bags, False, axis=1)
    out_of_bag = 2 * (forest.votes(known) * unseen).sum(axis=0) > unseen.sum(axis=0)
    first = forest(candidates)[:, 0]
    spread = np.sqrt(np.maximum(first * (1 - first), 0))
    importances = forest.importances / (forest.importances.sum() or 1)
    shared = [
        targets.mean(),
        (out_of_bag == targets).mean(),
        importances.std() / len(importances),
        spread.mean(),
        forest.depths.mean(),
        len(targets),
    ]
    return np.column_stack([first, spread, np.tile(shared, (len(first), 1))])


def fit_regressor(table: Floats, trees: int = 100) -> Any:
    """`table` holds the eight features and then the fall in test error."""
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(trees, max_features=3, min_samples_leaf=20, max_samples=0.3, random_state=0).fit(
        table[:, :-1], table[:, -1]
    )


def predicted_gain(regressor: Any, features: Floats) -> Floats:
    """Asks the trees directly, since the forest's own `predict` spends most of its time on dispatch."""
    rows = features.astype(np.float32)
    return np.mean([tree.predict(rows, check_input=False) for tree in regressor.estimators_], axis=0)


@cache
def shipped_regressor(name: str) -> Any:
    with (files("alcore") / "policies" / f"{name}.npz").open("rb") as file:
        return fit_regressor(np.load(file, allow_pickle=False)["table"])


@dataclass(frozen=True)
class Lal:
    """Two classes only. With more, uncertainty stands in."""

    name: str

    def __call__(self, view: View) -> Floats:
        classes = view.fitted.classes
        if len(classes) > 2:
            return margin(view)
        targets = classes.searchsorted(view.labels)
        features = lal_features(view.labelled_features, targets, view.candidate_features, view.rng(4))
        return predicted_gain(shipped_regressor(self.name), features)
