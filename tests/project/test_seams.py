"""A new kind of event, goal or setting is one class or one entry."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from active_labeller.goals import GOALS
from active_labeller.goals.base import Headline
from active_labeller.goals.sort_rows import SortRows
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports.history import history
from active_labeller.storage import events
from active_labeller.storage.settings import Settings
from active_labeller.storage.store import Store
from alcore import InputError, Project

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.alcore"


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path))


def test_typed_events_and_settings_are_written_as_format_1_has_them(released):
    with closing(sqlite3.connect(released)) as database:
        saved = [(kind, json.loads(data)) for kind, data in database.execute("SELECT kind, data FROM events")]
    store = Store(released)
    assert [(event.kind, event.to_data()) for event in store.events_after(0)] == saved
    written = json.loads(Settings.from_json(store.part("settings")).to_json())
    for key, value in json.loads(store.part("settings")).items():
        assert written[key] == value


def test_a_new_setting_leaves_old_files_whole_and_a_newer_one_is_named(released):
    @dataclass(frozen=True)
    class Later(Settings):
        colour: str = "blue"

    later = Later.from_json(Store(released).part("settings"))
    assert (later.colour, later.rows) == ("blue", 80)
    with pytest.raises(InputError, match="'colour', of a newer"):
        Settings.from_json(later.to_json())


@pytest.mark.parametrize("changes", [{"colour": "blue"}, {"goal": "later"}])
def test_a_newer_releases_choice_asks_for_an_upgrade(changes, released):
    store = Store(released)
    store.refresh()
    store.append(events.Choose(changes=changes))
    with pytest.raises(InputError, match="newer Active Labeller"):
        Project.open(released).ask()


def test_a_new_kind_of_event_is_saved_replayed_described_and_undone(clouds, new_project, monkeypatch):
    monkeypatch.setitem(events.KINDS, "shelve", None)

    @dataclass(frozen=True, kw_only=True)
    class Shelve(events.Event, kind="shelve"):
        rows: list

        def apply(self, state):
            state.skipped |= set(self.rows)

        def summary(self, names):
            return "rows shelved"

        def history(self, names):
            return {"rows": self.rows}

    project = new_project(clouds()[0])
    journal_of(project).save_and_refit(Shelve(rows=[1, 2]))
    report = report_of(Project.open(project.path))
    assert (report.skipped, report.last_change) == ({1, 2}, "rows shelved")
    assert history(Store(project.path).events_after(0))["details"][1] == '{"rows": [1, 2]}'
    project.undo()
    assert report_of(project).skipped == set()


def test_a_new_goal_decides_the_candidates_the_check_rows_and_the_headline(clouds, new_project, answer, monkeypatch):
    class FirstTen(SortRows):
        def candidates(self, rows, holdout, done):
            return super().candidates(rows, (), [*done, *range(10, rows)])

        def check_due(self, answers, every):
            return False

        def headline(self, evidence):
            return Headline("10", "rows at most")

    monkeypatch.setitem(GOALS, "ten", FirstTen())
    table, truth = clouds()
    project = new_project(table)
    journal_of(project).save_and_refit(events.Choose(changes={"goal": "ten"}))
    assert sorted(answer(project, truth, 10)) == list(range(10))
    assert report_of(project).headline.figure == "10"
