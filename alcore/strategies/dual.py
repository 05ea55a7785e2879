"""DUAL (after Donmez, Carbonell and Bennett, 2007): dense rows first, then one switch towards uncertainty."""

from alcore.arrays import Floats, ranks
from alcore.strategies.base import Memory, Query, Strategy
from alcore.strategies.experts import density, least_confidence
from alcore.view import View

EARLIEST_SWITCH = 10
WINDOW = 5
LEAST_FALL = 0.001


class Dual(Strategy):
    def scores(self, view: View, memory: Memory) -> Floats:
        doubt = least_confidence(view)
        dense = ranks(-density(view), view.rng(3)) / len(doubt)
        if not memory.get("switched"):
            return doubt * dense
        return (1 - doubt.mean()) * doubt + doubt.mean() * dense

    def update(self, memory: Memory, query: Query, before: View, after: View) -> Memory:
        """Switch for good once the mean doubt stops falling."""
        if memory.get("switched") or not len(after.candidates):
            return memory
        steps = memory.get("steps", 0) + 1
        doubts = [*memory.get("doubts", [])[-WINDOW:], float(least_confidence(after).mean())]
        stalled = steps >= EARLIEST_SWITCH and doubts[0] - doubts[-1] <= LEAST_FALL * WINDOW
        return {"steps": steps, "doubts": doubts, "switched": stalled}
