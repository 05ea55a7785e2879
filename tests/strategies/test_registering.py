import pytest

from alcore import InputError, compare, register_strategy
from alcore.strategies.registry import BUILT_IN, STRATEGIES

FREE_AT_FIRST = ["likeliest", "coverage", "bmdr", "evolved", "lsa", "algd"]


def leftmost(view):
    return -view.candidate_features[:, 0]


@pytest.fixture(autouse=True)
def registry():
    before = dict(STRATEGIES)
    yield
    STRATEGIES.clear()
    STRATEGIES.update(before)


@pytest.mark.parametrize("name", FREE_AT_FIRST)
def test_a_name_that_was_free_in_a_release_is_still_the_programs_own(name, penguin_table):
    for one in (name, "mine"):
        register_strategy(one, leftmost)

    def curves(one):
        options = {"deal": {"experts": [one, "random"]}}
        return compare(penguin_table, "species", [one, "deal"], budget=8, trials=2, options=options, jobs=1)["accuracy"]

    assert curves(name).tolist() == curves("mine").tolist()


def test_the_first_names_are_refused():
    for name in BUILT_IN - set(FREE_AT_FIRST):
        with pytest.raises(InputError, match="built-in"):
            register_strategy(name, leftmost)


def test_recall_is_never_bounded_by_a_likeliest_of_ones_own(clouds, new_project):
    register_strategy("likeliest", leftmost)
    with pytest.raises(InputError, match="under another name"):
        new_project(clouds()[0], classes=["c0", "c1"], find="c1")
