"""Remakes the pictures in docs/images."""

import time
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import ROOT
from tests.browser.driver import Server, choose, go, launch, new_page, ready


def save(page: Page, name: str) -> None:
    page.mouse.move(900, 20)
    time.sleep(3)
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


def main() -> None:
    with TemporaryDirectory() as home, Server(home) as server, sync_playwright() as playwright:
        page = new_page(launch(playwright))
        page.goto(server.url)
        page.get_by_role("button", name="SMS messages").click()
        ready(page)
        choose(page, "Strategy", "DEAL ensemble")
        page.wait_for_function("document.activeElement === document.body")
        page.get_by_label("How many rows").fill("60")
        page.get_by_role("button", name="for me").click()
        page.get_by_text("60 of 2,091").wait_for()
        save(page, "label")
        go(page, "Compare")
        page.get_by_role("button", name="Run the comparison").click()
        page.get_by_role("tab", name="Figures").wait_for()
        save(page, "compare")
        go(page, "Learn")
        page.get_by_text("2 Blind spots").click()
        page.locator("figcaption", has_text="Furthest first").wait_for()
        page.get_by_role("slider", name="Labels so far").fill("22")
        save(page, "learn")


if __name__ == "__main__":
    main()
