"""A project's column of a machine's guesses. They help the model, and are never labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from active_labeller.features.matching import find_columns
from active_labeller.labels.guess_cells import read_guesses
from active_labeller.labels.label_types import NamedLabelType
from active_labeller.storage.state import ProjectState
from alcore.arrays import Inputs, Ints
from alcore.guess_pool import GuessPool
from alcore.models.base import Estimator, InformedEstimator
from alcore.models.guess_columns import GuessColumns
from alcore.pool import Pool


def guess_labels(cells: pd.Series, state: ProjectState) -> Ints:
    """By the classes as they are now, under any name that they have had. Below zero where a cell names none."""
    return read_guesses(cells, _names(state), state.label_type)


def _names(state: ProjectState) -> dict[str, int]:
    names = state.every_name | ({} if state.blank_guess is None else {"": state.blank_guess})
    return {name: state.current_class(one) for name, one in names.items()}


@dataclass(frozen=True, eq=False)
class GuessReader:
    """Gives another table's rows the inputs that the project's model takes. It goes into pickled classifiers."""

    column: str
    names: dict[str, int]
    label_type: NamedLabelType
    columns: GuessColumns

    @classmethod
    def of(cls, column: str | None, state: ProjectState, pool: Pool) -> "GuessReader | None":
        if column is None or not isinstance(pool, GuessPool):
            return None
        return cls(column, _names(state), state.label_type, pool.columns)

    def warnings(self, frame: pd.DataFrame) -> list[str]:
        if find_columns([self.column], list(frame.columns), []):
            return []
        return [
            f"The table has no column “{self.column}”. Without those guesses, the predictions are likely to be worse."
        ]

    def extend(self, inputs: Inputs, frame: pd.DataFrame) -> Inputs:
        """A table without the column is taken as rows with no guess."""
        name = find_columns([self.column], list(frame.columns), []).get(self.column)
        labels = np.full(len(frame), -1) if name is None else read_guesses(frame[name], self.names, self.label_type)
        # The model has no place for a class that none of the project's guesses names.
        known = {
            one: set(self.label_type.classes(one)) <= set(self.columns.classes)
            for one in np.unique(labels).tolist()
            if one >= 0
        }
        return self.columns.extend(inputs, np.where([known.get(one, False) for one in labels.tolist()], labels, -1))


class GuessColumn:
    """It keeps what it last worked out, which changes only with the classes or the features."""

    def __init__(self, cells: pd.Series, probes: Ints) -> None:
        self.cells, self._probes = cells, probes
        self._labels: tuple[object, Ints] | None = None
        self._pool: tuple[Pool, Ints, GuessPool] | None = None

    def labels(self, state: ProjectState) -> Ints:
        key, known = (dict(state.every_name), dict(state.merged_into)), self._labels
        if known is None or known[0] != key:
            known = self._labels = key, guess_labels(self.cells, state)
        return known[1]

    def guide(
        self, pool: Pool, estimator: Estimator | InformedEstimator, state: ProjectState
    ) -> tuple[GuessPool, InformedEstimator]:
        """The pool and the estimator that start from the guesses, in place of these."""
        labels = np.maximum(self.labels(state), -1)
        if self._pool is None or self._pool[0] is not pool or not np.array_equal(self._pool[1], labels):
            self._pool = pool, labels, GuessPool(pool, labels, state.label_type, self._probes)
        return self._pool[2], self._pool[2].estimator(estimator, state.wanted)
