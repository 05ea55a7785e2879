import numpy as np
import pytest
from scipy.stats import hypergeom

from alcore.goals.recall import most_missed


@pytest.mark.parametrize("seed", range(5))
def test_the_bound_is_the_last_count_that_the_published_test_allows(seed):
    hits = np.random.default_rng(seed).random(300) < np.geomspace(0.6, 0.01, 300)
    read, found = np.arange(1, 301), np.cumsum(hits[::-1])
    missed = most_missed(hits, 700)
    allowed, refused = (hypergeom.cdf(found, 700 + read, found + m, read).min() for m in (missed, missed + 1))
    assert refused < 0.05 <= allowed


def test_without_evidence_every_unread_row_may_be_wanted():
    assert most_missed(np.zeros(0, bool), 50) == 50
    assert most_missed(np.ones(20, bool), 50) == 50
    assert most_missed(np.ones(20, bool), 0) == 0
