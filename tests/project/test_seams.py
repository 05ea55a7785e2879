"""A new kind of event, goal or setting is one class or one entry."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from active_labeller.features.column import Column
from active_labeller.features.kinds import BY_NAME
from active_labeller.features.kinds.base import ColumnKind, Display
from active_labeller.goals import GOALS
from active_labeller.goals.base import Goal, Headline
from active_labeller.learning.question import Question
from active_labeller.project.project import journal_of, report_of
from active_labeller.reports.history import history
from active_labeller.reports.methods import methods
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
    with pytest.raises(InputError, match="'colour' that needs a newer"):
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
    journal_of(project).save(Shelve(rows=[1, 2]))
    report = report_of(Project.open(project.path))
    assert (report.skipped, report.last_change) == ({1, 2}, "rows shelved")
    assert history(Store(project.path).events_after(0))["details"][1] == '{"rows": [1, 2]}'
    project.undo()
    assert report_of(project).skipped == set()


def test_a_new_goal_owns_its_question_its_answer_and_its_headline(clouds, new_project, answer, monkeypatch):
    class NoteFirstTen(Goal):
        @property
        def question(self):
            return Question(len(self.state.notes), 0) if len(self.state.notes) < 10 else None

        def event_for(self, question, reply):
            return events.Note(row=question.row, text=str(reply.new_classes))

        @property
        def headline(self):
            return Headline(str(len(self.state.notes)), "notes")

    monkeypatch.setitem(GOALS, "ten", NoteFirstTen)
    table, truth = clouds()
    project = new_project(table)
    project.set_goal("ten")
    assert (answer(project, truth, 20), project.labels) == (list(range(10)), {})
    assert (report_of(project).headline.figure, report_of(project).note(1)) == ("10", "['c1']")


def test_the_question_is_worked_out_once_for_each_version(clouds, new_project, answer, monkeypatch):
    calls = []
    monkeypatch.setattr("active_labeller.goals.base.reason_for_query", lambda *given: calls.append(given) or "")
    table, truth = clouds()
    project = new_project(table, check_every=0)
    for _ in range(4):
        project.answer(project.ask(), truth[project.ask().row])
    assert len(calls) == 4


def test_a_new_kind_of_column_owns_its_features_and_how_it_is_shown(new_project, answer, monkeypatch):
    class Length:
        width = 1

        def __init__(self, series, column, room):
            pass

        def __call__(self, series, progress):
            return series.str.len().to_numpy()[:, None] - 5.0

    def guess(sample):
        return Column("bars") if sample.series.str.fullmatch("[|]+").all() else None

    kind = ColumnKind(turn=-1, guess=guess, part=Length, display=Display.PROSE, method="their length")
    monkeypatch.setitem(BY_NAME, "bars", kind)
    frame = pd.DataFrame({"shop": ["a", "b", "b"] * 20, "level": ["|" * (1 + row % 10) for row in range(60)]})
    truth, project = ["high" if row % 10 > 4 else "low" for row in range(60)], new_project(frame, check_every=0)
    answer(project, truth, 20)
    assert project.to_frame()["prediction"].tolist() == truth
    assert report_of(project).card_cells(0)[0] == ("level", "|", "prose")
    assert "1 bars column (their length)" in methods(report_of(project))
