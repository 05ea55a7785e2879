"""The classes' descriptions on the card."""

from driver import ready
from playwright.sync_api import expect

BUTTONS = ".al-card .classes button:visible"


def test_a_description_is_under_its_name_as_text_and_follows_an_edit(served, page):
    project, url = served(classes={"c0": "<b>left</b> of the *line*", "c1": ""})
    page.goto(url)
    ready(page)
    assert page.locator(".al-card .description:visible").all_inner_texts() == ["<b>left</b> of the *line*"]
    project.describe_class("c1", "to the right")
    page.reload()
    expect(page.locator(BUTTONS).nth(1)).to_contain_text("to the right")


def test_in_a_long_list_descriptions_are_tooltips_and_are_searched_after_names(served, page):
    classes = {"late": "A parcel, or a refund for one"} | {f"c{n}": f"Kind {n}" for n in range(22)} | {"refund": ""}
    project, url = served(classes=classes)
    page.goto(url)
    expected = {ready(page): "refund"}
    expect(page.locator(".al-card .description:visible")).to_have_count(0)
    assert page.locator(BUTTONS).first.get_attribute("title") == classes["late"]
    page.keyboard.type("/refu")
    late, refund = page.locator(BUTTONS).all()
    assert refund.bounding_box()["y"] < late.bounding_box()["y"]
    expect(late.locator(".description")).to_be_visible()
    page.keyboard.press("Enter")
    expected[ready(page)] = "late"
    page.keyboard.type("/PARCEL\n")
    ready(page)
    assert project.labels == expected
