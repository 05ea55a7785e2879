"""Released policy files ask the rows that they asked then. fixtures/released/make_picks.py recorded those."""

import json
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest

from alcore.strategies.policy import Policy

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"
EXPECTED = json.loads((RELEASED / "policies" / "picks.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_policy_asks_the_same_rows(name, tmp_path):
    picks = run_path(str(RELEASED / "make_picks.py"))["picks"]
    assert picks(RELEASED / "policies" / name, tmp_path) == EXPECTED[name]


@pytest.mark.parametrize(("rows", "used"), [(100, "small_value"), (101, "value")])
def test_a_policy_with_two_sets_of_weights_keeps_one_for_small_pools(rows, used, view_of):
    policy = Policy.from_json((RELEASED / "policies" / "052946b-dqn.json").read_bytes())
    strategy = Policy.from_json(policy.to_json()).strategy()
    assert np.array_equal(strategy.in_use(view_of(np.arange(rows), [0, 1]))["value"], policy.weights[used])
    assert json.loads(policy.to_json())["version"] == 1


def test_a_policy_of_version_2_asks_the_same_rows(tmp_path):
    picks = run_path(str(RELEASED / "make_picks.py"))["picks"]
    assert picks(RELEASED.parent / "policy-version-2.json", tmp_path) == [
        485,
        461,
        399,
        39,
        385,
        406,
        416,
        172,
        413,
        518,
        13,
        11,
        154,
        38,
        528,
    ]
