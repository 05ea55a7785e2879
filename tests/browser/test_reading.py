"""What the reader doubts is shown with the control that mends it."""

from pathlib import Path

from driver import choose
from playwright.sync_api import expect

EVERYDAY = Path(__file__).parents[1] / "fixtures" / "everyday_files"


def test_a_warning_stands_beside_its_remedy_and_the_choice_stays(server, page):
    page.goto(server.url)
    page.locator("input[type=file]").set_input_files(EVERYDAY / "cover_sheet_a.xlsx")
    warning = page.get_by_test_id("stAlert").filter(has_text="is larger")
    expect(warning).to_be_visible()
    choose(page, "Sheet", "Data")
    expect(warning).to_have_count(0)
    page.get_by_role("textbox", name="Class names").fill("one; two")
    expect(page.get_by_test_id("classes")).to_contain_text("two")
    expect(page.get_by_role("button", name="Start labelling")).to_be_visible()
    expect(page.get_by_role("combobox", name="Sheet")).to_have_value("Data")
    expect(warning).to_have_count(0)
