"""The top bar, the samples and the new-project form."""

from driver import go
from playwright.sync_api import expect


def test_a_projects_pages_are_in_the_top_bar_and_the_study_pages_in_a_menu(server, page):
    page.goto(server.url)
    links = page.get_by_test_id("stTopNavLink").locator("p")
    expect(links).to_have_text(["Projects", "Label", "Progress", "Review", "Export"], timeout=20_000)
    go(page, "Train")
    expect(page).to_have_url(f"{server.url}/train")
