"""BMDR (Wang and Ye, 2013), one row at a time: prefers uncertain rows that make the labelled set representative."""

import numpy as np

from alcore.arrays import Floats, squared_distances
from alcore.pool import SHORTLIST
from alcore.strategies.experts import margin
from alcore.view import View

RIDGE, BETA = 0.1, 1000.0
CHUNK_ROWS = 500


def bmdr(view: View) -> Floats:
    """It is defined for two classes. With more, uncertainty stands in."""
    if len(view.fitted.classes) > 2:
        return margin(view)
    rows, known = view.candidate_features, view.labelled_features.astype(float)
    to_known = _kernel(rows.astype(float), known)
    targets = np.where(view.labels == view.fitted.classes[0], 1.0, -1.0)
    fit = to_known @ np.linalg.solve(_kernel(known, known) + RIDGE * np.eye(len(known)), targets)
    # The cost is quadratic in the candidates, so compare them with a sample when there are many.
    sample = rows[view.rng(7).permutation(len(rows))[:SHORTLIST]]
    chunks = np.array_split(rows, len(rows) // CHUNK_ROWS + 1)
    to_rest = len(rows) * np.concatenate([_kernel(chunk, sample).mean(axis=1, dtype=float) for chunk in chunks])
    discrepancy = ((len(rows) - 1) * to_known.sum(axis=1) - (len(known) + 1) * to_rest) / (len(rows) + len(known))
    return -(fit**2 + 2 * np.abs(fit) + BETA * discrepancy)


def _kernel(rows: Floats, others: Floats) -> Floats:
    return np.exp(squared_distances(rows, others) / -rows.shape[1])
