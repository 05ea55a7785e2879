"""Where the keys go, how the card shares its room, and forms in a tab that has fallen behind."""

import re

import pandas as pd
import pytest
from driver import CARD, choose, go, press, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import read_table

NAMES = ".al-card .classes button:visible .name"


def settled(page):
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def test_a_search_hands_the_keys_back_and_they_follow_the_list(served, page, clouds):
    table, truth = clouds(120, classes=12)
    frame = table.frame.assign(y0=truth[:60] + [""] * 60)
    project, url = served(read_table(frame), label_column="y0", check_every=0)
    page.goto(url)
    row, before, names = ready(page), project.labels, page.locator(NAMES)
    page.keyboard.type("/nothing")
    expect(names).to_have_count(0)
    page.keyboard.press("Escape")
    expect(names).to_have_count(12)
    page.keyboard.type("/1")
    given = {row: names.nth(1).inner_text()}
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    press(page, "Enter")
    for key in "19":
        row = ready(page)
        given[row] = page.locator(f".al-card .classes button:has(kbd:text-is('{key}')) .name").inner_text()
        assert given[row] == names.nth(int(key) - 1).inner_text()
        press(page, key)
    assert project.labels == before | given
    page.keyboard.type("/c7\n")
    press(page, "u")
    names.first.click()
    press(page, "Enter")
    press(page, "u")
    assert project.labels == before | given


@pytest.mark.parametrize("where", ["label", "review"])
def test_each_quick_click_on_undo_counts(where, served, page, clouds, answer):
    project, url = served()
    answer(project, clouds(200)[1], 6)
    kept = dict(list(project.labels.items())[:2])
    page.goto(url.replace("label?", f"{where}?"))
    button = page.get_by_role("button", name="Undo")
    button.wait_for()
    settled(page)
    # The widgets above it are loaded late, and move it.
    page.wait_for_load_state("networkidle")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    page.wait_for_timeout(1000)
    button.hover()
    for count in range(1, 5):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    expect(page.get_by_test_id("class-counts")).to_contain_text("2 of 200")
    assert project.labels == kept


def test_a_closed_menu_hands_the_keys_back(served, page):
    project, url = served(strategy="deal")
    page.goto(url)
    ready(page)

    def escape(opener):
        opener.click()
        page.locator("[role=listbox], [data-testid=stPopoverBody]").wait_for()
        page.keyboard.press("Escape")

    def mistype():
        page.get_by_role("combobox", name="Model").click()
        page.keyboard.type("zzz us1", delay=30)
        page.keyboard.press("Escape")

    def apply_options():
        page.get_by_role("button", name="Options").click()
        page.get_by_role("button", name="Apply").click()

    uses = [
        lambda: choose(page, "Strategy", "DEAL ensemble"),
        lambda: escape(page.get_by_role("combobox", name="Model")),
        lambda: escape(page.get_by_role("button", name="Options")),
        mistype,
        apply_options,
        lambda: choose(page, "Strategy", "Random"),
    ]
    given = {}
    for use in uses:
        use()
        expect(page.locator("[role=listbox], [data-testid=stPopoverBody], [role=combobox]:focus")).to_have_count(0)
        given[press(page, "2")] = "c1"
        assert project.labels == given
    assert report_of(project).state.choices.strategy == "random"


def test_the_room_goes_to_the_text_and_then_to_the_classes(served, page):
    def show(classes, words):
        cells = {"id": [f"{row:050}" for row in range(30)], "text": [f"{row} " + "word " * words for row in range(30)]}
        columns = {"id": "ignored", "text": "text"}
        page.goto(served(read_table(pd.DataFrame(cells)), classes=classes, columns=columns)[1])
        ready(page)
        assert page.locator(f"{CARD} dt").all_inner_texts() == ["text", "id"]
        expect(page.get_by_role("button", name="Skip")).to_be_in_viewport(ratio=1, timeout=5000)

    page.set_viewport_size({"width": 1366, "height": 650})
    for classes, words in (
        ([f"Complaint about a late delivery, kind {kind}" for kind in range(9)], 80),
        ([f"class {kind}" for kind in range(25)], 5),
        ([f"class {kind}" for kind in range(77)], 60),
    ):
        show(classes, words)
        expect(page.locator(f"{CARD} dd").first).to_be_in_viewport(ratio=1, timeout=5000)
        expect(page.locator(NAMES).nth(min(len(classes), 25 if words == 5 else 9) - 1)).to_be_in_viewport(
            ratio=0.9, timeout=5000
        )


def test_a_typed_target_survives_leaving_the_page_and_another_tab(served, page):
    project, url = served()
    page.goto(url.replace("label?", "progress?"))
    field = page.get_by_role("spinbutton", name="Target accuracy")
    field.fill("80")
    project.answer(project.ask(), "c0")
    page.keyboard.press("Enter")
    # As a list, it waits out the moment at which Streamlit shows both the old counts and the new.
    expect(page.get_by_test_id("class-counts")).to_have_text([re.compile("^1 of 200")])
    assert report_of(project).state.choices.target == 0.8
    field.fill("91")
    go(page, "Label")
    ready(page)
    assert report_of(project).state.choices.target == 0.91
    go(page, "Progress")
    expect(field).to_have_value("91")


def test_review_saves_what_was_meant_and_tells_a_stale_tab(served, page):
    project, url = served()
    page.goto(url.replace("label?", "review?"))
    box, save = page.get_by_role("textbox", name="Or a new class"), page.get_by_role("button", name="Save")
    box.fill("leftover")
    choose(page, "Label", "c1")
    save.click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("not saved: the menu says")
    assert (project.labels, project.classes) == ({}, ["c0", "c1"])
    box.fill("")
    save.click()
    expect(page.get_by_text("Saved: row 1 as c1")).to_be_visible()
    settled(page)
    box.fill("c1")
    save.click()
    expect(box).to_have_value("")
    settled(page)

    project.set_label(0, "c0")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Nothing was undone")
    expect(page.get_by_text("Saved: row 1 as c0")).to_be_visible()
    settled(page)
    project.set_label(0, "c1")
    page.get_by_role("textbox", name="Note").fill("mine")
    save.click()
    expect(page.get_by_text("Saved: note on row 1")).to_be_visible()
    assert (project.labels, report_of(project).state.notes) == ({0: "c1"}, {0: "mine"})
