"""From a column of a machine's guesses to next month's rows."""

import pandas as pd
from driver import choose, go, press, ready
from playwright.sync_api import expect

from alcore import Project


def test_guesses_are_graded_and_a_second_file_is_added(server, page, clouds, tmp_path):
    table, truth = clouds(300)
    frame = table.frame.assign(gpt_label=["c0" if row % 3 == 0 else name for row, name in enumerate(truth)])
    frame[:200].to_csv(tmp_path / "october.csv", index=False)
    pd.concat([frame[195:200], frame[200:]]).to_csv(tmp_path / "november.csv", index=False)
    page.goto(server.url)
    page.locator("input[type=file]").first.set_input_files(tmp_path / "october.csv")
    choose(page, "Labels I already have", "gpt_label")
    expect(page.get_by_role("radio", name="A machine")).to_be_checked()
    page.get_by_role("button", name="Start labelling").click()
    for _ in range(10):
        press(page, "1" if truth[ready(page)] == "c0" else "2")
        assert "gpt_label" not in page.locator(".al-card dl").inner_text()
    project = Project.open(server.home / "october.alcore")
    assert len(project.labels) == 10
    go(page, "Progress")
    page.get_by_role("tab", name="Imported guesses").click()
    expect(page.get_by_text("was graded on 2 check rows")).to_be_visible()

    go(page, "Label")
    page.get_by_role("link", name="Add rows").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "november.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("5 rows of the file are already in the project")
    page.get_by_role("button", name="Add 100 rows").dblclick()
    expect(page.locator(".al-card .status")).to_have_text("Saved: 100 rows added from november.csv")
    expect(page.get_by_test_id("accuracy")).to_contain_text("has not been checked on the rows of “november.csv”")
    go(page, "Progress")
    page.get_by_role("tab", name="File by file").click()
    expect(page.get_by_text("Each file is measured by its own check rows")).to_be_visible()
    go(page, "Label")
    press(page, "u")
    expect(page.get_by_test_id("class-counts")).to_contain_text("10 of 200")
