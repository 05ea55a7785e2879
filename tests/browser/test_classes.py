"""Classes and their descriptions: typed, from a file, from the table's groups, and edited later."""

import itertools

from driver import choose, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import Project

TOPICS = (["refund", "invoice", "charge", "payment"], ["parcel", "courier", "address", "tracking"])
TEXTS = [f"the {a} of my {b} is <i>{c}</i>" for words in TOPICS for a, b, c in itertools.permutations(words, 3)]
MARKUP = "![x](http://example.invalid/x.png) <b>bold</b>"


def upload(place, name, text):
    place.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def form(server, page, name, rows=("text", *TEXTS)):
    page.goto(server.url)
    upload(page, f"{name}.csv", "\n".join(rows))
    return page.get_by_role("textbox", name="Class names")


def started(server, page, name):
    page.get_by_role("button", name="Start labelling").click()
    ready(page)
    return list(report_of(Project.open(server.home / f"{name}.alcore")).descriptions.items())


def test_pasted_classes_show_while_typing_and_leave_start_in_sight(server, page):
    box = form(server, page, "pasted", ["x,y", "1,2", "3,5", "4,1"])
    box.fill("a: one\na: two")
    expect(page.get_by_test_id("stAlert")).to_contain_text("twice")
    expect(page.get_by_role("button", name="See groups")).to_have_count(0)
    classes = [(f"class with a long name {number}", f"{MARKUP} {number}") for number in range(77)]
    box.fill("\n".join(f"- {name}: {text}" for name, text in classes))
    expect(page.get_by_test_id("classes").locator("small")).to_have_text([text for _, text in classes])
    expect(page.get_by_role("button", name="Start labelling")).to_be_in_viewport(ratio=1)
    assert started(server, page, "pasted") == classes


def test_a_file_of_classes_adds_to_the_box(server, page):
    box = form(server, page, "filed")
    box.fill("other, Billing")
    expect(page.locator("input[type=file]")).to_have_count(1)
    page.get_by_role("button", name="Add classes from a file").click()
    upload(page.get_by_role("dialog"), "many.csv", "\n".join(f"c{number}" for number in range(300)))
    expect(page.get_by_role("dialog")).to_contain_text("the limit is 200")
    upload(page.get_by_role("dialog"), "classes.csv", "Name;Description\nbilling;charges, refunds\nRe: hello;\n")
    expect(box).to_have_value('other\nBilling: charges, refunds\n"Re: hello"')
    assert started(server, page, "filed") == [("other", ""), ("Billing", "charges, refunds"), ("Re: hello", "")]


def test_groups_become_classes_that_the_model_starts_from(server, page):
    form(server, page, "grouped")
    page.get_by_role("button", name="See groups").click()
    page.get_by_role("spinbutton", name="How many groups").fill("2")
    page.keyboard.press("Enter")
    groups = page.get_by_test_id("group")
    expect(groups).to_have_count(2)
    expect(groups.first).to_contain_text("</i>")
    money = 1 if "refund" in groups.first.inner_text() else 2
    page.get_by_role("textbox", name=f"Name of group {money}").fill("money")
    page.get_by_text(f"Group {3 - money}: 24 rows").click()
    expect(page.get_by_role("textbox", name=f"Name of group {3 - money}")).to_be_disabled()
    page.get_by_role("button", name="Turn into classes").click()
    expect(page.get_by_test_id("classes").locator("span")).to_have_text(["money"])
    [(_, words)] = started(server, page, "grouped")
    assert set(words.split(", ")) == set(TOPICS[0])


def test_a_description_is_edited_and_undone_on_review(served, page):
    project, url = served(classes={"c0": "", "c1": "before"})
    page.goto(url.replace("label?", "review?"))
    page.get_by_text("Describe a class").click()
    choose(page, "Class to describe", "c1")
    box = page.get_by_role("textbox", name="Description")
    expect(box).to_have_value("before")
    box.fill(MARKUP)
    choose(page, "Class to describe", "c0")
    expect(page.get_by_text("Saved: a description of c1")).to_be_visible()
    assert report_of(project).descriptions == {"c0": "", "c1": MARKUP}
    choose(page, "Class to describe", "c1")
    expect(box).to_have_value(MARKUP)
    page.get_by_role("button", name="Undo").click()
    expect(box).to_have_value("before")
    assert report_of(project).descriptions == {"c0": "", "c1": "before"}
