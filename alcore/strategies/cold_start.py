"""The first questions, which look for every class before a strategy takes over."""

import numpy as np

from alcore.arrays import Floats
from alcore.strategies.base import COLD_START, Query, best_candidate
from alcore.strategies.coverage import coverage
from alcore.strategies.experts import furthest_first, likeliest, random
from alcore.view import View

# A class that has not turned up after this many labels for each class may not be there at all.
PATIENCE = 2


def cold_start_query(view: View, expected_classes: int) -> Query | None:
    """Far rows reach the small clusters. Every other row is random, since outliers can all be of one class.

    Among texts nearly every row is far, so there it asks about the middle of one group after another.
    """
    if view.wanted is not None:
        return _first_find(view)
    count, seen = len(view.labelled), view.label_type.variety(view.labels)
    if seen >= 2 and (seen >= expected_classes or count >= PATIENCE * expected_classes):
        return _other_side(view)
    scorer = coverage if view.pool.text is not None else furthest_first if count % 2 else random
    return _choose(view, scorer(view))


def _other_side(view: View) -> Query | None:
    """On the turn of a class that no label has, or that all have, there is no border yet for a strategy to work on."""
    if view.turn is None or len(sides := np.unique((turn := view.about(view.turn)).labels)) > 1:
        return None
    return _choose(view, turn.probabilities[:, 1 - sides[0]], other_side=True)


def _first_find(view: View) -> Query | None:
    """Until a wanted and an unwanted row are known: by the description if there is one, else as for any class."""
    if 0 < np.count_nonzero(view.labels == view.wanted) < len(view.labels):
        return None
    if view.wanted_probabilities is not None:
        return _choose(view, likeliest(view))
    far = len(view.labelled) % 2 and not view.pool.reads_terms and view.pool.text is None
    return _choose(view, (furthest_first if far else random)(view))


def _choose(view: View, scores: Floats, **why: bool) -> Query:
    return best_candidate(view, scores, **{COLD_START: True}, **why)
