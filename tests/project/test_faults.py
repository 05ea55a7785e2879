import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from active_labeller.project.project import journal_of, report_of
from active_labeller.storage import home
from active_labeller.storage.store import Store
from alcore import InputError, Project

LABELLER = """
import sys
from alcore import InputError, Project
project = Project.open(sys.argv[1])
while question := project.ask():
    try:
        project.answer(question, sys.argv[2] + str(question.row % 2))
    except InputError:
        continue
    print(question.row, flush=True)
"""


def labeller(project, prefix):
    return subprocess.Popen([sys.executable, "-c", LABELLER, project.path, prefix], stdout=subprocess.PIPE, text=True)


@pytest.fixture
def project(clouds, new_project, answer):
    table, truth = clouds(300)
    project = new_project(table, model="logistic")
    answer(project, truth, 6)
    return project


def test_a_killed_process_loses_no_acknowledged_label(clouds, new_project):
    project, acknowledged = new_project(clouds(5000)[0], model="logistic"), set()
    for kills, delay in enumerate([0, 0.001, 0.004, 0.011, 0.023], 1):
        with labeller(project, "c") as process:
            lines = [process.stdout.readline() for _ in range(4)]
            time.sleep(delay)
            process.kill()
            acknowledged |= {int(line) for line in lines + process.stdout.readlines()}
        labels = Project.open(project.path).labels
        assert acknowledged <= set(labels)
        assert len(labels) <= len(acknowledged) + kills
        assert all(name == f"c{row % 2}" for row, name in labels.items())


def test_two_processes_neither_lose_nor_double(project):
    before = project.labels
    processes = {prefix: labeller(project, prefix) for prefix in "ab"}
    told = [(int(row), prefix) for prefix, process in processes.items() for row in process.communicate()[0].split()]
    assert len(told) + len(before) == 300
    assert project.labels == before | {row: f"{prefix}{row % 2}" for row, prefix in told}


def test_the_second_of_two_tabs_is_refused(project):
    other = Project.open(project.path)
    mine, theirs = project.ask(), other.ask()
    project.answer(mine, "first")
    with pytest.raises(InputError, match="not saved"):
        other.answer(theirs, "second")
    assert other.labels[mine.row] == "first"


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = ON", "read-only"), ("max_page_count = 1", "disk is full")]
)
def test_a_failing_disk_says_so_and_changes_nothing(pragma, cause, project, monkeypatch):
    """SQLite raises the same errors under these pragmas as on such a disk."""
    connect, before, question = sqlite3.connect, project.labels, project.ask()

    def limited(*arguments, **settings):
        database = connect(*arguments, **settings)
        database.execute(f"PRAGMA {pragma}")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", limited)
        with pytest.raises(InputError, match=f"not saved.*{cause}"):
            project.answer(question, "long" * 5000)
        assert (project.labels, project.ask()) == (before, question)
    project.answer(question, "c0")
    assert Project.open(project.path).labels == before | {question.row: "c0"}


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b""), "not an Active Labeller project"),
        (lambda path: path.write_bytes(b"a,b\n1,2\n"), "not an Active Labeller project"),
        (lambda path: run_sql(path, "PRAGMA application_id = 5"), "not an Active Labeller project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"label":1', b'"label":0')), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM events WHERE id = 3"), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM events"), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE events"), "damaged"),
        (lambda path: run_sql(path, "UPDATE parts SET content = x'00' WHERE name = 'cells'"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(harm, message, project):
    harm(project.path)
    before = project.path.read_bytes()
    with pytest.raises(InputError, match=message):
        Project.open(project.path)
    assert project.path.read_bytes() == before
    assert list(project.path.parent.iterdir()) == [project.path]


def test_creating_never_overwrites_and_opening_never_creates(project, clouds, tmp_path):
    with pytest.raises(InputError, match="already exists"):
        Project.create(project.path, clouds()[0])
    with pytest.raises(InputError, match="No such file"):
        Project.open(tmp_path / "missing.alcore")
    assert list(tmp_path.iterdir()) == [project.path]


def test_a_file_replaced_under_an_open_project_gets_no_labels(project, clouds):
    question = project.ask()
    project.path.unlink()
    other = Project.create(project.path, clouds()[0])
    with pytest.raises(InputError, match="replaced"):
        project.answer(question, "c0")
    assert other.labels == {}


@pytest.mark.parametrize("swap", [os.replace, shutil.copyfile], ids=["renamed over", "written in place"])
@pytest.mark.parametrize(("here", "elsewhere"), [(3, 0), (3, 3), (3, 9)])
def test_a_copy_with_another_history_is_followed_and_ours_can_be_rescued(
    swap, here, elsewhere, project, answer, tmp_path
):
    copy = Project.open(shutil.copy(project.path, tmp_path / "copy.alcore"))
    for one, count, name in ((project, here, "ours"), (copy, elsewhere, "theirs")):
        answer(one, [name] * 300, count)
        if count:
            one.set_note(0, "the same last event")
    ours, theirs, seen = project.labels, copy.labels, report_of(project).version
    swap(copy.path, project.path)
    assert (project.labels, bool(journal_of(project).displaced)) == (theirs, True)
    assert report_of(project).version != seen
    (row,) = answer(project, ["c0"] * 300, 1)
    assert Project.open(project.path).labels == project.labels == theirs | {row: "c0"}
    journal_of(project).rescue(tmp_path / "rescued.alcore")
    assert (Project.open(tmp_path / "rescued.alcore").labels, bool(journal_of(project).displaced)) == (ours, False)


def test_a_second_swap_does_not_lose_the_first_history(project, answer, tmp_path):
    old, histories = shutil.copy(project.path, tmp_path / "old"), []
    for count in (5, 2):
        answer(project, ["c0"] * 300, count)
        histories.append(project.labels)
        shutil.copyfile(old, project.path)
    assert len(project.labels) == 6
    for place, labels in enumerate(histories):
        journal_of(project).rescue(tmp_path / f"rescued {place}.alcore")
        assert Project.open(tmp_path / f"rescued {place}.alcore").labels == labels


def test_a_swap_between_reading_and_saving_splices_nothing(project, answer, tmp_path):
    copy = Project.open(shutil.copy(project.path, tmp_path / "copy.alcore"))
    answer(project, ["ours"] * 300, 1), answer(copy, ["theirs"] * 300, 1)
    store = Store(project.path)
    store.refresh()
    shutil.copyfile(copy.path, project.path)
    with pytest.raises(InputError, match="not saved"):
        store.append(store.events[-1])
    assert Project.open(project.path).labels == copy.labels


def test_a_file_cut_while_open_takes_no_answer_and_can_be_rescued(project, tmp_path):
    labels, question = project.labels, project.ask()
    os.truncate(project.path, project.path.stat().st_size * 99 // 100)
    before = project.path.read_bytes()
    with pytest.raises(InputError, match="damaged"):
        project.answer(question, "c0")
    assert project.path.read_bytes() == before
    journal_of(project).rescue(tmp_path / "rescued.alcore")
    assert Project.open(tmp_path / "rescued.alcore").labels == labels


def test_opening_a_project_leaves_this_processes_locks_alone(project):
    write = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(project.path, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        Project.open(project.path)
        other = subprocess.run([sys.executable, "-c", write, project.path], capture_output=True, text=True)
    assert "database is locked" in other.stderr


def test_answers_are_flushed_as_far_as_the_system_allows(project):
    with Store(project.path)._connect() as database:
        assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("fullfsync", "synchronous")] == [1, 3]


def test_abandoned_drafts_are_swept_and_nothing_else(project, home_folder):
    old, young, foreign = f".alcore-draft-{'a' * 32}", f".alcore-draft-{'b' * 32}", f".{'c' * 32}.tmp"
    for folder in (home_folder, project.path.parent):
        for name in (old, young):
            (folder / name).mkdir(parents=True)
            (folder / name / "half.alcore").touch()
        (folder / foreign).touch()
        for name in (old, foreign):
            os.utime(folder / name, (0, 0))
    home.names()
    project.export(project.path.parent / "out.csv")
    assert {path.name for path in home_folder.glob(".*")} == {young}
    assert {path.name for path in project.path.parent.glob(".*")} == {young, foreign}


@pytest.mark.parametrize("name", ["../up", "/root", "a/b", "a\\b", "..", "", " a", "C:x", "nul", "a\0", "é" * 200])
def test_a_name_cannot_leave_the_home_folder(name, home_folder):
    with pytest.raises(InputError, match="cannot be a file name"):
        home.path_of(name)
    assert home.path_of(home.free_name(name)).resolve().parent == home_folder.resolve()


def test_projects_move_between_homes_and_are_renamed_and_deleted(project, home_folder):
    for name in ("one", "two"):
        with home.adopting(Store(project.path).copy(), name) as draft:
            Project.open(draft)
    with pytest.raises(InputError, match="not an Active"), home.adopting(b"junk", "three") as draft:
        Project.open(draft)
    with pytest.raises(InputError, match="already exists"):
        home.rename("one", "two")
    home.rename("one", "uno")
    home.delete("two")
    assert [path.name for path in home_folder.iterdir()] == ["uno.alcore"]
    assert home.summary("uno") == (300, 6)
    assert Project.open(home.path_of("uno")).ask() == project.ask()


@pytest.mark.parametrize(("wish", "second"), [("a" * 80, "a" * 80 + " 2"), ("é" * 90, "é" * 74 + " 2")])
def test_a_name_that_is_taken_keeps_as_much_as_fits(wish, second):
    home.folder().mkdir(parents=True, exist_ok=True)
    home.path_of(home.free_name(wish)).touch()
    assert home.free_name(wish) == second
