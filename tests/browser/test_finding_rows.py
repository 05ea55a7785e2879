import re

import numpy as np
import pandas as pd
from driver import CARD, choose, go, press, ready
from playwright.sync_api import expect

from alcore import Project, read_table


def notes(rows=120):
    rng = np.random.default_rng(0)
    words = ["the", "parcel", "order", "came", "today", "late", "box", "blue", "thanks", "again"]
    texts = [" ".join(rng.choice(words, 6)) + " <b>😀 smoke everywhere" * (row % 40 == 7) for row in range(rows)]
    return pd.DataFrame({"note": texts})


def test_from_a_file_to_the_sentence_that_says_stop(page, server, tmp_path):
    notes().to_csv(tmp_path / "fires.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "fires.csv")
    page.get_by_text("Find the rows of one class").click()
    page.get_by_role("textbox", name="A name for those rows").fill("fire: smoke")
    expect(page.get_by_test_id("classes")).to_contain_text("not fire")
    page.get_by_role("button", name="Start labelling").click()
    assert ready(page) % 40 == 7
    expect(page.locator(f"{CARD} mark")).to_have_text("smoke")
    expect(page.locator(CARD)).to_contain_text("<b>😀 smoke everywhere")
    press(page, "1")
    # A click that reaches the server together with the charts' redraw can be dropped.
    expect(page.get_by_test_id("accuracy")).to_contain_text("1 “fire” row found")
    page.get_by_role("button", name="Search").click()
    page.get_by_label("Search the unlabelled rows").fill("everywhere")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="This is one").first.click()
    expect(page.get_by_text("matches 1 unlabelled row. So far, you have labelled 2 as")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("accuracy")).to_contain_text("2 “fire” rows found")

    project = Project.open(server.home / "fires.alcore")
    while project.advice() != "reached":
        project.answer(question := project.ask(), "fire" if question.row % 40 == 7 else "not fire")
    go(page, "Progress")
    expect(page.get_by_text(f"We read {len(project.labels)} of 120 rows and found 3")).to_be_visible()
    choose(page, "Goal", "Sort every row")
    expect(page.get_by_role("spinbutton", name="Target accuracy")).to_be_visible()


def test_finding_is_suggested_for_a_rare_class(page, served):
    frame = notes().assign(label=[("fire" if row == 7 else "fine") if row < 30 else "" for row in range(120)])
    project, url = served(read_table(frame), classes=None, label_column="label", model="logistic")
    page.goto(url)
    page.get_by_role("button", name="Find them").click()
    expect(page.get_by_test_id("accuracy")).to_contain_text(re.compile("^1 “.*” row found"))
    # The card is painted apart from the headline, and may follow it.
    expect(page.get_by_test_id("row-card")).to_have_attribute("data-row", str(project.ask().row))
    assert (ready(page) % 40, project.recall().found) == (7, 1)
