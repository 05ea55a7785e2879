"""A project takes records as one column or as a column for each field, whichever way its own table had them."""

import json
import pickle

import pandas as pd
import pytest

from active_labeller.project.project import report_of
from alcore import InputError, read_table

ROWS = [
    {
        "data": {"text": f"{['kind staff here', 'late train again'][row % 2]} on day {row}", "at": {"stop": row % 7}},
        "meta": {"zone": str(row % 3), "note": None},
        "y": "ab"[row % 2] if row < 20 else "",
    }
    for row in range(40)
]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("as_fields", [False, True])
def test_either_form_gets_the_same_predictions(as_fields, new_project):
    # A DataFrame keeps each record in one cell, as released projects did with a JSON file.
    whole, fields = read_table(pd.DataFrame(ROWS)), read_table(json.dumps(ROWS).encode())
    own, other = (fields, whole) if as_fields else (whole, fields)
    project = new_project(own, label_column="y", columns={"data": "text", "meta": "category"}, model="logistic")
    assert project.predict(other)["confidence"].equals(project.predict(own)["confidence"])
    assert len(project.predict(pd.DataFrame(ROWS))) == len(ROWS)
    classifier = pickle.loads(pickle.dumps(project.classifier()))
    assert classifier.predict_proba(other.frame) == pytest.approx(classifier.predict_proba(own.frame))


def test_a_records_kind_goes_to_the_fields_that_have_none(new_project):
    kinds = {"data.at.stop": "number", "data": "ignored"}
    project = new_project(read_table(json.dumps(ROWS).encode()), label_column="y", columns=kinds)
    columns = report_of(project).data.settings.columns
    assert (columns["data.text"].kind, columns["data.at.stop"].kind) == ("ignored", "number")


def test_a_column_that_held_no_records_is_still_missed(new_project):
    project = new_project(pd.DataFrame({"price": [1.5, 2.5, 8.5, 9.5], "y": list("aabb")}), label_column="y")
    with pytest.raises(InputError, match="lacks columns"):
        project.predict(pd.DataFrame({"price.old": [1.5]}))
