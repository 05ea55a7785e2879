"""What every strategy promises."""

import json

import numpy as np
import pandas as pd
import pytest

from alcore import InputError, Project, read_table
from alcore.learner import Learner
from alcore.models import MODELS, make_estimator
from alcore.pool import Pool
from alcore.strategies.registry import GENERAL, make_strategy
from alcore.view import View

STRATEGIES = sorted(GENERAL)
ODD_TABLES = {
    "identical rows": ({"x": ["1"] * 8, "y": ["a"] * 8}, "abababab"),
    "one class": ({"x": list("31415926")}, "aaaaaaaa"),
    "a late class": ({"x": list("31415926535897")}, "ababababababcc"),
    "gaps": ({"x": ["1", "inf", "", "-inf", "1e308", "2"], "empty": [""] * 6, "same": ["k"] * 6}, "aabbab"),
    "three rows": ({"x": list("152")}, "abc"),
}


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", STRATEGIES)
def test_from_no_labels_to_the_last_row(name, model, classes):
    rng, truth = np.random.default_rng(0), np.arange(14) % classes
    features = (rng.normal(size=(14, 3)) + truth[:, None]).astype(np.float32)
    view = View(Pool(features, 1, features[np.arange(30) % 14]), make_estimator(model), np.ones(14, dtype=bool))
    learner, asked = Learner(view, make_strategy(name)), []
    while query := learner.query:
        assert 0 < query.probability <= 1 + 1e-9
        # A new strategy object, given only the saved memory, must propose the same.
        twin = Learner(learner.view, make_strategy(name), json.loads(json.dumps(learner.memory, allow_nan=False)))
        assert twin.query == query
        json.dumps(query.why, allow_nan=False)
        asked.append(query.row)
        learner = learner.skip(query.row) if len(asked) == 6 else learner.answer(truth[query.row])
    assert sorted(asked) == list(range(14))


@pytest.mark.parametrize("case", ODD_TABLES)
@pytest.mark.parametrize("name", STRATEGIES)
def test_odd_tables_are_labelled_to_the_end(name, case, new_project, answer):
    cells, truth = ODD_TABLES[case]
    project = new_project(read_table(pd.DataFrame(cells)), classes=["a", "b"], strategy=name)
    assert sorted(answer(project, truth, 99)) == list(range(len(truth)))
    assert Project.open(project.path).labels == dict(enumerate(truth))


def test_a_category_with_100000_values(new_project, answer):
    rows = np.arange(100_000)
    table = read_table(pd.DataFrame({"code": [f"k{row}" for row in rows], "x": rows % 7}))
    project, asked = new_project(table, columns={"code": "category"}, model="logistic"), []
    for name in STRATEGIES:
        project.switch(strategy=name)
        asked += answer(project, np.where(rows % 7 > 3, "a", "b"), 3)
    assert len(set(asked)) == 3 * len(STRATEGIES)


@pytest.mark.parametrize(
    ("name", "said"), [("lal-ind", "two classes"), ("representative", "two classes"), ("dqn-paper", "against the rest")]
)
def test_a_two_class_method_says_so(name, said, clouds, new_project, answer):
    table, truth = clouds(classes=3)
    project = new_project(table, classes=["c0", "c1", "c2"], strategy=name, check_every=0)
    answer(project, truth, 8)
    assert said in project.ask().reason


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("best", {}, "no strategy called 'best'"),
        ("likeliest", {}, "likeliest is for finding"),
        ("deal", {"experts": ["likeliest", "random"]}, "likeliest is for finding"),
        ("deal", {"reward": "found"}, "found is for finding"),
        ("random", {"gamma": 1}, "no option 'gamma'"),
        ("deal", {"gamma": 2}, "gamma must be a number"),
        ("deal", {"restart": 0}, "restart must be a whole number"),
        ("deal", {"experts": ["dqn"]}, "two different experts"),
        ("albl", {"experts": ["dqn", "deal"]}, "deal cannot be an expert"),
        ("uncertainty", {"measure": "x"}, "no measure called"),
    ],
)
def test_bad_options_name_their_cause(name, options, message):
    with pytest.raises(InputError, match=message):
        make_strategy(name, options)
