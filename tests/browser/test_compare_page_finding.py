from driver import choose
from playwright.sync_api import expect


def test_the_finding_sample_is_compared_by_rows_read(server, page):
    page.goto(f"{server.url}/compare")
    choose(page, "Labelled table", "Lost cards")
    page.get_by_role("spinbutton", name="Share to find").fill("50")
    page.get_by_role("spinbutton", name="Most rows to read").fill("400")
    page.get_by_role("spinbutton", name="Trials").fill("2")
    page.get_by_role("button", name="Run the comparison").click()
    page.get_by_role("tab", name="Download").wait_for()
    page.reload()
    expect(page.get_by_role("spinbutton", name="Share to find")).to_have_value("50")
    expect(page.get_by_text("Random reached the limit of 400 rows")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_contain_text("expected by chance")
    assert page.locator(".js-plotly-plot").evaluate("chart => chart.layout.xaxis.range[1]") < 400
    page.get_by_role("tab", name="Download").click()
    expect(page.locator("code")).to_contain_text("--find 'lost or stolen card' --recall 0.5")
