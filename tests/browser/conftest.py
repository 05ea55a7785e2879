import socket
import uuid

import pytest
from driver import VIEWPORT, Server, launch_for_tests
from playwright.sync_api import sync_playwright

from alcore import Project

# Streamlit's placeholders pulse while a page loads, and drawing that slows the loading.
NO_ANIMATION = """{
  const sheet = new CSSStyleSheet()
  sheet.replaceSync("* { animation-duration: 0s !important; animation-iteration-count: 1 !important }")
  document.adoptedStyleSheets.push(sheet)
}"""


@pytest.fixture(scope="package")
def shared_browser(tmp_path_factory):
    with sync_playwright() as playwright, launch_for_tests(playwright, tmp_path_factory.mktemp("profile")) as context:
        context.add_init_script(NO_ANIMATION)
        yield context


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        command = ("-m", "tests.browser.shared_app", str(listener.getsockname()[1]), "--no-browser", "--port")
        with Server(tmp_path_factory.mktemp("home"), command) as server, listener.accept()[0] as line:
            line.settimeout(120)
            yield server, line


@pytest.fixture
def server(shared_server):
    """The app, with an empty home folder, no open project and no job."""
    server, line = shared_server
    line.sendall(b".")
    assert line.recv(1), "The app could not forget the last test."
    return server


@pytest.fixture
def browser(shared_browser):
    """Fails the test on a script error, or a request that leaves this machine, in any tab."""
    problems = []

    def note_request(request):
        if request.url.startswith("http") and not request.url.startswith("http://127.0.0.1:"):
            problems.append(request.url)

    def note_error(error):
        problems.append(error.error)

    shared_browser.on("request", note_request)
    shared_browser.on("weberror", note_error)
    yield shared_browser
    for tab in shared_browser.pages[1:]:
        tab.close()
    shared_browser.remove_listener("request", note_request)
    shared_browser.remove_listener("weberror", note_error)
    shared_browser.clear_cookies()
    assert problems == []


@pytest.fixture
def page(browser, server, request):
    """Also fails the test on a crashed page. The tab is handed on, since a used one loads the app twice as fast."""
    page, failed = browser.pages[0], request.session.testsfailed
    yield page
    handed_on = False
    try:
        crashes = page.get_by_text("Something went wrong").or_(page.get_by_test_id("stException"))
        assert crashes.all_inner_texts() == []
        # A failure may leave a key held down, and another server has a storage of its own.
        if request.session.testsfailed == failed and page.url.startswith(f"{server.url}/"):
            page.goto(f"{server.url}/_stcore/health")
            page.evaluate("sessionStorage.clear(), localStorage.clear()")
            page.set_viewport_size(VIEWPORT)
            page.mouse.move(0, 0)
            handed_on = True
    finally:
        if not handed_on:
            browser.new_page()
            for tab in browser.pages[:-1]:
                tab.close()


@pytest.fixture
def served(server, clouds):
    """Makes a project in the server's home. Returns it, and the address of its Label page."""

    def make(table=None, name=None, server=server, **settings):
        name = name or uuid.uuid4().hex[:8]
        settings = {"classes": ["c0", "c1"]} | settings
        project = Project.create(server.home / f"{name}.alcore", table or clouds(200)[0], **settings)
        return project, f"{server.url}/label?project={name}"

    return make
