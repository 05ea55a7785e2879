"""The card paints the next row while an answer is being saved. Locking the project's file keeps an answer unsaved."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from driver import CARD, Server, press, ready
from playwright.sync_api import expect

from active_labeller.project.project import journal_of
from active_labeller.storage.events import Embed
from active_labeller.storage.store import Store
from alcore import read_table

PROBLEM, GUESSES = ".al-card .problem", ".al-card .classes small"
KEY = "(key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})))"


@contextmanager
def saving_held_up(project, lock="IMMEDIATE"):
    with closing(sqlite3.connect(project.path, isolation_level=None)) as database:
        database.execute(f"BEGIN {lock}")
        yield


def kinds(project):
    return [event.kind for event in Store(project.path).events_after(0)][1:]


def with_rows_ahead(page):
    row = ready(page)
    page.wait_for_selector('.al-card:not([data-ahead="coming"], [data-ahead="0"])')
    return row


def press_ahead(page, key):
    """Returns the row that is painted in answer to the key."""
    row = page.locator(CARD).get_attribute("data-row")
    page.keyboard.press(key)
    expect(page.locator(CARD)).not_to_have_attribute("data-row", row, timeout=3000)
    return int(page.locator(CARD).get_attribute("data-row"))


@pytest.fixture
def started(served, page, clouds):
    """Opens a project that has a model. Returns it, its labels and the row on screen."""

    def start(**settings):
        table, truth = clouds(200)
        table = read_table(table.frame.assign(known=truth[:12] + [""] * 188))
        project, url = served(table, **{"label_column": "known", "check_every": 0, "model": "logistic"} | settings)
        page.goto(url)
        return project, project.labels, with_rows_ahead(page)

    return start


def test_a_key_on_a_row_painted_ahead_waits_and_is_saved_for_that_row(started, page):
    project, given, first = started()
    for keys in ("12", "21"):
        with saving_held_up(project):
            second = press_ahead(page, keys[0])
            page.keyboard.type(keys[1] + "12s")  # No third row is painted, so only the first of these counts.
            expect(page.locator(".al-card .status")).to_have_text("Saving…")
            assert project.labels == given
        given |= {row: f"c{int(key) - 1}" for row, key in zip((first, second), keys, strict=True)}
        first = with_rows_ahead(page)
        assert (project.labels, project.ask().row) == (given, first)
    page.evaluate(f"[...'122'].forEach({KEY})")  # All before the next frame.
    ready(page)
    assert (project.labels, kinds(project)) == (given | {first: "c0"}, ["answer"] * 5)
    assert page.locator(PROBLEM).is_hidden()


def test_check_rows_are_painted_ahead_with_no_guess_and_so_are_the_rows_after_them(started, page):
    project, _, _ = started(check_every=2)
    seen = []
    for _ in range(4):
        with_rows_ahead(page)
        with saving_held_up(project):
            painted = press_ahead(page, "1"), page.locator(".is-check").count(), page.locator(GUESSES).all_inner_texts()
        ready(page)
        asked = project.ask()
        assert painted == (asked.row, asked.check, [f"{share:.0%}" for share in asked.probabilities.values()])
        seen.append((asked.check, len(painted[2])))
    assert sorted(seen) == [(False, 2), (False, 2), (True, 0), (True, 0)]


def test_skip_undo_and_a_reload_keep_their_order_behind_an_unsaved_answer(started, page):
    project, given, first = started()
    with saving_held_up(project):
        press_ahead(page, "1")
        page.keyboard.type("u2")
    expect(page.locator(CARD)).to_have_attribute("data-row", str(first))
    assert (with_rows_ahead(page), project.labels) == (first, given)
    with saving_held_up(project):
        second = press_ahead(page, "2")
        page.keyboard.press("s")
        page.reload()
    ready(page)
    assert (project.labels, journal_of(project).state.skipped) == (given | {first: "c1"}, {second})
    assert kinds(project) == ["answer", "undo", "answer", "skip"]


def test_a_refusal_names_both_answers_and_goes_back(started, page):
    project, given, first = started()
    project.set_note(0, "from another tab")
    with saving_held_up(project, "EXCLUSIVE"):
        second = press_ahead(page, "1")
        page.keyboard.press("2")
    expect(page.locator(PROBLEM)).to_contain_text(f"Row {first + 1} as “c0” was not saved")
    expect(page.locator(PROBLEM)).to_contain_text(f"Row {second + 1} as “c1” was not saved either")
    assert (ready(page), project.labels) == (first, given)


def test_a_server_that_dies_names_both_answers_and_saves_them_once_it_is_back(started, page, tmp_path):
    with Server(tmp_path) as server:
        project, given, first = started(server=server)
        with saving_held_up(project):
            second = press_ahead(page, "1")
            page.keyboard.press("2")
            server.kill()
        expect(page.locator(PROBLEM)).to_contain_text(
            f"Row {first + 1} as “c0” and Row {second + 1} as “c1” are not saved yet"
        )
        expect(page.locator(CARD)).to_have_attribute("data-row", str(first), timeout=3000)
        page.keyboard.press("2")
        server.start()
        ready(page)
        expect(page.locator(PROBLEM)).to_be_hidden()
        assert (project.labels, kinds(project)) == (given | {first: "c0", second: "c1"}, ["answer"] * 2)


@pytest.mark.parametrize("keyed", [True, False])
def test_a_next_row_that_turns_out_otherwise_takes_no_key_meant_for_the_one_painted(keyed, started, page):
    project, _, _ = started(check_every=2)
    while not project.ask().check:
        press(page, "1")
    first, given, journal = with_rows_ahead(page), project.labels, journal_of(project)
    painted = journal.learner.query.row
    other = next(int(row) for row in journal.learner.view.candidates if row != painted)
    journal.save(Embed(keep=other))  # As when embeddings come in: another next row, and the same version.
    with saving_held_up(project):
        assert press_ahead(page, "1") == painted
        if keyed:
            page.keyboard.press("2")
        else:  # The key comes just as the true row is painted.
            watch = f"new MutationObserver(() => {KEY}('2')).observe(card, {{attributeFilter: ['data-row']}})"
            page.locator(CARD).evaluate(f"card => {watch}")
    said = " as “c1” was not saved" if keyed else " was replaced by this row"
    expect(page.locator(PROBLEM)).to_contain_text(f"Row {painted + 1}{said}")
    assert (ready(page), project.labels) == (other, given | {first: "c0"})
