"""A fixed rule that plays `dqn`'s first episodes, so that the network starts from good experience."""

from alcore.arrays import Floats
from alcore.strategies.base import Memory, Strategy
from alcore.strategies.dqn_inputs import observe
from alcore.strategies.experts import margin
from alcore.view import View


class CoveredDoubt(Strategy):
    """The doubt about a row, times how much of the table's doubt its label would cover.

    Uncertainty alone stays on the boundaries that it knows. This also visits the clusters that have no label.
    """

    def scores(self, view: View, memory: Memory) -> Floats:
        seen, gaps = observe(view), -margin(view).astype(float)
        scores = -gaps
        scores[seen.places] = (1 - gaps[seen.places]) * (seen.actions[:, -1] + 3) / 4
        return scores
