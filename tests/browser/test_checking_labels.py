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
    expect(page.get_by_test_id("accuracy")).to_contain_text("cross-validated accuracy")
    accepted, kept, corrected = (press(page, key) for key in "yk3")
    project = Project.open(server.home / "sizes.alcore")
    assert {accepted, kept, corrected} == {3, 30, 60}
    assert [project.labels[row] for row in (accepted, kept, corrected)] == ["<b>low", "high", "huge"]
    page.reload()
    assert ready(page) not in (accepted, kept, corrected)
    expect(page.get_by_test_id("accuracy")).to_contain_text("You have corrected 2")
