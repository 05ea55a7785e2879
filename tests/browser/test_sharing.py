"""The shared app, over real connections to 127.0.0.1."""

import re
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from driver import CARD, choose, go, press, ready
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from active_labeller import Project, read_table
from active_labeller.project import OpenProject
from active_labeller.sharing import CLASS, TEAM, Invitations, limits, link
from active_labeller.sharing.classroom import BY_HAND, Classroom, Plan
from active_labeller.sharing.gate import NO_ENTRY
from pages.ui.navigation import PAGES
from tests.browser.guests import Visitor, shared_app

HOSTILE = "<img src=x onerror=alert(1)> **b**"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with shared_app(tmp_path_factory.mktemp("shared")) as server:
        yield server


@pytest.fixture(autouse=True)
def home_folder(app, monkeypatch):
    monkeypatch.setenv("ALCORE_HOME", str(app.home))


@pytest.fixture
def invited(app, clouds, request):
    """A project with an answer key, the truth, and a link to it."""
    table, truth = clouds(200)
    frame, name = table.frame.assign(hidden_key=truth), request.node.name[:60]
    project = OpenProject.create(app.home / f"{name}.alcore", frame, answer_key="hidden_key", model="logistic")
    return project, truth, link(app.url, Invitations.here().invite(TEAM, name, project.identity).secret)


def own_link():
    return Invitations.here().path.with_suffix(".link").read_text().strip()


def every_route(app):
    """Streamlit's own list, so that a route which a later version adds is visited too."""
    script = "import streamlit as st; print(*(r.path for r in st.App('app.py')._build_starlette_app().routes))"
    paths = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"/_stcore/stream", "/_stcore/health"} < set(paths)
    asset = re.search(r'src="\./(static/[^"]+)"', Visitor(own_link()).opened.text)[1]
    others = [
        "/",
        f"/{asset}",
        "/favicon.png",
        "/join/",
        "/owner/",
        "/owner/x",
        "//join/../label",
        "/join/%2e%2e/label",
    ]
    return [*(re.sub("{.*?}", "x", path) for path in paths), *(f"/{page}" for page in PAGES), *others]


def stream_opens(app, cookies, **headers):
    cookie = "; ".join(f"{one.name}={one.value}" for one in cookies)
    try:
        address = app.url.replace("http", "ws") + "/_stcore/stream"
        with connect(address, additional_headers={"Cookie": cookie, **headers}, proxy=None):
            return True
    except InvalidStatus:
        return False


def test_every_route_as_a_stranger_a_guest_and_a_revoked_guest(app, invited):
    project, truth, address = invited
    stranger, guest, revoked = Visitor(f"{address}x"), Visitor(address).join("Ana"), Visitor(address).join("Ben")
    pending = revoked.event("answer", "c0")
    with Invitations.here().changing(Invitations.here().to(TEAM, project.path.stem)) as changed:
        changed.guests[1].removed = True
    routes = every_route(app)
    for visitor in (stranger, guest, revoked):
        # A guest's cookie is sent to every address, as no browser would.
        cookies = {one.name: one.value for one in visitor.session.cookies}
        for url in [*(app.url + path for path in routes), f"{address}/label", f"{address}/_stcore/health"]:
            for method in ("GET", "POST", "PUT", "DELETE"):
                got = visitor.session.request(method, url, cookies=cookies, headers={"X-Forwarded-For": "127.0.0.1"})
                assert (got.status_code, got.text) == (403, NO_ENTRY), (method, url)
        assert not stream_opens(app, visitor.session.cookies)
    assert revoked.post(**pending).status_code == revoked.session.get(address).status_code == 403
    assert guest.send("answer", truth[row := guest.card["row"]]) == "" and project.labels == {row: truth[row]}
    owner = Visitor(own_link())
    assert owner.opened.ok and "/owner/" not in owner.opened.url and stream_opens(app, owner.session.cookies)
    assert not stream_opens(app, owner.session.cookies, Origin="http://127.0.0.1:1")
    behind_a_proxy = {"Origin": "https://label.example", "X-Forwarded-Host": "label.example"}
    assert stream_opens(app, owner.session.cookies, **behind_a_proxy)
    Invitations.here().withdraw(TEAM, project.path.stem)
    assert guest.post(do="show").status_code == 403


def test_a_guest_can_send_only_answers_to_their_own_row(invited):
    project, _, address = invited
    ana, ben = Visitor(address).join("Ana"), Visitor(address).join("Ben")
    assert "hidden_key" not in str(ana.page) and str(project.path.parent) not in str(ana.page)
    good = ana.event("answer", "c0")
    refused = [
        *(good | {"kind": kind} for kind in ("key", "class", "export")),
        good | {"row": ben.card["row"]},
        ben.event("answer", "c0"),
        good | {"version": "x" + good["version"]},
        {"do": "download"},
    ]
    assert [ana.post(**message).status_code for message in refused] == [403] * len(refused)
    assert [ana.post(**good | {name: [1]}).status_code for name in ("name", "kind", "id", "version")] == [400] * 4
    assert "no such class" in ana.send("answer", "brand new")
    assert "card" not in Visitor(address).post(**good).json()
    assert (project.labels, project.classes) == ({}, ["c0", "c1"])


def test_nobody_passes_for_another(invited):
    project, truth, address = invited
    question = project.ask(person="Chen")
    project.answer(question, truth[question.row])
    ana, other = Visitor(address).join("Ana"), Visitor(address)
    for name in ("Ana", " ANA.", "A\u200bna", "Ａna", "me", "chen", "me=\u200b\u0338"):
        assert "taken" in other.post(do="join", name=name).text
    assert ana.join("Dara").page["name"] == "Ana"


def test_limits_on_size_rate_and_guests(invited):
    project, _, address = invited
    ana, ben = Visitor(address).join("Ana"), Visitor(address).join("Ben")
    assert ana.post(do="show", more="x" * limits.MAX_BODY_BYTES).status_code == 413
    assert any(ana.session.put(address).status_code == 429 for _ in range(50 * limits.GUEST_BURST))
    assert ben.post(do="show").ok
    with Invitations.here().changing(Invitations.here().to(TEAM, project.path.stem)) as changed:
        changed.guests += changed.guests[:1] * 98
    assert "full" in Visitor(address).post(do="join", name="Chen").text


def test_a_repeated_event_is_saved_once_and_a_conflicting_one_is_refused(invited):
    project, _, address = invited
    ana = Visitor(address).join("Ana")
    ana.send("answer", "c0")
    kept, event = project.labels, ana.event("answer", "c1")
    assert [ana.post(**event).json()["card"]["receipt"]["error"] for _ in range(2)] == ["", ""]
    assert "another tab" in ana.post(**event | {"name": "c0"}).json()["card"]["receipt"]["error"]
    undo = ana.event("undo")
    for message in (undo, undo, event):
        ana.post(**message)
    assert project.labels == kept and ana.card["row"] == event["row"]


def test_a_killed_server_loses_nothing_and_the_same_links_work(app, invited):
    project, truth, address = invited
    guests, owner, acknowledged = [Visitor(address).join(f"Guest {one}") for one in range(5)], own_link(), {}

    def work(guest):
        """Returns the event that got no receipt."""
        while True:
            event = guest.event("answer", truth[guest.card["row"]])
            if len(acknowledged) >= 25:
                app.process.kill()
            try:
                assert guest.post(**event).json()["card"]["receipt"]["error"] == ""
            except requests.RequestException:
                return event
            acknowledged[event["row"]] = guest.page["name"]

    with ThreadPoolExecutor(5) as threads:
        pending = list(threads.map(work, guests))
    app.kill()
    app.start()
    for guest, event in zip(guests, pending, strict=True):
        assert guest.post(**event).json()["card"]["receipt"]["error"] == ""
        acknowledged[event["row"]] = guest.page["name"]
    by = Project.open(project.path).to_frame(people=True)["labelled_by"].fillna("")
    assert by[by != ""].to_dict() == acknowledged and project.history_file().count(b'"answer"') == len(acknowledged)
    assert own_link() == owner and Visitor(owner).opened.ok
    secrets = [owner.rpartition("/")[2], address.rpartition("/")[2], *guests[0].session.cookies.values()]
    files = [path.read_bytes() for path in app.home.rglob("*") if path.is_file()]
    assert not any(secret.encode() in content for secret in secrets for content in files)
    assert stat.S_IMODE(Invitations.here().path.stat().st_mode) == 0o600


def test_each_student_has_a_run_of_their_own(app, clouds):
    table, truth = clouds(200)
    plan = Plan("Monday", ["random", "deal", BY_HAND], False, False, 5)
    before = set(app.home.glob("*.alcore"))
    room = Classroom.create(read_table(table.frame.assign(key=truth)), "key", plan, None, lambda *_: None)
    address = link(app.url, Invitations.here().invite(CLASS, room.folder.name).secret)
    students = [Visitor(address).join(name) for name in ("Ana", "Ben", "Chen", "Dara")]
    assert len({str(student.page["curve"]) for student in students}) == 1
    picker, test_row = students[2], int(room.start.data.holdout[0])
    assert picker.post(do="show", look=test_row).json()["card"]["row"] != test_row
    assert (
        picker.post(**picker.event("undo")).status_code
        == students[0].post(**students[0].event("key")).status_code
        == 403
    )
    picked = [point[0] for point in picker.page["map"] if not point[4]][10:15]
    for row in picked:
        picker.post(do="show", look=row)
        assert picker.send("key") == ""
        for student in (*students[:2], students[3]):
            assert student.send("answer", "c0" if student is students[3] else truth[student.card["row"]]) == ""
    assert [student.card["row"] for student in students] == [None] * 4
    reopened = Classroom(room.folder, plan, OpenProject.open(room.folder / "start.alcore"))
    results = reopened.results().set_index("student")
    assert results["strategy"].groupby(level=0).first().tolist() == ["Random", "DEAL ensemble", "By hand", "Random"]
    assert results["row"]["Chen"].tolist()[1:] == [row + 1 for row in picked]
    assert results["row"]["Ana"].tolist() != results["row"]["Dara"].tolist()
    report = reopened.runs[3].project.report()
    predicted = report.learner.view.fitted.predict(report.learner.view.pool.inputs[report.data.holdout])
    right = [report.classes[one] == truth[row] for one, row in zip(predicted, report.data.holdout, strict=True)]
    assert results["accuracy"]["Dara"].iloc[-1] == pytest.approx(sum(right) / len(right))
    assert "Ana" not in reopened.results(hide_names=True).to_csv() and set(app.home.glob("*.alcore")) == before


def test_no_student_is_asked_a_test_row(app, clouds):
    table, truth = clouds(40)
    plan = Plan("Small", ["random"], False, False, 300)
    room = Classroom.create(read_table(table.frame.assign(key=truth)), "key", plan, None, lambda *_: None)
    student = Visitor(link(app.url, Invitations.here().invite(CLASS, room.folder.name).secret)).join("Ana")
    student.send("skip")
    while (row := student.card["row"]) is not None:
        assert row not in room.start.data.holdout and student.send("answer", truth[row]) == ""
    assert student.page["budget"] == 28 and "27 of 28 rows" in student.page["progress"]


@pytest.fixture
def tabs(browser):
    """The owner's, and a guest's on a phone."""
    owner, guest = browser.new_page(), browser.new_page()
    guest.set_viewport_size({"width": 375, "height": 667})
    return owner, guest


def join(guest, owner, name):
    guest.goto(owner.get_by_test_id("stCode").filter(has_text="/join/").inner_text().strip())
    guest.get_by_label("Your name").fill(name)
    guest.get_by_role("button", name="Start").click()


def test_an_owner_and_a_guest_label_side_by_side(app, tabs, clouds):
    (owner, guest), project = tabs, Project.create(app.home / "side.alcore", clouds(200)[0], ["c0", "c1"])
    owner.goto(f"{own_link()}/team?project=side")
    owner.get_by_role("button", name="Invite people").click()
    join(guest, owner, HOSTILE)
    expect(guest.locator("#who")).to_have_text(HOSTILE)
    go(owner, "Label")
    ready(owner)
    theirs, own = [press(guest, "1")], [press(owner, "2")]
    theirs.append(press(guest, "2"))
    own.append(press(owner, "1"))
    theirs.append(press(guest, "1"))
    press(owner, "u")
    assert ready(owner) == own[1] and set(project.labels) == {*theirs, own[0]}
    waiting = ready(guest)
    guest.reload()
    assert ready(guest) == waiting and guest.evaluate("document.documentElement.scrollWidth") <= 375
    guest.route("**/join/*", lambda route: (route.fetch(), route.abort()), times=1)
    press(guest, "2")
    guest.get_by_role("button", name="Undo").click()
    expect(guest.locator(CARD)).to_contain_text(f"Undone: row {waiting + 1} as c1")
    assert set(project.labels) == {*theirs, own[0]}
    owner.bring_to_front()  # A tab behind another is drawn once a second, which is too slow for a menu.
    go(owner, "Team")
    owner.get_by_text("Remove someone").click()
    choose(owner, "Person to remove", HOSTILE)
    owner.get_by_role("button", name=re.compile("^Remove .*img")).click()
    expect(owner.get_by_label("Let new people join")).not_to_be_checked()
    guest.keyboard.press("1")
    expect(guest.locator("#notice")).to_contain_text("was not saved. Whoever invited you has ended your access")


def test_the_lecturer_sees_a_students_curve_and_charts(app, tabs):
    lecturer, student = tabs
    lecturer.bring_to_front()
    lecturer.goto(f"{own_link()}/classroom")
    choose(lecturer, "Table", "Two moons")
    lecturer.get_by_text("Each student chooses").click()
    lecturer.get_by_text("The answer key", exact=True).click()
    lecturer.get_by_role("button", name="Start the classroom").click()
    student.goto(lecturer.get_by_test_id("stCode").inner_text().strip())
    expect(lecturer.get_by_text("This link opens only on this computer")).to_be_visible()
    expect(lecturer.get_by_text("scan this code")).to_have_count(0)
    student.get_by_label("Your name").fill("Ana")
    student.get_by_label("DEAL ensemble").check()
    student.get_by_role("button", name="Start").click()
    for _ in range(4):
        press(student, "Enter")
    expect(student.locator("#progress")).to_contain_text("labelled 4 of 30 rows")
    lecturer.get_by_role("button", name="Ana", exact=True).click()
    expect(lecturer.get_by_text("right after 4 labels")).to_be_visible()
    expect(lecturer.get_by_test_id("stPlotlyChart")).to_have_count(3)
    lecturer.get_by_text("Hide names").click()
    expect(lecturer.get_by_role("button", name="Student 1")).to_be_visible()
    lecturer.reload()
    with lecturer.expect_download() as download:
        lecturer.get_by_role("button", name="Download results").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) == 6 and lines[-1].startswith('"Student 1","DEAL ensemble","4"')


@pytest.mark.parametrize("way", ["random", BY_HAND])
def test_a_students_buttons_fit_on_a_phone(way, app, tabs, clouds):
    table, truth = clouds(80)
    plan = Plan("A class with a title that is too long for one line", [way], False, False, 30)
    room = Classroom.create(read_table(table.frame.assign(key=truth)), "key", plan, None, lambda *_: None)
    student = tabs[1]
    student.goto(link(app.url, Invitations.here().invite(CLASS, room.folder.name).secret))
    student.get_by_label("Your name").fill("Ana")
    student.get_by_role("button", name="Start").click()
    ready(student)
    last = student.get_by_role("button", name="Reveal" if way == BY_HAND else "Skip")
    expect(last).to_be_in_viewport(ratio=1, timeout=5000)
    assert student.evaluate("document.documentElement.scrollWidth <= innerWidth")
