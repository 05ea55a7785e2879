"""Prioritised experience replay (Schaul and others, 2016)."""

import numpy as np

from alcore.arrays import Floats, Ints
from alcore.pool import STATE_SIZE


class ReplayBuffer:
    """A ring of transitions. The reward is always -1, so it is not stored."""

    def __init__(self, size: int, pool_size: int, exponent: float) -> None:
        self.states = np.zeros((size, STATE_SIZE), np.float32)
        self.actions = np.zeros((size, 1, 3), np.float32)
        self.next_states = np.zeros((size, STATE_SIZE), np.float32)
        self.next_actions = np.zeros((size, pool_size, 3), np.float32)
        self.continues = np.zeros(size, np.float32)
        self.priorities = np.zeros(size)
        self.exponent = exponent
        self.added = 0
        self.top_priority = 1.0

    def add(self, state: Floats, action: Floats, following: tuple[Floats, Floats] | None) -> None:
        """`following` is the next state and its actions, or None at the end of an episode."""
        slot = self.added % len(self.states)
        self.states[slot], self.actions[slot, 0], self.continues[slot] = state, action, following is not None
        if following is not None:
            self.next_states[slot], actions = following
            # Padding with a real action leaves the best action the same.
            self.next_actions[slot, : len(actions)], self.next_actions[slot, len(actions) :] = (
                actions,
                actions[0],
            )
        self.priorities[slot] = self.top_priority
        self.added += 1

    def sample(self, count: int, rng: np.random.Generator) -> Ints:
        running = self.priorities.cumsum()
        return running.searchsorted(rng.random(count) * running[-1], side="right")

    def reprioritise(self, slots: Ints, errors: Floats) -> None:
        self.priorities[slots] = (np.abs(errors) + 1e-3) ** self.exponent
        self.top_priority = float(self.priorities.max())
