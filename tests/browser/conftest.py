import uuid

import pytest
from driver import Server, launch, new_page
from playwright.sync_api import sync_playwright

from alcore import Project


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a crashed page, or a request that leaves this machine."""
    page, problems = new_page(browser), []
    page.on("pageerror", lambda error: problems.append(error))
    page.route(
        lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"),
        lambda route: (problems.append(route.request.url), route.abort()),
    )
    yield page
    crashes = (
        page.get_by_text("Something went wrong").all_inner_texts()
        + page.get_by_test_id("stException").all_inner_texts()
    )
    page.context.close()
    assert problems + crashes == []


@pytest.fixture
def served(server, clouds):
    """Makes a project in the server's home. Returns it, and the address of its Label page."""

    def make(table=None, name=None, server=server, **settings):
        name = name or uuid.uuid4().hex[:8]
        settings = {"classes": ["c0", "c1"]} | settings
        project = Project.create(server.home / f"{name}.alcore", table or clouds(200)[0], **settings)
        return project, f"{server.url}/label?project={name}"

    return make
