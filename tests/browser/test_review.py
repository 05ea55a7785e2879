"""Many rows at once, on Review."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import read_table

LONG = [
    "a problem with the card that was sent by post, first kind",
    "<b>a problem with the card</b> of the second kind",
]


@pytest.fixture
def tickets(served, answer, page):
    rng = np.random.default_rng(0)
    kinds = np.arange(160) % 2
    words = [" ".join([("refund", "parcel")[kind], *rng.choice(list("abcdefgh"), 6), "please"]) for kind in kinds]
    table = read_table(pd.DataFrame({"id": rng.permutation(160) + 1, "text": words}))
    project, url = served(table, classes=LONG, columns={"id": "ignored", "text": "text"}, model="logistic")
    answer(project, [LONG[kind] for kind in kinds], 10)
    page.goto(url.replace("label?", "review?"))
    expect(page.get_by_text("160 rows", exact=True)).to_be_visible()
    return project


def rows_shown(page):
    return page.locator(".al-rows tbody tr").evaluate_all("lines => lines.map(line => +line.dataset.row)")


def test_all_that_match_are_labelled_as_one_change(tickets, page):
    before = tickets.labels
    assert page.locator(".al-rows th").all_inner_texts()[1:4] == ["Row", "text", "Label"]
    expect(page.locator(".al-rows .chip").filter(has_text=LONG[1]).first).to_be_visible()
    page.get_by_role("button", name="id", exact=True).click()
    expect(page.locator(".al-rows td.muted")).to_have_text([str(number) for number in range(1, 51)])

    page.get_by_role("textbox", name="Search").fill("parcel")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Tick all 80").click()
    spared = next(row for row in rows_shown(page) if row not in before)
    page.get_by_role("checkbox", name=f"Row {spared + 1}", exact=True).click()
    expect(page.get_by_role("spinbutton", name="Row")).to_have_value(str(spared + 1))
    page.get_by_label("Class to give").select_option(LONG[1])
    page.get_by_role("button", name="Label them").click()
    expect(page.locator(".al-rows .said")).to_contain_text("kept the label that they had")
    assert tickets.labels == before | {row: LONG[1] for row in range(1, 160, 2) if row != spared}
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_test_id("class-counts")).to_contain_text("10 of 160")
    assert tickets.labels == before

    # A list that another tab has outdated changes nothing.
    page.get_by_role("button", name="Tick all 80").click()
    tickets.set_label(spared, LONG[0])
    page.get_by_role("button", name="Accept the model's").click()
    expect(page.locator(".al-rows .said")).to_contain_text("the project had just changed")
    page.get_by_role("button", name="Accept the model's").click()
    expect(page.locator(".al-rows .said")).to_contain_text("Labelled")
    assert tickets.labels[spared] == LONG[0] and set(range(1, 160, 2)) <= set(tickets.labels)


def test_twenty_guesses_are_confirmed_by_keyboard(tickets, page):
    before, checks = tickets.labels, report_of(tickets).accuracy.rows
    page.get_by_text("Confirm the model's guesses").click()
    expect(page.get_by_role("button", name="Confirm 20")).to_be_visible()
    rows, guesses = rows_shown(page), tickets.to_frame()["prediction"]
    page.wait_for_timeout(500)
    for key in ("ArrowDown", "ArrowDown", "Space", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".al-rows .said")).to_have_text("Labelled 19 rows.")
    assert tickets.labels == before | {row: guesses[row] for row in rows if row != rows[1]}
    assert not {*rows_shown(page)} & {*rows}
    assert tickets.accuracy().rows == checks


def test_a_list_of_guesses_stays_as_it_is_while_the_model_moves_on(tickets, page):
    page.get_by_text("Confirm the model's guesses").click()
    expect(page.get_by_role("button", name="Confirm 20")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Confirm 20")).to_be_visible()
    rows, guesses = rows_shown(page), tickets.to_frame()["prediction"]
    for _ in range(12):
        question = tickets.ask(person="Kim")
        tickets.answer(question, LONG[1 - question.row % 2])
    before = tickets.labels
    page.locator(".al-rows tbody tr").nth(1).click()
    expect(page.get_by_text("The model has changed since this list was made")).to_be_visible()
    assert rows_shown(page) == rows
    page.get_by_role("button", name="Confirm 19").click()
    expect(page.locator(".al-rows .said")).to_contain_text("Labelled")
    assert tickets.labels == {row: guesses[row] for row in rows if row != rows[1]} | before


def test_enter_and_space_belong_to_the_list_after_a_click_on_undo(tickets, page):
    page.get_by_text("Confirm the model's guesses").click()
    expect(page.get_by_role("button", name="Confirm 20")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone: row")).to_be_visible()
    before = tickets.labels
    page.wait_for_timeout(500)
    for key in ("ArrowDown", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".al-rows .said")).to_have_text("Labelled 19 rows.")
    assert len(before) == 9 and before.items() < tickets.labels.items()


def test_the_editor_follows_a_search_and_keeps_a_typed_note(tickets, page):
    page.get_by_role("textbox", name="Search").fill(report_of(tickets).data.frame["text"][77])
    page.keyboard.press("Enter")
    expect(page.get_by_role("spinbutton", name="Row")).to_have_value("78")
    page.get_by_role("textbox", name="Search").fill("parcel")
    page.keyboard.press("Enter")
    expect(page.get_by_role("spinbutton", name="Row")).to_have_value("2")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.get_by_role("textbox", name="Note").fill("ask Kim")
    page.locator(".al-rows tr[data-row='5'] td.prose").click()
    expect(page.get_by_role("spinbutton", name="Row")).to_have_value("6")
    # Typing can begin before the page has caught up with the click.
    page.locator(".al-rows tr[data-row='7'] td.prose").click()
    page.locator(".al-note input").focus()
    page.keyboard.type("and Lee", delay=80)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved: note on row 8")).to_be_visible()
    assert report_of(tickets).state.notes == {1: "ask Kim", 7: "and Lee"}
    page.locator(".al-rows tr[data-row='5'] td.prose").click()
    page.keyboard.press("u")
    expect(page.get_by_text("Undone: note on row 8")).to_be_visible()
