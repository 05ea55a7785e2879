"""What the Export page and a colleague's second file tell the person."""

import shutil

from playwright.sync_api import expect

from alcore import Project, read_table

IDLE = '[data-test-script-state="notRunning"]'


def test_a_download_after_a_restored_backup_shows_the_notice_first(served, clouds, page, tmp_path):
    table, truth = clouds(40)
    project, url = served(read_table(table.frame.assign(label=truth[:25] + [""] * 15)), label_column="label")
    for button in ("Download project file", "Download CSV"):
        shutil.copy(project.path, tmp_path / "backup")
        Project.open(project.path).set_labels(dict.fromkeys(range(30), "c0"))
        page.goto(url.replace("/label", "/export"))
        expect(page.get_by_text("The labels with your corrections are in")).to_be_visible()
        expect(page.get_by_role("button", name="Download project file")).to_be_visible()
        page.wait_for_selector(IDLE)
        shutil.copy(tmp_path / "backup", project.path)
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text("Nothing was downloaded")).to_be_visible()
        expect(page.get_by_role("button", name="Save my version as a new project")).to_be_visible()
        expect(page.get_by_test_id("class-counts")).to_contain_text("25 of 40")
        page.wait_for_selector(IDLE)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert (read_table(download.value.path()).frame["label_2"] != "").sum() == 25


def test_a_second_files_corrections_are_named_and_one_tick_takes_them(served, clouds, page, tmp_path):
    table, truth = clouds(40)
    project, url = served(read_table(table.frame.assign(label=truth)), label_column="label")
    project.export_sample(path := tmp_path / "sample.csv", 10)
    sheet = read_table(path).frame
    project.import_opinion(sheet.head(3).assign(label="c0"), "Kim")
    sheet.assign(label="c1").to_csv(path, index=False)
    page.goto(url.replace("/label", "/progress"))
    page.get_by_role("tab", name="Second opinion").click()
    page.get_by_label("Your colleague's name").fill("Kim")
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Bring it in").click()
    expect(page.get_by_text("Brought in 7 answers by Kim.")).to_be_visible()
    expect(page.get_by_text("changes 3 answers that Kim gave before")).to_be_visible()
    page.get_by_test_id("stCheckbox").get_by_text("Replace their earlier answers").click()
    page.get_by_role("button", name="Bring it in").click()
    expect(page.get_by_text("That replaced 3 earlier answers.")).to_be_visible()
    assert set(project.to_frame(opinions=True)["label_by_Kim"]) == {"", "c1"}
