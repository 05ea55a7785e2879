"""A bandit whose best expert changes half way, to show what restarts are for."""

from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats, softmax
from alcore.strategies.bandits import Exp4, pull

# The change falls midway between two restarts. A change just at a restart would flatter them.
STEPS, RESTART, GAMMA = 700, 100, 0.2
GOOD, BAD = 0.9, 0.1


class Game(NamedTuple):
    # For each step: the share of the weight on each of the two experts, and the reward lost so far.
    weights: Floats
    regret: Floats


def switching_game(restart: int | None, seed: int) -> Game:
    """Plays a game with two arms, each advised by one expert. Regret is against the better arm at each step."""
    bandit, rng, advice = Exp4(GAMMA, restart), np.random.default_rng(seed), np.eye(2)
    log_weights: Floats = np.zeros(2)
    weights, losses = [], []
    for step in range(STEPS):
        payoffs = np.array([GOOD, BAD] if step < STEPS // 2 else [BAD, GOOD])
        drawn = pull(bandit.trust(log_weights), advice, rng)
        weights.append(softmax(log_weights))
        losses.append(GOOD - payoffs[drawn.arm])
        reward = float(rng.random() < payoffs[drawn.arm])
        log_weights = bandit.learn(log_weights, advice[:, drawn.arm], drawn.probability, reward, 2)
        if bandit.restarts_after(step + 1):
            log_weights = np.zeros(2)
    return Game(np.array(weights), np.cumsum(losses))
