"""Starts the app and a real Chromium. The browser tests, the latency benchmark and the screenshots share it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright, expect

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# An error page that reloads itself would abort a reload that a test has begun.
QUIET += ["--disable-auto-reload"]
# With no graphics card, Chromium imitates one, which costs more than drawing directly.
PLAIN = ["--disable-gpu", "--disable-software-rasterizer"]
# Unlike `page.route`, this leaves the cache on.
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
VIEWPORT: Any = {"width": 1366, "height": 768}
CARD = '[data-testid="row-card"]'
STUDY_PAGES = ("Compare", "Learn", "Classroom", "Train")
expect.set_options(timeout=60_000)


class Server:
    def __init__(
        self,
        home: Path | str,
        command: Sequence[str] = ("-m", "alcore", "--no-browser", "--port"),
        python: str = sys.executable,
        cwd: Path = ROOT,
    ) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home, self.url = Path(home), f"http://127.0.0.1:{self.port}"
        self._command, self._cwd = [python, *command, str(self.port)], cwd

    def start(self) -> "Server":
        environment = os.environ | {"ALCORE_HOME": str(self.home)}
        self.process = subprocess.Popen(self._command, cwd=self._cwd, env=environment, stdout=subprocess.DEVNULL)
        for _ in range(3000):
            try:
                socket.create_connection(("127.0.0.1", self.port), 1).close()
                return self
            except OSError:
                assert self.process.poll() is None, "The app stopped as it started."
                time.sleep(0.02)
        raise TimeoutError("The app did not start.")

    def stop(self, how: int = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error: object) -> None:
        self.stop()


def _chromium(playwright: Playwright) -> str | None:
    """A Chromium on the PATH or in $CHROMIUM, else None for Playwright's own, which is downloaded if need be."""
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    if found or Path(playwright.chromium.executable_path).exists():
        return found
    if subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False).returncode:
        raise Error("The browser tests need Chromium. Install it, or set CHROMIUM to its path.")
    return None


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=_chromium(playwright), args=QUIET)


def launch_for_tests(playwright: Playwright, profile: Path) -> BrowserContext:
    """Only a profile on disk keeps Streamlit's compiled JavaScript from one tab to the next."""
    context = playwright.chromium.launch_persistent_context(
        profile, executable_path=_chromium(playwright), args=QUIET + PLAIN + OFFLINE, viewport=VIEWPORT
    )
    context.set_default_timeout(60_000)
    return context


def new_page(browser: Browser, **settings: Any) -> Page:
    settings.setdefault("viewport", VIEWPORT)
    page = browser.new_context(**settings).new_page()
    page.set_default_timeout(60_000)
    return page


def ready(page: Page) -> Any:
    """Waits until all is saved and the card takes keys, and returns its row, or None if no row is left."""
    page.wait_for_selector('.al-card[data-ready="true"]')
    row = page.locator(".al-card .card").get_attribute("data-row")
    return None if row is None else int(row)


def press(page: Page, key: str) -> Any:
    """Returns the row that the key answered."""
    row = ready(page)
    page.keyboard.press(key)
    ready(page)
    return row


def choose(page: Page, label: str, option: str) -> None:
    """A menu closes if the page scrolls as it opens, so it may take another click."""
    menu, wanted = page.get_by_role("combobox", name=label).first, page.get_by_role("option", name=option, exact=True)
    for _ in range(3):
        menu.click()
        try:
            return wanted.click(timeout=2000)
        except Error:
            if menu.get_attribute("aria-expanded") == "true":
                break
    return wanted.click()


def go(page: Page, title: str) -> None:
    if title in STUDY_PAGES:
        page.get_by_test_id("stHeader").get_by_role("button", name="Study and teach").click()
        page.get_by_role("menuitem", name=title).click()
    else:
        page.get_by_test_id("stHeader").get_by_role("link", name=title).click()
