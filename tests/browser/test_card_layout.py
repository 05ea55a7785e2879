"""The card stays usable on a small screen, whatever the project and whatever notice is showing."""

import shutil
from contextlib import suppress

import pandas as pd
import pytest
from driver import press, ready
from playwright.sync_api import Error, expect

from alcore import read_table
from tests.pictures import coloured, write_folder

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
TOPICS = [f"a_rather_long_name_for_topic_{number}" for number in range(77)]
TEXTS = pd.DataFrame({"text": [f"Row {row} is about topic {row % 3}, at great length. " * 60 for row in range(40)]})
WIDE = pd.DataFrame({f"measurement {column}": [row * column % 7 for row in range(40)] for column in range(1, 40)})
# Names the parts that are outside the window, or covered or clipped. Of the row, two lines must show.
OUT_OF_VIEW = """() => [".card dl", ".classes button:not([hidden])", ".skip", ".undo"].filter(name => {
  const part = document.querySelector(`.al-card ${name}`)
  const { left, right, top, bottom, height } = part.getBoundingClientRect()
  const shows = y => part.contains(document.elementFromPoint((left + right) / 2, y))
  const cramped = name === ".card dl" && height < 44
  return cramped || left < 0 || right > innerWidth || !shows(top + 3) || !shows(bottom - 3)
})"""
PROJECTS = {
    "long texts and 77 classes": lambda _: (TEXTS, {"classes": TOPICS}),
    "many columns and an answer key": lambda _: (
        WIDE.assign(key=TOPICS[:8] * 5),
        {"answer_key": "key", "classes": dict.fromkeys(TOPICS[:8], "a description that is too long for one line")},
    ),
    "several classes a row": lambda _: (TEXTS, {"classes": TOPICS[:25], "several": True}),
    "finding": lambda _: (TEXTS, {"find": "c0"}),
    "checking": lambda _: (
        TEXTS.assign(label=[TOPICS[row % 3 if row else 3] for row in range(40)]),
        {"label_column": "label", "classes": TOPICS[:12]},
    ),
    "pictures": lambda folder: (write_folder(folder / "pictures", coloured(4)), {}),
}


def assert_in_view(page):
    with suppress(Error):  # The card measures itself just after the page has moved.
        page.wait_for_function(f"!({OUT_OF_VIEW})().length", timeout=5000)
    assert page.evaluate(OUT_OF_VIEW) == []


@pytest.mark.parametrize("kind", PROJECTS)
def test_the_row_and_its_buttons_stay_in_view_under_notices(kind, served, page, tmp_path):
    table, settings = PROJECTS[kind](tmp_path)
    project, url = served(read_table(table), **settings)
    if kind == "checking":
        project.set_goal("check")
    earlier = shutil.copy(project.path, tmp_path / "earlier")
    page.set_viewport_size(PHONE)
    page.goto(url)
    ready(page)
    assert_in_view(page)
    page.set_viewport_size(LAPTOP)
    assert_in_view(page)

    # Putting an older copy in the file's place brings the tallest notice, and an error on the card as well.
    press(page, "s")
    shutil.copy(earlier, project.path)
    press(page, "s")
    expect(page.locator(".st-key-notices button").first).to_be_visible()
    expect(page.locator(".al-card .problem")).to_be_visible()
    assert_in_view(page)


def test_a_new_class_takes_a_description_and_its_error_stands_beside_the_field(served, page):
    project, url = served()
    page.goto(url)
    ready(page)
    page.keyboard.type("abilling: charges, refunds\n")
    expect(page.locator(".al-card .classes button").nth(2)).to_contain_text("charges, refunds")
    assert project.classes == ["c0", "c1", "billing"]
    ready(page)
    page.keyboard.type("aBilling\n")
    expect(page.locator(".al-card .problem:has(+ form)")).to_contain_text("already a class called “billing”")
    expect(page.locator(".al-card form input")).to_have_value("Billing")


def test_the_class_bars_are_sorted_and_every_class_can_be_read(served, page):
    labels = [TOPICS[5]] * 3 + [TOPICS[70]] * 9 + [""] * 28
    page.goto(served(read_table(WIDE.assign(label=labels)), classes=TOPICS, label_column="label")[1])
    bars = page.get_by_test_id("class-counts")
    expect(bars).to_contain_text("12 of 40 rows labelled, in 2 of 77 classes")
    heights = bars.locator("i").evaluate_all("bars => bars.map(bar => bar.style.getPropertyValue('--size'))")
    assert heights == ["100.0%", "33.3%", *["0.0%"] * 75] and bars.bounding_box()["height"] < 60
    bars.get_by_text("Show each class").click()
    expect(bars.get_by_role("listitem")).to_have_count(77)
