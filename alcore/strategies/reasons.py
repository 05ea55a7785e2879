"""Says in words what made a network's row win. Its value is not shown, since that forecasts nothing reliably."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from alcore.arrays import Floats

# What is true of a row when a feature of it is lower than usual, and when it is higher.
Wording = tuple[str, str]
DOUBT = ("the model is less sure of it", "the model is surer of it")
LIKE_LABELLED = ("it is less like the labelled rows", "it is more like the labelled rows")
TYPICAL = ("it is less typical of the table", "it is more typical of the table")
TELLING = ("it bears on fewer doubtful rows", "it bears on more doubtful rows")
# A second reason is given if it counts for this share of the first.
WORTH_SAYING = 0.4


def deciding(rate: Callable[[Floats], Floats], actions: Floats, best: int, wordings: Sequence[Wording]) -> list[str]:
    """The one or two things without which the best action's value would fall most. Features may share their words.

    >>> wordings = [("small", "big"), ("pale", "dark")]
    >>> deciding(lambda rows: rows @ [-5, 1], np.array([[0.0, 1.0], [1.0, 0.0]]), 0, wordings)
    ['small']
    """
    own, usual = actions[best], actions.mean(axis=0)
    falls = rate(own[None]) - rate(np.where(np.eye(len(own), dtype=bool), usual, own))
    totals = Counter[str]()
    for wording, fall, higher in zip(wordings, falls, own > usual, strict=True):
        totals[wording[int(higher)]] += fall
    top = totals.most_common(2)
    said = [words for words, fall in top if fall > max(1e-6, WORTH_SAYING * top[0][1])]
    # Features that share their words may disagree.
    return said[:1] if any(set(said) == set(wording) for wording in wordings) else said
