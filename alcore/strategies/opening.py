"""The first questions, which look for every class before a strategy takes over."""

from alcore.strategies.base import Proposal, best_candidate
from alcore.strategies.experts import furthest_first, random
from alcore.view import View

# A class that has not turned up after this many labels for each class may not be there at all.
PATIENCE = 2


def opening_proposal(view: View, expected_classes: int) -> Proposal | None:
    """Far rows reach the small clusters. Every other row is random, since outliers can all be of one class."""
    count = len(view.labelled)
    if view.model and (len(view.model.classes) >= expected_classes or count >= PATIENCE * expected_classes):
        return None
    return best_candidate(view, furthest_first(view) if count % 2 else random(view), opening=True)
