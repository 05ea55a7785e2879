"""Remakes the pictures in docs/images."""

import os
import time
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from active_labeller import read_table
from active_labeller.sharing import Invitations
from benchmarks.harness import ROOT
from tests.browser.driver import Server, choose, go, launch, new_page, ready
from tests.browser.guests import Visitor, shared_app


def save(page: Page, name: str) -> None:
    page.mouse.move(900, 20)
    time.sleep(3)
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


def classroom(page: Page, home: str) -> None:
    """Twelve simulated students, who answer from the sample's own labels."""
    os.environ["ALCORE_HOME"], os.environ["XDG_STATE_HOME"] = home, home
    truth = read_table(ROOT / "sample_data" / "sms_messages.csv").frame["kind"]
    with shared_app(home):
        page.goto(Invitations.here().path.with_suffix(".link").read_text().strip() + "/classroom")
        page.get_by_role("button", name="Start the class").click()
        link = page.get_by_test_id("stCode").inner_text().strip()
        for number in range(1, 13):
            student = Visitor(link).join(f"Student {number}")
            for _ in range(18 + number):
                student.send("key" if "key" in student.page["events"] else "answer", truth[student.card["row"]])
        page.get_by_role("button", name="Student 3").click()
        save(page, "class")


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
        classroom(page, home)


if __name__ == "__main__":
    main()
