"""Remakes the pictures and the animation in docs/images. Name some of them to remake only those."""

import io
import os
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from active_labeller import read_table
from active_labeller.sharing import Invitations
from benchmarks.harness import ROOT
from pages.ui.samples import SAMPLES
from tests.browser.driver import choose, go, launch, new_page, press, ready
from tests.browser.guests import Visitor, shared_app

IMAGES = ROOT / "docs" / "images"
ANIMATION_WIDTH = 1024


def settle(page: Page) -> Image.Image:
    """The page, once the charts have been drawn."""
    page.mouse.move(900, 20)
    for _ in range(2):
        time.sleep(1.5)
        page.wait_for_selector("[data-test-script-state=notRunning]")
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def open_sample(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).click()
    ready(page)


def copy_answers(page: Page, count: int, total: int) -> None:
    page.get_by_label("How many rows").fill(str(count))
    page.get_by_role("button", name="answer key").click()
    page.get_by_text(f"{total} of ").first.wait_for()
    ready(page)


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("tab", name=name).click()
    settle(page)
    page.mouse.move(900, 400)
    page.mouse.wheel(0, 260)


def true_class(page: Page, sample: str) -> str:
    return str(read_table(SAMPLES[sample].path).frame[SAMPLES[sample].label][ready(page)])


def show_an_example_address(page: Page) -> None:
    """A link to 127.0.0.1 gets no QR code. This address is only displayed, and nothing connects to it."""
    with Invitations.here().editing() as settings:
        settings.address, settings.proxied = "https://label.example.org", True
    page.reload()


def label(page: Page) -> None:
    """The animation ends where the picture of the Label page is taken."""
    frames = [(settle(page), 2500)]
    open_sample(page, "SMS messages")
    choose(page, "Strategy", "DEAL ensemble")
    page.wait_for_function("document.activeElement === document.body")
    for _ in range(4):
        frames.append((settle(page), 1400))
        press(page, "2" if true_class(page, "SMS messages") == "spam" else "1")
    for total in range(12, 61, 8):
        copy_answers(page, 8, total)
        frames.append((settle(page), 900))
    go(page, "Export")
    frames.append((settle(page), 3000))
    size = ANIMATION_WIDTH, ANIMATION_WIDTH * frames[0][0].height // frames[0][0].width
    first, *others = (frame.resize(size, Image.Resampling.LANCZOS) for frame, _ in frames)
    first.save(IMAGES / "demo.gif", save_all=True, append_images=others, duration=[ms for _, ms in frames], loop=0)
    go(page, "Label")
    ready(page)


def find(page: Page) -> None:
    open_sample(page, "Lost cards")
    copy_answers(page, 45, 45)


def check(page: Page) -> None:
    open_sample(page, "Penguin labels")
    for _ in range(4):
        press(page, "y")


def guesses(page: Page) -> None:
    open_sample(page, "Guessed topics")
    copy_answers(page, 40, 40)
    go(page, "Progress")
    open_tab(page, "Imported guesses")


def pictures(page: Page) -> None:
    open_sample(page, "Digits")
    copy_answers(page, 50, 50)
    go(page, "Review")
    page.get_by_text("Confirm the model's guesses").click()


def survey(page: Page) -> None:
    open_sample(page, "Customer comments")
    copy_answers(page, 60, 60)
    go(page, "Progress")
    open_tab(page, "Shares")


def team(page: Page) -> None:
    """Three simulated colleagues, who answer from the sample's own labels."""
    truth = read_table(SAMPLES["Penguins"].path).frame["species"]
    open_sample(page, "Penguins")
    go(page, "Team")
    page.get_by_role("button", name="Invite people").click()
    link = page.get_by_test_id("stCode").inner_text().strip()
    for number in range(1, 4):
        colleague = Visitor(link).join(f"Colleague {number}")
        for _ in range(5 + 3 * number):
            colleague.send("answer", truth[colleague.card["row"]])
    show_an_example_address(page)


def compare(page: Page) -> None:
    go(page, "Compare")
    page.get_by_role("button", name="Run the comparison").click()
    page.get_by_role("tab", name="Numbers").wait_for(timeout=300_000)


def learn(page: Page) -> None:
    go(page, "Learn")
    page.get_by_text("2 Blind spots").click()
    page.locator("figcaption", has_text="Furthest first").wait_for()
    page.get_by_role("slider", name="Labels so far").fill("22")


def classroom(page: Page) -> None:
    """Twelve simulated students, who answer from the sample's own labels."""
    truth = read_table(SAMPLES["SMS messages"].path).frame["kind"]
    go(page, "Classroom")
    page.get_by_role("button", name="Start the").click()
    link = page.get_by_test_id("stCode").inner_text().strip()
    for number in range(1, 13):
        student = Visitor(link).join(f"Student {number}")
        for _ in range(18 + number):
            student.send("key" if "key" in student.page["events"] else "answer", truth[student.card["row"]])
    show_an_example_address(page)
    page.get_by_role("button", name="Student 3").click()


SCENES: tuple[Callable[[Page], None], ...] = (
    label,
    find,
    check,
    guesses,
    pictures,
    survey,
    team,
    compare,
    learn,
    classroom,
)


def main() -> None:
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["ALCORE_HOME"], os.environ["XDG_STATE_HOME"] = home, home
        with shared_app(home):
            page = new_page(launch(playwright))
            with Invitations.here().editing() as settings:
                local = settings.address, settings.proxied
            for scene in SCENES:
                if scene.__name__ in sys.argv[1:] or not sys.argv[1:]:
                    with Invitations.here().editing() as settings:
                        settings.address, settings.proxied = local
                    page.goto(Invitations.here().path.with_suffix(".link").read_text().strip())
                    page.get_by_role("button", name="SMS messages").wait_for()
                    scene(page)
                    settle(page).save(IMAGES / f"{scene.__name__}.png", optimize=True)


if __name__ == "__main__":
    main()
