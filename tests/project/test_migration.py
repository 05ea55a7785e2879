import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from active_labeller.storage import migration
from alcore import Project, read_table
from tests.pictures import coloured, read_folder, zipped

FIXTURES = Path(__file__).parents[1] / "fixtures"


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        tables = [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("parts", "events")]
        return database.execute("PRAGMA user_version").fetchone()[0], tables


@pytest.mark.filterwarnings("ignore:The text is read by its words")
@pytest.mark.parametrize("name", ["format-1.alcore", "format-1-text.alcore", "format-2.alcore"])
def test_an_earlier_format_becomes_format_3_with_all_that_it_held(name, tmp_path):
    path = Path(shutil.copy(FIXTURES / name, tmp_path))
    version, before = contents(path)
    project = Project.open(path)
    assert (version, contents(path)) == (int(name[7]), (3, before)) and not list(tmp_path.glob(".alcore-draft*"))
    project.answer(question := project.ask(), project.classes[0])
    rows = project.to_frame(keep_types=False).iloc[:, :-4]
    assert project.add_rows(rows[:3], label_column="", keep_repeats=True) == 3
    export = Project.open(path).to_frame()
    assert (export["label"][question.row], len(export)) == (project.classes[0], len(rows) + 3)


def test_a_migration_that_goes_wrong_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    path = Path(shutil.copy(FIXTURES / "format-1.alcore", tmp_path))
    monkeypatch.setitem(migration.STEPS, 1, "PRAGMA user_version = 2; DELETE FROM events WHERE id > 5")
    assert len(Project.open(path).labels) > 5
    assert path.read_bytes() == (FIXTURES / "format-1.alcore").read_bytes()


def test_format_2_opens_whole(tmp_path):
    project = Project.open(shutil.copy(FIXTURES / "format-2.alcore", tmp_path))
    assert project.classes == ["price", "staff"] and len(project.labels) == 24
    assert [project.labels[row] for row in range(3)] == [["price", "staff"], [], ["staff"]]
    assert (project.agreement().people, project.agreement().rows) == (["me", "Kim"], 6)
    assert project.ask().opinions and (project.to_frame()["label_source"] == "accepted").sum() == 2
    while project.undo():
        pass
    assert project.labels == {0: ["price", "queue"], 1: [], 2: ["staff"]}


def test_format_3_opens_whole(tmp_path):
    project = Project.open(shutil.copy(FIXTURES / "format-3.alcore", tmp_path))
    export = project.to_frame()
    assert (len(export), len(project.labels), project.classes) == (90, 22, ["billing", "delivery", "login"])
    assert export["label_source"][60:62].tolist() == ["imported"] * 2 and project.guess_accuracy().rows == 4
    model = pickle.loads((FIXTURES / "format-3.pickle").read_bytes())
    assert model.predict(pd.DataFrame({"text": ["password locked"], "shop": ["east"], "gpt": ["login"]})) == ["login"]
    assert project.redo() and len(project.labels) == 23
    while project.undo():
        pass
    assert (len(project.to_frame()), project.labels) == (60, {})


def test_format_3_keeps_pictures_vectors_and_a_team(tmp_path):
    project = Project.open(shutil.copy(FIXTURES / "format-3-pictures.alcore", tmp_path))
    export = project.to_frame(people=True, keep_types=False)
    assert export["labelled_by"][[1, 2, 4, 6, 8, 10, 12]].tolist() == ["Ana", "Ana", "Ben", "Ben", "Ana", "Ben", "Ben"]
    assert len(project.labels) == 7 and project.redo(person="Ana") and len(project.labels) == 8
    project.export_pictures(tmp_path / "sorted")
    files = read_folder(tmp_path / "sorted")
    assert files.keys() == coloured(5).keys()
    rows = read_table(zipped(files | {"rows.csv": export[["photo", "vector"]].to_csv(index=False).encode()})).frame
    model = pickle.loads((FIXTURES / "format-3-pictures.pickle").read_bytes())
    assert model.predict(rows).tolist() == [path.split("/")[0] for path in rows["photo"]]
