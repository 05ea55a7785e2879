"""Finds the traits that made a network's row win. Its value is not shown, since that forecasts nothing reliably."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from alcore.arrays import Floats

# What is true of a row when a feature of it is lower than usual, and when it is higher.
Traits = tuple[str, str]
DOUBT = ("unsure", "sure")
LIKE_LABELLED = ("far from labels", "near labels")
TYPICAL = ("atypical", "typical")
TELLING = ("uninformative", "informative")
# A second reason is given if it counts for this share of the first.
WORTH_SAYING = 0.4


def deciding(rate: Callable[[Floats], Floats], actions: Floats, best: int, traits: Sequence[Traits]) -> list[str]:
    """The one or two things without which the best action's value would fall most. Features may share their traits.

    >>> traits = [("small", "big"), ("pale", "dark")]
    >>> deciding(lambda rows: rows @ [-5, 1], np.array([[0.0, 1.0], [1.0, 0.0]]), 0, traits)
    ['small']
    """
    own, usual = actions[best], actions.mean(axis=0)
    falls = rate(own[None]) - rate(np.where(np.eye(len(own), dtype=bool), usual, own))
    totals = Counter[str]()
    for pair, fall, higher in zip(traits, falls, own > usual, strict=True):
        totals[pair[int(higher)]] += fall
    top = totals.most_common(2)
    said = [trait for trait, fall in top if fall > max(1e-6, WORTH_SAYING * top[0][1])]
    # Features that share their traits may disagree.
    return said[:1] if any(set(said) == set(pair) for pair in traits) else said
