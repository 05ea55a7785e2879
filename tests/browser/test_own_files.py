"""A user's own files, from the form to the export, with ordinary accidents on the way."""

import os
import shutil

import numpy as np
import pandas as pd
from driver import choose, go, press, ready
from playwright.sync_api import expect

from active_labeller.project.project import report_of
from alcore import Project, read_table


def upload(page, path, name=None):
    content = {"name": name or path.name, "mimeType": "text/plain", "buffer": path.read_bytes()}
    page.locator("input[type=file]").set_input_files(content)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value


def chips(page):
    return page.get_by_test_id("classes").locator("span")


def started(page, server, name):
    page.get_by_role("button", name="Start labelling").click()
    ready(page)
    return Project.open(server.home / f"{name}.alcore")


def test_an_ordinary_category_column_is_offered_and_never_forced(server, page, faults):
    page.goto(server.url)
    upload(page, faults / "ordinary_category_column.csv", "tickets.2026.csv")
    page.get_by_role("textbox", name="Class names").fill("billing; technical")
    expect(chips(page)).to_have_text(["billing", "technical"])
    page.get_by_role("button", name="Yes, as the answer key").click()
    expect(chips(page).filter(has_text="Laptops")).to_be_visible()
    expect(page.get_by_text("The column “Category” is the answer key")).to_be_visible()
    page.get_by_text("More settings", exact=True).click()
    choose(page, "Answer key", "None")
    expect(chips(page)).to_have_text(["billing", "technical"])
    project = started(page, server, "tickets.2026")
    settings = report_of(project).data.settings
    assert (project.classes, settings.answer_key, "Category" in settings.columns) == (
        ["billing", "technical"],
        None,
        True,
    )


def test_na_is_asked_about_and_a_corrected_kind_stays(server, page, faults):
    page.goto(server.url)
    upload(page, faults / "unlabelled_as_na.csv")
    page.get_by_role("button", name="Start labelling").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("question above about what “NA” means")
    page.get_by_text("Change how the columns are used").click()
    page.wait_for_timeout(600)
    grid = page.get_by_test_id("stDataFrame").last.locator(".dvn-scroller")
    grid.evaluate("grid => grid.scrollIntoView({block: 'center'})")
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    # The grid is a canvas. It takes a click only where it has seen the pointer, and a second one opens the cell.
    for _ in range(20):
        box = grid.bounding_box()
        page.mouse.move(box["x"] + 200, box["y"] + 33 * 4.5)
        page.wait_for_timeout(400)
        if page.get_by_role("option").count():
            break
        page.mouse.down()
        page.mouse.up()
    page.get_by_role("option", name="ignored").click()
    for option in ("None", "label"):
        page.wait_for_timeout(300)
        page.get_by_role("combobox", name="Labels I already have").click()
        page.get_by_role("option", name=option, exact=True).click()
    page.get_by_text("Not labelled yet").click()
    expect(chips(page)).to_have_text(["billing", "shipping", "technical"])
    project = started(page, server, "unlabelled_as_na")
    assert len(project.labels) == (read_table(faults / "unlabelled_as_na.csv").frame["label"] != "NA").sum()
    assert report_of(project).data.settings.columns["Days open"].kind == "ignored"


def test_a_double_click_on_a_sample_makes_one_project(server, page):
    page.goto(server.url)
    page.get_by_role("button", name="SMS messages").dblclick(delay=120)
    ready(page)
    assert [path.stem for path in server.home.glob("SMS*")] == ["SMS messages"]


def test_an_export_carries_on_with_the_same_keys(served, server, page, clouds, answer, tmp_path):
    table, truth = clouds(50, seed=7)
    project, _ = served(table, classes=["c1", "c0"])
    answer(project, truth, 6)
    project.skip(project.ask())
    project.export(tmp_path / "again.csv")
    page.goto(server.url)
    upload(page, tmp_path / "again.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("6 labels and 1 skipped row carry over")
    expect(page.get_by_test_id("stAlert")).to_contain_text("include 1 check row")
    resumed = started(page, server, "again")
    assert (resumed.classes, resumed.labels) == (["c1", "c0"], project.labels)
    page.goto(server.url)
    upload(page, tmp_path / "again.csv", "other work.csv")
    page.get_by_role("textbox", name="Class names").fill("urgent, normal")
    page.get_by_role("button", name="No, it is ordinary data").click()
    expect(chips(page)).to_have_text(["urgent", "normal"])
    other = started(page, server, "other work")
    assert (other.classes, other.labels) == (["urgent", "normal"], {})


def test_a_deleted_project_comes_back_from_its_download(served, server, page):
    _, url = served(name="returning")
    page.goto(url)
    kept = press(page, "1")
    go(page, "Export")
    copy = downloaded(page, "Download project file").path()
    go(page, "Label")
    press(page, "2")
    go(page, "Projects")
    page.locator(".st-key-delete-returning button").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("heading", name="returning")).to_have_count(0)
    upload(page, copy, "returning.alcore")
    expect(page.get_by_test_id("class-counts")).to_contain_text("1 of 200")
    row = press(page, "1")
    assert Project.open(server.home / "returning.alcore").labels == {kept: "c0", row: "c0"}
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_labels_survive_a_swapped_and_then_a_cut_file(served, server, page, tmp_path):
    project, url = served(name="synced")
    shutil.copy(project.path, tmp_path / "old")
    page.goto(url)
    row = press(page, "1")
    shutil.copy(tmp_path / "old", project.path)
    page.keyboard.press("2")
    expect(page.get_by_test_id("class-counts")).to_contain_text("0 of 200")
    page.get_by_role("button", name="Save my version as a new project").click()
    expect(page.get_by_test_id("class-counts")).to_contain_text("1 of 200")
    go(page, "Export")
    expect(page.get_by_role("button", name="Download history")).to_be_visible()
    rescued = server.home / "synced rescued.alcore"
    os.truncate(rescued, rescued.stat().st_size - 200)
    page.get_by_role("button", name="Download CSV").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("damaged")
    page.reload()
    page.get_by_role("button", name="Save my version as a new project").click()
    ready(page)
    assert Project.open(server.home / "synced rescued rescued.alcore").labels == {row: "c0"}


def test_the_model_is_applied_to_next_months_workbook(served, page, faults):
    project, url = served(read_table(faults / "decimal_commas.csv"), classes=[], label_column="label")
    expected = project.predict(read_table(faults / "decimal_commas_next_month.xlsx"))["prediction"]
    page.goto(url.replace("label?", "export?"))
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Search")).to_be_visible()
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(0)
    upload(page, faults / "decimal_commas_next_month.xlsx", "month.2026.05.xlsx")
    expect(page.get_by_test_id("predicted-counts")).to_contain_text(f"benign {(expected == 'benign').sum()}")
    file = downloaded(page, "Guesses as Excel")
    assert file.suggested_filename == "month.2026.05 predicted.xlsx"
    assert read_table(file.path()).frame["prediction"].equals(expected)


def test_a_strangers_embedding_model_is_asked_about_first(served, page, browser, monkeypatch):
    monkeypatch.setattr(
        "active_labeller.features.embeddings.embed", lambda texts, *_: np.eye(len(texts), 4, dtype="f4")
    )
    table = read_table(pd.DataFrame({"text": [f"some words in row {row}" for row in range(30)]}))
    _, url = served(table, embeddings="stranger/model")
    page.goto(url)
    expect(page.get_by_test_id("stCode")).to_contain_text("stranger/model")
    page.get_by_role("button", name="Open without it").click()
    ready(page)
    other = browser.new_page()
    other.goto(url.replace("label?", "export?"))
    expect(other.get_by_test_id("stAlert")).to_contain_text("TF-IDF")


def test_a_file_over_the_upload_cap_gets_advice(server, page, tmp_path):
    page.goto(server.url)
    page.get_by_text("Or try a sample").wait_for()
    expect(page.get_by_text("cannot be dropped")).to_be_hidden()
    with (tmp_path / "big.alcore").open("wb") as file:
        file.truncate(600 * 2**20)
    page.locator("input[type=file]").set_input_files(tmp_path / "big.alcore")
    expect(page.get_by_text("cannot be dropped")).to_be_visible()
