"""Makes a batch varied with any strategy, by hiding the candidates that are close to rows already in the batch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alcore.arrays import Floats, Ints, squared_distances
from alcore.view import View

# A candidate is hidden if a row of the batch is nearer to it than this share of its distance to the nearest labelled
# row. Tuned on the training corpus.
REACH = 0.8
# Distances use the newest labels only, which bounds the cost of a batch.
RECENT_LABELS = 1000
FEW_ROWS = 4


class Batch:
    """The rows chosen so far, which wait for their answers, and each candidate's squared distance to the nearest."""

    def __init__(self, view: View) -> None:
        self.view, self.rows = view, list[int]()
        self.free = np.ones(len(view.candidates), dtype=bool)
        self.to_waiting = np.full(len(view.candidates), np.inf)
        # In a search, rows like a likely one are likely too, so they are not kept apart.
        self.points = self._points(view.candidates) if view.wanted is None else None
        self.reach: Floats | float = 0.0
        if self.points is not None and len(view.labelled):
            to_labels = squared_distances(self.points, self._points(view.labelled[-RECENT_LABELS:])).min(axis=1)
            self.reach = REACH**2 * to_labels

    def add(self, row: int) -> None:
        self.rows.append(row)
        self.free &= self.view.candidates != row
        if self.points is not None:
            gaps = self.points - self._points(np.array([row]))
            np.minimum(self.to_waiting, np.einsum("ij,ij->i", gaps, gaps), out=self.to_waiting)

    def add_all(self, rows: Sequence[int]) -> None:
        """Like `add` for each row, but faster. Tiny distances are set to 0, so that rounding cannot hide duplicates."""
        if self.points is None or len(rows) <= FEW_ROWS:
            for row in rows:
                self.add(row)
            return
        self.rows += rows
        self.free &= ~np.isin(self.view.candidates, rows)
        distances = squared_distances(self.points, self._points(np.array(rows))).min(axis=1)
        distances[distances <= 1e-5 * np.einsum("ij,ij->i", self.points, self.points)] = 0
        np.minimum(self.to_waiting, distances, out=self.to_waiting)

    def narrowed(self) -> View:
        """A view with the same model and labels, but only the candidates that are far enough from the batch."""
        apart = self.free & (self.to_waiting > self.reach)
        if not apart.any():
            distances = self.to_waiting[self.free]
            apart = self.free & (self.to_waiting >= min(distances.mean(), distances.max()))
        view = self._among(apart)
        view.__dict__["turn"] = self.view.turn
        if view.model is not None:
            view.__dict__["probabilities"] = self.view.probabilities[apart]
        return view

    def as_if_labelled(self) -> View:
        """A view for the cold start, in which the batch's rows count as labelled, so that it keeps away from them.

        They get a placeholder label that adds no new class.
        """
        view, waiting = self.view, len(self.rows)
        unlike = self.free & (self.to_waiting > 0)
        return self._among(
            unlike if unlike.any() else self.free,
            labelled=np.append(view.labelled, self.rows),
            labels=np.append(view.labels, np.full(waiting, view.labels[0] if len(view.labels) else 0)),
        )

    def _among(self, kept: NDArray[np.bool_], **changes: Any) -> View:
        # Each row of the batch gets a step of its own, and so its own random draws.
        view = replace(self.view, step=self.view.step + len(self.rows), **changes)
        view.__dict__.update(model=self.view.model, candidates=self.view.candidates[kept])
        return view

    def _points(self, rows: Ints) -> Floats:
        pool = self.view.pool
        return pool.features[rows] if pool.text is None else pool.directions(pool.features[rows])
