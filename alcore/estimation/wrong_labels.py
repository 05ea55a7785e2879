"""How many labels are wrong, from a random sample of them that a person has looked at again."""

from typing import NamedTuple

from alcore.estimation.accuracy import interval


class WrongLabels(NamedTuple):
    """A count, with its 95% interval."""

    value: int
    low: int
    high: int


def wrong_labels(wrong: int, sampled: int, unanswered: int, unseen: int, mended: int, passed: int) -> WrongLabels:
    """How many are left, after `wrong` of the `sampled` labels were corrected.

    The sample was drawn from itself, the `unanswered` rows of it, the `unseen` rows and the rows that have been
    `mended` by hand. The `passed` rows are outside it, and nothing is known of them.

    >>> wrong_labels(2, 20, 0, 980, 0, 0)
    WrongLabels(value=98, low=10, high=315)
    """
    drawn_from = sampled + unanswered + unseen + mended
    low = float(interval(wrong, sampled + unanswered)[0]) * drawn_from - wrong - mended
    high = float(interval(wrong + unanswered, sampled + unanswered)[1]) * drawn_from - wrong
    most = unseen + unanswered
    ends = max(0, min(int(low), most)), min(most, int(high) + 1) + passed
    return WrongLabels(min(max(round(wrong / sampled * (most + passed)), ends[0]), ends[1]), *ends)
