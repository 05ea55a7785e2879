import re

import numpy as np
import pandas as pd
from driver import press, ready
from playwright.sync_api import expect

from alcore import Project


def test_a_fully_labelled_file_opens_on_its_doubtful_labels(page, server, tmp_path):
    names, truth = np.array(["<b>low", "high", "huge"]), np.arange(90) % 3
    given = np.where(np.isin(np.arange(90), [3, 30, 60]), 1, truth)
    frame = pd.DataFrame({"size": 10 * truth + np.linspace(0, 1, 90).round(3), "label": names[given]})
    frame.to_csv(tmp_path / "sizes.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "sizes.csv")
    page.get_by_role("button", name="Start checking").click()
    ready(page)
    expect(page.locator(".accept")).to_contain_text("<b>low")
    expect(page.get_by_test_id("accuracy")).to_contain_text("to estimate how many are still wrong")
    accepted, kept, corrected = (press(page, key) for key in "yk3")
    project = Project.open(server.home / "sizes.alcore")
    assert {accepted, kept, corrected} == {3, 30, 60}
    assert [project.labels[row] for row in (accepted, kept, corrected)] == ["<b>low", "high", "huge"]
    page.reload()
    assert ready(page) not in (accepted, kept, corrected)
    expect(page.get_by_test_id("accuracy")).to_contain_text(re.compile(r"^2\s*of 90 labels corrected"))
    # Random rows follow. They have no suggestion, so Y must not answer them.
    expect(page.locator(".accept")).to_be_hidden()
    expect(page.locator(".al-card .badge")).to_have_text("random row")
    assert press(page, "y") == ready(page)
    for _ in range(10):
        press(page, "k")
    expect(page.get_by_test_id("accuracy")).to_contain_text("Judging by 10 random rows")


def test_the_form_asks_what_an_empty_list_means(page, server, tmp_path):
    codes = ['["late", "rude"]', '["late"]', '["rude"]'] * 4 + ["[]"] * 48
    pd.DataFrame({"size": np.linspace(0, 1, 60).round(3), "label": codes}).to_csv(tmp_path / "codes.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(tmp_path / "codes.csv")
    page.get_by_text("A row can have several classes", exact=True).click()
    expect(page.get_by_text("mean? It is in 48 rows.")).to_be_visible()
    page.get_by_text("Not labelled yet", exact=True).click()
    page.get_by_role("button", name="Start labelling").click()
    ready(page)
    assert len(Project.open(server.home / "codes.alcore").labels) == 12
