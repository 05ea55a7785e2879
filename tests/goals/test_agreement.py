from itertools import combinations_with_replacement

import numpy as np
import pytest

from alcore.estimation.agreement import cohens_kappa, krippendorffs_alpha, percent


def pairs(table):
    cells = [(a, b) for (a, b), count in np.ndenumerate(np.array(table)) for _ in range(count)]
    return np.array(cells)


def test_cohens_own_example():
    """Cohen (1960), Table 2."""
    codes = pairs([[88, 14, 18], [10, 40, 10], [2, 6, 12]])
    assert percent(codes).value == pytest.approx(0.7)
    assert cohens_kappa(codes) == pytest.approx((0.492, 0.384, 0.600), abs=0.012)


def test_krippendorffs_own_example_with_gaps():
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability, part C, without the unit that has one value."""
    observers = ["123321412..", "1233224125.", ".3332342251", "12332441251"]
    codes = np.array([[np.nan if one == "." else int(one) for one in line] for line in observers]).T
    assert krippendorffs_alpha(codes).value == pytest.approx(0.743, abs=0.001)


def test_full_agreement_on_few_rows_is_not_certain_and_on_one_class_is_undefined():
    found = cohens_kappa(pairs([[5, 0], [0, 5]]))
    assert found.value == found.high == 1 and found.low < 0.6
    assert np.isnan(cohens_kappa(pairs([[9]])).value) and np.isnan(krippendorffs_alpha(pairs([[9]])).value)


def test_the_interval_of_kappa_holds():
    rng, cells = np.random.default_rng(0), np.array([0.7, 0.06, 0.06, 0.18])
    truth = 1 - 0.12 / (2 * 0.76 * 0.24)
    found = [cohens_kappa(pairs(rng.multinomial(50, cells).reshape(2, 2))) for _ in range(200)]
    assert np.mean([one.low <= truth <= one.high for one in found]) >= 0.93


def test_kappas_interval_is_of_use_when_a_class_is_rare():
    codes = np.array([[0, 0]] * 27 + [[1, 1], [0, 1], [1, 0]], float)
    assert -0.3 < cohens_kappa(codes).low < cohens_kappa(codes).value < cohens_kappa(codes).high < 1


@pytest.mark.parametrize("measure", [cohens_kappa, krippendorffs_alpha])
def test_the_interval_holds_its_estimate_for_every_outcome_of_eight_rows(measure):
    for cells in combinations_with_replacement([(0, 0), (0, 1), (1, 0), (1, 1)], 8):
        found = measure(np.array(cells, float))
        assert np.isnan(found.value) or found.low <= found.value <= found.high
