"""A survey is coded, and a colleague's answers are settled."""

import io

import numpy as np
import pandas as pd
from driver import go, press, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import Project, read_table


def test_from_the_form_to_a_settled_disagreement(server, page, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)).round(2), columns=["x", "y"])
    flags = pd.DataFrame({"price": frame["x"] > 0, "staff": frame["y"] > 0}).head(12).astype(int)
    frame.join(flags).to_csv(tmp_path / "survey.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "survey.csv")
    page.get_by_text("A row can have several classes", exact=True).click()
    expect(page.get_by_role("checkbox", name="A row can have several")).to_be_checked()
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(500)
    page.get_by_role("combobox", name="Labels I already have").click()
    page.get_by_role("option", name="A 0/1 column for each class").click()
    expect(page.get_by_test_id("classes")).to_contain_text("2 classes")
    page.get_by_role("button", name="Start labelling").click()

    ready(page)
    project, given = Project.open(server.home / "survey.alcore"), {}
    for keys, codes in [("21", ["price", "staff"]), ("121", ["staff"]), ("1", ["price"])]:
        for key in keys:
            page.keyboard.press(key)
        given[press(page, "Enter")] = codes
    given[press(page, "0")] = []
    expect(page.locator(".al-card .card.is-check")).to_be_visible()
    expect(page.locator(".al-card .classes em")).to_have_count(0)
    assert len(project.labels) == 16 and given.items() <= project.labels.items()

    go(page, "Progress")
    page.get_by_role("tab", name="Shares").click()
    expect(page.get_by_text("Counting the classes in the exported table can mislead")).to_be_visible()
    page.get_by_role("tab", name="Second opinion").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Spreadsheet").click()
    back = read_table(io.BytesIO(download.value.path().read_bytes())).frame.assign(label="price")
    back.to_csv(tmp_path / "back.csv", index=False)
    page.get_by_label("Your colleague's name").fill("<Kim>")
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(tmp_path / "back.csv")
    page.get_by_role("button", name="Bring it in").click()
    page.get_by_role("button", name="Settle").click()
    row = ready(page)
    page.get_by_role("button", name="<Kim> said").click()
    expect(page.locator(".al-card .status")).to_contain_text("settled as price")
    assert project.labels[row] == ["price"] and project.to_frame(opinions=True)["label_by_me"][row] != "price"

    left = report_of(project).disagreements_left
    expect(page.locator(".al-card .reason")).to_contain_text(f"{left} are left")

    # Enter keeps the person's own classes, also after a click on the top bar.
    while not (own := project.labels[row := ready(page)]):
        press(page, "s")
    go(page, "Label")
    expect(page.locator(".al-card .classes [aria-pressed=true] .name")).to_have_text(own)
    press(page, "Enter")
    expect(page.locator(".al-card .status")).to_contain_text(f"row {row + 1} settled as {'; '.join(own)}")
