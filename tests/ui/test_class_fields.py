"""Which column the new-project form offers as the labels, and what it says about them."""

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from alcore import read_table


def show(frame):
    import streamlit as st

    from active_labeller.goals import GOALS
    from active_labeller.labels import find_results
    from pages.ui.projects.class_fields import class_fields

    st.session_state["result"] = class_fields(frame, find_results(frame), None, [], "form", GOALS["sort"])


@pytest.fixture
def form(monkeypatch):
    def run(frame, *typed):
        # AppTest cannot run the box's component.
        monkeypatch.setattr("pages.ui.projects.class_fields.class_box", lambda *_: (dict.fromkeys(typed, ""), ""))
        page = AppTest.from_function(show, args=(frame,), default_timeout=60).run()
        assert not page.exception
        return page

    return run


def chosen(page):
    return page.session_state["result"][0]["label_column"]


def warned(page):
    return " ".join(one.value for one in page.warning).replace("\\", "").replace("\u2060", "")


@pytest.mark.parametrize("typed", [(), ("Late", "Broken", "Billing")])
def test_an_ordinary_category_does_not_hide_the_labels(typed, form, faults):
    assert chosen(form(read_table(faults / "category_before_label.csv").frame, *typed)) == "label"


def test_a_column_of_any_name_is_offered_if_it_fits(form, faults):
    frame = read_table(faults / "category_before_label.csv").frame.rename(columns={"label": "Ann's verdict"})
    page = form(frame, "late", "broken", "billing")
    assert chosen(page) is None and "Ann's verdict" in page.session_state["result"][1]
    assert chosen(page.button[0].click().run()) == "Ann's verdict"


def test_label_studios_choices_are_offered(form, faults):
    assert chosen(form(read_table(faults / "nested_tasks.json").frame)) == "annotations.mood"


def test_many_untyped_classes_get_a_warning(form):
    page = form(pd.DataFrame({"x": list("12345"), "label": ["a", "b", "c", "d", ""]}), "a")
    assert "brings 3 classes that you did not name" in warned(page.button[0].click().run())


def test_an_edited_final_label_is_named(form):
    columns = ["x", "label", "label_source", "prediction", "confidence", "final_label"]
    rows = [["1", "a", "accepted", "a", "0.9", "b"], ["2", "", "model", "a", "0.9", "a"]]
    assert "1 labelled row (number 1," in warned(form(pd.DataFrame(rows, columns=columns)))


@pytest.mark.parametrize("column", ["label", "final_label"])
def test_the_form_asks_which_column_was_corrected(column, form):
    columns = ["x", "label", "label_source", "prediction", "confidence", "final_label"]
    rows = [["1", "a", "person", "a", "0.9", "b"], ["2", "", "model", "a", "0.9", "a"]]
    page = form(pd.DataFrame(rows, columns=columns))
    assert page.radio[0].label == "Which column did you correct?" and "which column" in page.session_state["result"][1]
    page.radio[0].set_value(column).run()
    assert (chosen(page), page.session_state["result"][1], warned(page)) == (column, "", "")


def test_a_column_of_class_names_beside_a_machines_guesses_gets_a_warning(form):
    guesses, truth = ["late", "broken", "lost"] * 10, ["late", "broken"] * 15
    page = form(pd.DataFrame({"x": [*map(str, range(30))], "model_guess": guesses, "category": truth}))
    assert "“category” also holds class names" in warned(page.selectbox[0].set_value("model_guess").run())


def test_a_long_list_of_classes_says_how_many_more_there_are(form):
    page = form(pd.DataFrame({"x": [*map(str, range(30))]}), *(f"class {number}" for number in range(10, 33)))
    assert any("and 3 more" in one.proto.body for one in page.get("html"))
