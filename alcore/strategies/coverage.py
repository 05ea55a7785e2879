"""Coverage: asks about the row that is similar to the most uncertain rows that no labelled row is near."""

import numpy as np

from alcore.arrays import Floats
from alcore.view import View

# For speed, COVERED random candidates represent the table, and only the first SCORED of them get a score.
COVERED, SCORED = 3000, 1000
SHARPNESS = 4.0
# Even a row that the model is sure of is worth covering a little.
LEAST_DOUBT = 0.1


def coverage(view: View) -> Floats:
    """The rise in the sum, over rows, of squared doubt times similarity to the nearest labelled row."""
    places = view.rng(5).permutation(len(view.candidates))[:COVERED]
    covering = view.candidates[places]
    rows, known = view.pool.directions(view.pool.features[covering]), view.pool.directions(view.labelled_features)
    doubt = LEAST_DOUBT + (1 - view.probabilities_of(covering).max(axis=1) if view.model else np.ones(len(rows)))
    covered = _similarity((rows @ known.T).max(axis=1)) if len(known) else np.float32(0)
    gains = _similarity(rows[:SCORED] @ rows.T)
    gains -= covered
    scores = np.full(len(view.candidates), -1.0)
    scores[places[:SCORED]] = np.maximum(gains, 0, out=gains) @ doubt.astype(np.float32) ** 2
    return scores


def _similarity(cosines: Floats) -> Floats:
    cosines -= 1
    cosines *= SHARPNESS
    return np.exp(cosines, out=cosines)
