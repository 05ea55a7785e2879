"""Released policy files ask the rows that they asked then. fixtures/released/make_picks.py recorded those."""

import json
from pathlib import Path
from runpy import run_path

import pytest

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"
EXPECTED = json.loads((RELEASED / "policies" / "picks.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_policy_asks_the_same_rows(name, tmp_path):
    picks = run_path(str(RELEASED / "make_picks.py"))["picks"]
    assert picks(RELEASED / "policies" / name, tmp_path) == EXPECTED[name]
