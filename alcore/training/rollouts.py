"""Experience for `dqn`: at some moments of an episode, several rows are each tried from the same state.

One label changes the wrong rows by far less than tasks and moments differ. Rows tried side by side share all that.
"""

from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats
from alcore.learner import Learner
from alcore.models.auto import last_review
from alcore.strategies.base import Strategy
from alcore.strategies.dqn_inputs import RATED, observe
from alcore.training.practice import Practice, soft_mistakes

# The share of an episode's moments that get a rollout, and the rows tried at each.
ROLLOUT_SHARE, TRIED = 0.3, 8


class Rollout(NamedTuple):
    """One moment. From `actions` on, each field has a line for each row that was tried."""

    state: Floats
    situation: Floats
    # Every row that the network rates, from the player's favourite down. Its own choice may not be among them.
    rated: Floats
    actions: Floats
    rewards: Floats
    continues: Floats
    next_state: Floats
    next_situation: Floats
    next_actions: Floats


def play_with_rollouts(
    practice: Practice, strategy: Strategy, ahead: int, lasting: float, rng: np.random.Generator
) -> list[Rollout]:
    """`strategy` plays the episode. Each rollout is judged up to `ahead` labels later."""
    path, rollouts = list(practice.play(strategy)), []
    for step, learner in enumerate(path):
        if rng.random() >= ROLLOUT_SHARE:
            continue
        later = step + (int(rng.integers(ahead // 4, ahead + 1)) if ahead else 0)
        if later + 1 >= len(path) or len(learner.view.candidates) <= TRIED:
            continue
        labels = len(path[later + 1].view.labels)
        # The automatic model's cross-validation would be paid for by every row that is tried.
        if last_review(labels) != labels and learner.query and not learner.query.cold_start:
            rollouts.append(rollout(practice, learner, path[later], path[later + 1], lasting, rng))
    return rollouts


def rollout(
    practice: Practice, now: Learner, later: Learner, following: Learner, lasting: float, rng: np.random.Generator
) -> Rollout:
    """Each tried row is followed by those that the episode itself asked up to `later`, which takes just one fit.

    If it is among those, asking it now only frees a label, and that leads to `following`.
    """
    seen = observe(now.view)
    order = np.argsort(-now.strategy.scores(now.view, now.memory)[seen.places], kind="stable")
    # The more the strategy wants a row, the likelier it is to be tried.
    probabilities = 1 / (4 + np.arange(len(order)))
    tried = rng.choice(order, TRIED, replace=False, p=probabilities / probabilities.sum())
    view, outcomes = later.view, []
    before = practice.mistakes(view)
    for row in now.view.candidates[seen.places[tried]]:
        after = later.teach(row, practice.truth[row]).view if view.open[row] else following.view
        state, situation, actions, _ = observe(after)
        own = soft_mistakes(view.probabilities_of(after.labelled[-1:]), after.labels[-1:], view.fitted.classes)
        earned = reward(len(view.labels), before, practice.mistakes(after), own, lasting)
        outcomes.append((earned, not practice.ended(after), state, situation, _padded(actions)))
    columns = map(np.array, zip(*outcomes, strict=True))
    return Rollout(seen.state, seen.situation, _padded(seen.actions[order]), seen.actions[tried], *columns)


def _padded(actions: Floats) -> Floats:
    """A small pool has too few rows to fill a batch. Repeating its last one leaves the best row the same."""
    return np.pad(actions, ((0, RATED - len(actions)), (0, 0)), "edge").astype(np.float16)


def reward(labels: int, before: float, after: float, own: float, lasting: float) -> float:
    """The relative fall in wrong rows. Later labels move it less, so it is scaled by their number.

    Putting the asked row's `own` mistake right counts in full, and the rest of the fall by `lasting`.
    """
    fall = own + lasting * (before - after - own)
    return (labels + 10) * float(np.log((before + 2) / (max(before - fall, 0) + 2)))
