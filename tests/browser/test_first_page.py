"""The top bar, the samples and the new-project form."""

from driver import go, press, ready
from playwright.sync_api import expect

from alcore import Project


def test_a_projects_pages_are_in_the_top_bar_and_the_study_pages_in_a_menu(server, page):
    page.goto(server.url)
    links = page.get_by_test_id("stTopNavLink").locator("p")
    expect(links).to_have_text(["Projects", "Label", "Progress", "Review", "Export"], timeout=20_000)
    go(page, "Train")
    expect(page).to_have_url(f"{server.url}/train")


def test_a_sample_that_was_tried_before_offers_the_earlier_project(server, page):
    def click_again(button):
        go(page, "Projects")
        page.get_by_role("button", name="Two moons").click()
        expect(page.get_by_role("dialog")).to_contain_text("with 1 of 600 rows labelled")
        page.get_by_role("button", name=button).click()
        ready(page)
        return {path.stem: len(Project.open(path).labels) for path in server.home.glob("*.alcore")}

    page.goto(server.url)
    page.get_by_role("button", name="Two moons").click()
    press(page, "1")
    assert click_again("Resume it") == {"Two moons": 1}
    assert click_again("Start afresh") == {"Two moons": 1, "Two moons 2": 0}


def test_the_form_starts_short_and_its_button_covers_nothing(server, page, faults):
    page.set_viewport_size({"width": 1280, "height": 560})
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(faults / "unlabelled_as_na.csv")
    start, question = page.get_by_role("button", name="Start labelling"), page.get_by_text("Not labelled yet")
    expect(question).to_be_visible()
    expect(page.get_by_role("combobox")).to_have_count(2)  # The column of labels, and the texts' language.
    assert start.bounding_box()["y"] > question.bounding_box()["y"]
    start.click()
    error = page.get_by_test_id("stAlert")
    expect(error).to_contain_text("First answer the question")
    assert abs(error.bounding_box()["y"] - start.bounding_box()["y"]) < 30
