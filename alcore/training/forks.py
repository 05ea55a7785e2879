"""Experience for `dqn`: at some moments of an episode, several rows are each tried from the same state.

One label changes the wrong rows by far less than tasks and moments differ. Rows tried side by side share all that.
"""

from typing import NamedTuple

import numpy as np

from alcore.arrays import Floats
from alcore.learner import Learner
from alcore.models.auto import last_review
from alcore.strategies.base import Strategy
from alcore.strategies.q_inputs import RATED, observe
from alcore.training.practice import Practice, soft_mistakes

TRIED = 8


class Fork(NamedTuple):
    """One moment. From `actions` on, each field has a line for each row that was tried."""

    labels: int
    mistakes: float
    state: Floats
    situation: Floats
    actions: Floats
    own: Floats
    next_mistakes: Floats
    continues: Floats
    next_state: Floats
    next_situation: Floats
    next_actions: Floats


def play_with_forks(practice: Practice, strategy: Strategy, share: float, rng: np.random.Generator) -> list[Fork]:
    """`strategy` plays the episode, and `share` of its moments are forks."""
    forks = []
    for learner in practice.play(strategy):
        view, labels = learner.view, len(learner.view.labels) + 1
        # The automatic model's cross-validation would be paid for by every row that is tried.
        if rng.random() >= share or last_review(labels) == labels or len(view.candidates) <= TRIED:
            continue
        if learner.proposal and not learner.proposal.why.get("opening") and not practice.ended(view):
            forks.append(fork(practice, learner, rng))
    return forks


def fork(practice: Practice, learner: Learner, rng: np.random.Generator) -> Fork:
    """The more the strategy wants a row, the likelier it is to be tried."""
    view, seen = learner.view, observe(learner.view)
    order = np.argsort(-learner.strategy.scores(view, learner.memory)[seen.places], kind="stable")
    chances = 1 / (4 + np.arange(len(order)))
    tried = rng.choice(order, TRIED, replace=False, p=chances / chances.sum())
    outcomes = []
    for place in seen.places[tried]:
        row = view.candidates[place]
        after = learner.teach(row, practice.truth[row]).view
        state, situation, actions, _ = observe(after)
        # Repeating actions leaves the best one the same.
        padded = np.resize(actions, (RATED, actions.shape[1])).astype(np.float16)
        own = soft_mistakes(view.probabilities[[place]], practice.truth[[row]], view.fitted.classes)
        outcomes.append((own, practice.mistakes(after), not practice.ended(after), state, situation, padded))
    moment = (len(view.labels), practice.mistakes(view), seen.state, seen.situation, seen.actions[tried])
    return Fork(*moment, *map(np.array, zip(*outcomes, strict=True)))
