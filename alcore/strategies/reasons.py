"""Explains a learned strategy's choice, by the features that raised the chosen row's value most."""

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
    """The one or two traits of the best action that matter most: its value falls most when they are made average.

    Features that share a trait are added together.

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
    # Never give two opposite traits, which features that share a pair could produce.
    return said[:1] if any(set(said) == set(pair) for pair in traits) else said
