"""The first questions, which look for every class before a strategy takes over."""

import numpy as np

from alcore.arrays import Floats
from alcore.strategies.base import COLD_START, Query, best_candidate
from alcore.strategies.coverage import coverage
from alcore.strategies.experts import furthest_first, likeliest, random
from alcore.view import View

# Stop looking for unseen classes after this many labels for each expected class.
PATIENCE = 2


def cold_start_query(view: View, expected_classes: int) -> Query | None:
    """The next row while classes are still missing, or None once the strategy should take over.

    It alternates the furthest row, which reaches small clusters, with a random one, since outliers may all have one
    class. Texts are nearly all far apart, so for them it uses `coverage`.
    """
    if view.wanted is not None:
        return _first_find(view)
    count, seen = len(view.labelled), view.label_type.variety(view.labels)
    if seen >= 2 and (seen >= expected_classes or count >= PATIENCE * expected_classes):
        return _other_side(view)
    scorer = coverage if view.pool.text is not None else furthest_first if count % 2 else random
    return _choose(view, scorer(view))


def _other_side(view: View) -> Query | None:
    """If this turn's class is in no label or in all of them, asks the row that is most likely to be different."""
    if view.turn is None or len(sides := np.unique((turn := view.about(view.turn)).labels)) > 1:
        return None
    return _choose(view, turn.probabilities[:, 1 - sides[0]], other_side=True)


def _first_find(view: View) -> Query | None:
    """The rows of a search until a wanted and an unwanted one are known. A description guides it, if there is one."""
    if 0 < np.count_nonzero(view.labels == view.wanted) < len(view.labels):
        return None
    if view.wanted_probabilities is not None:
        return _choose(view, likeliest(view))
    far = len(view.labelled) % 2 and not view.pool.reads_terms and view.pool.text is None
    return _choose(view, (furthest_first if far else random)(view))


def _choose(view: View, scores: Floats, **why: bool) -> Query:
    return best_candidate(view, scores, **{COLD_START: True}, **why)
