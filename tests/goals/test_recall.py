import numpy as np
import pytest

from alcore.estimation.recall import most_missed


def stops_short(hits, target):
    """The bound is best just before a find, so those looks stand for a look after every answer."""
    places = np.flatnonzero(hits)
    return any(
        found / (found + most_missed(hits[: places[found]], len(hits) - places[found])) >= target
        for found in range(len(places) // 2, int(np.ceil(target * len(places))))
    )


@pytest.mark.parametrize(("wanted", "target"), [(10, 0.95), (100, 0.8)])
def test_random_order_seldom_stops_below_the_target(wanted, target):
    rng = np.random.default_rng(0)
    assert np.mean([stops_short(rng.permutation(1000) < wanted, target) for _ in range(150)]) <= 0.05


def test_wanted_rows_that_the_ranking_cannot_see_are_allowed_for():
    rng = np.random.default_rng(0)
    orders = (np.r_[np.ones(34, bool), rng.permutation(2000) < 6] for _ in range(150))
    assert np.mean([stops_short(hits, 0.95) for hits in orders]) <= 0.05


def test_a_dry_stretch_counts_for_more_after_a_good_ranking():
    # Both end with no find in the last 60% of the rows that were then unread.
    good, poor = np.arange(40 + 1200) < 40, np.r_[np.tile(np.arange(450) == 449, 40), np.zeros(1200, bool)]
    assert (most_missed(good, 800), most_missed(poor, 800)) == (2, 7)


def test_without_evidence_every_unread_row_may_be_wanted():
    assert most_missed(np.zeros(0, bool), 50) == 50
    assert most_missed(np.ones(20, bool), 50) == 50
    assert most_missed(np.ones(20, bool), 0) == 0
