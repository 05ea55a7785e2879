"""The app is stopped and started again under open tabs."""

import signal

import pytest
from driver import Server, go, press, ready
from playwright.sync_api import Error, expect

from active_labeller.storage.store import Store
from alcore import read_table

PROBLEM = ".al-card .problem"


def kinds(project):
    return [event.kind for event in Store(project.path).events_after(0)][1:]


def download(tab, button):
    """A click that comes before the page has run again is lost, so this waits for that."""
    tab.wait_for_function("window.reran")
    tab.wait_for_selector('[data-test-script-state="notRunning"]')
    with tab.expect_download() as started:
        tab.get_by_role("button", name=button).click()
    return read_table(started.value.path()).frame


def test_open_tabs_carry_on_after_ctrl_c(served, page, browser, tmp_path):
    with Server(tmp_path) as server, browser.new_page() as idle:
        (project, url), (other, other_url) = served(server=server), served(server=server)
        page.goto(url)
        idle.goto(other_url)
        row = ready(page)
        ready(idle)
        go(idle, "Export")
        idle.get_by_role("button", name="Download history").wait_for()
        idle.wait_for_selector('[data-test-script-state="notRunning"]')
        page.evaluate(
            "new MutationObserver(() => window.warned ||= document.querySelector('[role=dialog]') !== null)"
            ".observe(document.body, {childList: true, subtree: true})"
        )
        server.stop(signal.SIGINT)
        expect(idle.get_by_text("Active Labeller is not running")).to_be_visible()
        page.wait_for_function("window.warned && !document.querySelector('[role=dialog]')")
        page.keyboard.type("21u")
        expect(page.locator(PROBLEM)).to_contain_text(f"Row {row + 1} as “c1” is not saved yet")
        for tab in (page, idle):
            tab.evaluate(
                "new MutationObserver(() => window.reran = true)"
                ".observe(document.body, {attributeFilter: ['data-test-script-state'], subtree: true})"
            )
        server.start()
        assert ready(page) != row
        expect(page.locator(PROBLEM)).to_be_hidden()
        assert (project.labels, kinds(project)) == ({row: "c1"}, ["answer"])
        assert download(page, "Download CSV")["label"][row] == "c1"
        assert download(idle, "Download history")["kind"].tolist() == ["start"]
        expect(idle.locator(".al-offline")).to_be_hidden()
        assert other.labels == {}


def test_what_was_pressed_after_a_kill_is_saved_once_or_refused_aloud(served, page, browser, tmp_path):
    with Server(tmp_path) as server, browser.new_page() as late, browser.new_page() as repeated:
        tabs, projects, rows = (page, late, repeated), [], []
        for tab in tabs:
            project, url = served(server=server)
            tab.goto(url)
            projects.append(project)
            rows.append((press(tab, "1"), ready(tab)))
        server.kill()
        for tab, key in zip(tabs, "22u", strict=True):
            tab.keyboard.press(key)
            expect(tab.locator(PROBLEM)).to_contain_text("not saved yet")
        with pytest.raises(Error):
            page.reload()
        projects[1].answer(projects[1].ask(), "c0")
        projects[2].undo()  # As if the server had died between saving and saying so.
        server.start()
        page.reload()
        for tab in tabs:
            ready(tab)
        assert (projects[0].labels, kinds(projects[0])) == ({rows[0][0]: "c0", rows[0][1]: "c1"}, ["answer"] * 2)
        expect(late.locator(PROBLEM)).to_contain_text(f"Row {rows[1][1] + 1} as “c1” was not saved")
        assert projects[1].labels == dict.fromkeys(rows[1], "c0")
        expect(repeated.locator(PROBLEM)).to_be_hidden()
        assert kinds(projects[2]) == ["answer", "undo"]
