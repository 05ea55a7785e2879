"""A class's share of a table, by prediction-powered inference (Angelopoulos and others, 2023).

The predictions split the unknown rows into those called the class and the rest, whose sizes are exact. The check rows
say how much of each part truly is the class (the stratified form of Fisch and others, 2024).
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from alcore.estimation.accuracy import Z

Flags = NDArray[np.bool_]
# The prior's hits at the low end and its misses at the high end. Jeffreys has a half at both, but then one lucky row of
# a rare class lifts the low end too far.
LOW, HIGH = 0.2, 0.5


def share(known: int, rows: int, called: Flags, checks_called: Flags, checks_true: Flags) -> tuple[float, float, float]:
    """The value, and its 95% interval.

    Of all the `rows`, `known` surely have the class, and `called` says which of the unknown ones are predicted to.
    With no check row there is no value, and the interval is all that is possible.
    """
    least, most = known / rows, (known + len(called)) / rows
    if not len(called) or not len(checks_true):
        return np.nan if len(called) else least, least, most
    sizes = np.array([(~called).sum(), called.sum()])
    checks, hits = np.bincount(checks_called, minlength=2), np.bincount(checks_called[checks_true], minlength=2)
    # In a part with no check row, the predictions are taken at their word.
    rates = np.where(checks > 0, hits / np.maximum(checks, 1), [0, 1])
    low = np.where(hits > 0, betaincinv(hits + LOW, checks - hits + 1 - LOW, 0.025), 0)
    high = np.where(hits < checks, betaincinv(hits + 1 - HIGH, checks - hits + HIGH, 0.975), 1)
    # The unknown rows have luck of their own. The parts' errors are added as Zou and Donner (2008) do.
    down, up = (
        np.sqrt(((sizes * (end - rates)) ** 2 + Z**2 * sizes * end * (1 - end)).sum()) / rows for end in (low, high)
    )
    value = (known + sizes @ rates) / rows
    return float(value), float(max(least, value - down)), float(min(most, value + up))
