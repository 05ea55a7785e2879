"""Every hyperparameter of the DQN paper's training, in one place. Importing this does not import torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    iterations: int = 1000
    episodes: int = 10
    updates: int = 60
    warm_episodes: int = 100
    warm_updates: int = 100
    batch: int = 32
    # The authors' code uses these two. The paper prints 0.0001 and 0, which trained worse.
    learning_rate: float = 1e-3
    final_exploration: float = 0.1
    target_rate: float = 0.01
    replay_size: int = 10_000
    priority_exponent: float = 3.0
    pool_size: int = 100
    # Draw the two sides afresh for each task, since a user's classes come in any order. The paper does not.
    regroup: bool = True
    # Scores swing between checkpoints. The best few are compared again on more tasks.
    checkpoints: int = 20
    validation_tasks: int = 200
    finalists: int = 4
    final_tasks: int = 800


PRESETS = {
    "full": Schedule(),
    "quick": Schedule(
        iterations=300,
        episodes=5,
        learning_rate=3e-3,
        target_rate=0.02,
        checkpoints=10,
        validation_tasks=100,
        finalists=3,
        final_tasks=200,
    ),
}
