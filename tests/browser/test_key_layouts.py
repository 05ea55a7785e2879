"""The card's keys mean what they say, on any keyboard and after any click."""

from driver import press, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of


def send(page, target="body", **key):
    row = ready(page)
    script = "(target, key) => target.dispatchEvent(new KeyboardEvent('keydown', {...key, bubbles: true}))"
    page.locator(target).evaluate(script, key)
    ready(page)
    return row


def test_a_digit_answers_with_the_class_of_that_name_on_any_layout(served, page):
    project, url = served(classes=[*"9876543210", "other"], model="logistic")
    page.goto(url)
    given = {press(page, key): key for key in "10"}
    given[send(page, key="é", code="Digit2")] = "2"
    given[send(page, key="PageDown", code="Numpad3")] = "3"
    skipped = send(page, key="ы", code="KeyS")
    send(page, key="$", code="Digit4", shiftKey=True)
    page.get_by_role("searchbox").fill("oth")
    send(page, ".al-card .search", key="Enter", code="Enter", keyCode=229)
    assert (project.labels, set(report_of(project).skipped)) == (given, {skipped})
    row = press(page, "Enter")
    assert project.labels == given | {row: "other"}


def test_undo_says_what_it_undid_and_redo_brings_that_back(served, page):
    project, url = served(model="logistic")
    page.goto(url)
    first, second, status = press(page, "1"), press(page, "2"), page.locator(".al-card .status")
    page.get_by_role("button", name="Undo").click()
    expect(status).to_have_text(f"Undone: row {second + 1} as c1")
    for key in ("Enter", "Space", "r"):
        press(page, key)
    expect(status).to_have_text(f"Redone: row {second + 1} as c1")
    assert project.labels == {first: "c0", second: "c1"}
    expect(page.get_by_role("button", name="Redo")).to_be_hidden()


def test_a_key_that_crosses_a_change_of_strategy_labels_the_row_on_screen(served, page, clouds, answer):
    project, url = served(model="logistic", check_every=0)
    answer(project, clouds(200)[1], 8)
    page.goto(url)
    row = ready(page)
    page.wait_for_selector(".al-card:not([data-ahead=coming])")
    project.switch(strategy="random")
    assert project.ask().row != row
    press(page, "2")
    assert project.labels[row] == "c1" and len(project.labels) == 9
    expect(page.locator(".al-card .problem")).not_to_contain_text("not saved")
