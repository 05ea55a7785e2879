"""How many labels are wrong, from a random sample of them that a person has looked at again."""

from typing import NamedTuple

from alcore.estimation.accuracy import interval


class WrongLabels(NamedTuple):
    """A count, with its 95% interval."""

    value: int
    low: int
    high: int


def wrong_labels(wrong: int, sampled: int, unanswered: int, unseen: int, mended: int, passed: int) -> WrongLabels:
    """How many wrong labels remain, after `wrong` of the `sampled` labels were corrected.

    The sample was drawn from four groups: the `sampled` rows, those drawn but `unanswered`, the `unseen` rows, and
    those `mended` by hand. The `passed` rows could not be drawn, so any number of them may be wrong.

    >>> wrong_labels(2, 20, 0, 980, 0, 0)
    WrongLabels(value=98, low=10, high=315)
    """
    drawn_from = sampled + unanswered + unseen + mended
    low = float(interval(wrong, sampled + unanswered)[0]) * drawn_from - wrong - mended
    high = float(interval(wrong + unanswered, sampled + unanswered)[1]) * drawn_from - wrong
    most = unseen + unanswered
    ends = max(0, min(int(low), most)), min(most, int(high) + 1) + passed
    return WrongLabels(min(max(round(wrong / sampled * (most + passed)), ends[0]), ends[1]), *ends)
