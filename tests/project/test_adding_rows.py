"""Another file's rows join a project."""

import shutil
import sqlite3

import numpy as np
import pandas as pd
import pytest

from active_labeller.project import OpenProject
from active_labeller.project.project import report_of
from active_labeller.reports import by_file
from active_labeller.storage import store
from alcore import InputError, Project, read_table

TOPICS = {"billing": "invoice charge payment", "delivery": "parcel courier late", "login": "password locked account"}


def tickets(count, topics, seed=0, first=0):
    rng = np.random.default_rng(seed)
    truth = rng.choice(topics, count).tolist()
    filler = [f"w{number}" for number in range(60)]
    texts = [" ".join([*rng.choice(TOPICS[name].split(), 2), *rng.choice(filler, 5)]) for name in truth]
    return pd.DataFrame({"id": [f"T{first + row}" for row in range(count)], "text": texts}), truth


@pytest.fixture
def october(new_project, answer):
    frame, truth = tickets(200, ["billing", "delivery"])
    project = new_project(frame, classes=["billing", "delivery"], model="logistic", target=0.9)
    answer(project, truth, 25)
    project.set_note(3, "odd")
    return project, frame, truth


def test_rows_follow_the_last_and_one_undo_takes_them_out(october):
    project, frame, _ = october
    before, question = project.to_frame(), project.ask()
    more = tickets(50, ["billing"], 1, 200)[0].assign(label=["Billing", "login", "NA"] + [""] * 47, agent="Kim")
    with pytest.warns(UserWarning, match="“NA” are read as having no label. That affects 1 row"):
        assert project.add_rows(more.rename(columns={"text": "Text "})[["agent", "label", "Text ", "id"]]) == 50
    after = Project.open(project.path).to_frame()
    assert after.equals(project.to_frame()) and after["text"].tolist() == [*frame["text"], *more["text"]]
    assert after["label"][:200].equals(before["label"]) and after["agent"].tolist() == [""] * 200 + ["Kim"] * 50
    assert after.loc[200:202, ["label", "label_source"]].to_numpy().tolist() == [
        ["billing", "imported"],
        ["login", "imported"],
        ["", "model"],
    ]
    assert (report_of(project).note(3), report_of(project).target) == ("odd", 0.9)
    assert project.undo() and project.to_frame().equals(before) and project.ask() == question
    assert project.redo() and project.to_frame().equals(after)


def test_rows_that_are_there_already_are_left_out_unless_wanted(october):
    project, frame, _ = october
    again = pd.concat([frame[190:].assign(label="billing"), tickets(5, ["billing"], 1, 200)[0]])
    with pytest.warns(UserWarning, match="10 rows of the file are already.*labels for 10 of them are not imported"):
        assert project.add_rows(again) == 5
    with pytest.warns(UserWarning, match="15 rows"):
        assert project.add_rows(again) == 0
    assert project.add_rows(again, keep_repeats=True) == 15 and len(project.to_frame()) == 220


def test_rows_that_only_look_alike_are_counted_off(new_project):
    project = new_project(pd.DataFrame({"colour": ["red", "red", "blue"] * 4}), classes=["a", "b"])
    with pytest.warns(UserWarning, match="5 rows"):
        assert project.add_rows(pd.DataFrame({"colour": ["blue"] * 6 + ["red"]})) == 2


@pytest.mark.parametrize("find", [None, "tax"])
def test_new_words_are_learned(new_project, find):
    frame, _ = tickets(300, ["billing", "delivery"])
    project = new_project(frame, classes=["tax", "other"], find=find, columns={"id": "ignored"})
    more, _ = tickets(120, ["billing"], 1, 300)
    # The first file has none of these letters, so its features cannot tell the two words apart.
    truth = np.array(["tax", "other"] * 60)
    more["text"] += np.where(truth == "tax", " налог", " жизнь")
    project.add_rows(more.assign(label=np.where(np.arange(120) < 40, truth, "")))
    export = project.to_frame()
    if find:
        ranked = [row for row in project.to_frame(ranked=True).index if row >= 340]
        assert set(ranked[:40]) == set(range(340, 420, 2))
    else:
        assert (export["prediction"][340:] == truth[40:]).all()
        assert (project.classifier().predict(more[40:]) == truth[40:]).all()
    assert Project.open(project.path).to_frame().equals(export)


def test_new_categories_are_learned_and_numbers_keep_their_meaning(new_project):
    old = pd.DataFrame({"shop": ["north", "south"] * 20, "price": [f"{one},50" for one in range(40)]})
    project = new_project(old, classes=["a", "b"], model="logistic")
    more = pd.DataFrame({"shop": ["east", "west"] * 20, "price": ["12.25", "12.25", "7", "7"] * 10})
    project.add_rows(more.assign(label=["a", "b"] * 10 + [""] * 20))
    export = project.to_frame(keep_types=False)
    assert export["prediction"][60:].tolist() == ["a", "b"] * 10
    assert export["price"][40:44].tolist() == ["12,25", "12,25", "7", "7"]


def test_a_typed_table_keeps_its_types(new_project, tmp_path):
    old = pd.DataFrame({"count": range(0, 60, 3), "day": pd.date_range("2026-10-01", periods=20)})
    old.to_parquet(tmp_path / "old.parquet")
    project = new_project(read_table(tmp_path / "old.parquet"), classes=["a", "b"])
    project.add_rows(read_table(b"count,day\n7,25/11/2026\n,26/11/2026\n"))
    export = project.to_frame()
    assert (str(export["count"].dtype), export["count"][20], export["day"][21]) == (
        "Int64",
        7,
        pd.Timestamp("2026-11-26"),
    )


def test_the_new_file_is_measured_by_its_own_check_rows(new_project, clouds, answer):
    table, truth = clouds(1200)
    frame = table.frame.astype(float).assign(x=lambda one: one["x"] + 6 * (np.array(truth) == "c0"))
    project = new_project(frame[:600], classes=["c0", "c1"], model="logistic", target=0.8)
    answer(project, truth, 15)
    project.ask_only_checks(True)
    answer(project, truth, 50)
    assert project.advice() == "reached"
    # In the second file the classes have changed places.
    truth = truth[:600] + ["c1" if name == "c0" else "c0" for name in truth[600:]]
    project.add_rows(frame[600:])
    assert (project.accuracy(), project.advice()) == (None, "too early") and project.shares()["value"].isna().all()
    assert min(answer(project, truth, 30)) >= 600
    found, report = project.accuracy(), report_of(project)
    assert found.low < 0.5 < found.high < 0.7 and project.advice() != "reached"
    first, second = by_file.file_figures(report)
    assert first.right.low > 0.85 and second.right.high < 0.3 and "looks different" in report.headline.detail
    assert report.curve["value"].iloc[-1] == report.grades.export.value < 0.7 < report.curve["value"].max()
    again = new_project(project.to_frame(), classes=project.classes, model="logistic").accuracy()
    assert again.low < 0.5 < again.high and abs(again.value - 0.5) < 0.08


def test_the_recall_bound_starts_again(new_project, answer):
    frame, truth = tickets(300, ["billing"] * 9 + ["login"])
    project = new_project(frame, classes=["login", "billing"], find="login", target=0.8)
    while project.advice() != "reached":
        answer(project, truth, 20)
    project.add_rows(tickets(20, ["login"], 1, 300)[0])
    assert project.advice() == "too early" and project.recall().low < 0.5


def test_an_exports_guesses_stay_guesses_and_an_old_name_means_its_class(october, new_project):
    project, _, _ = october
    project.rename_class("billing", "money")
    other = new_project(tickets(40, ["billing"], 1, 200)[0], classes=["billing", "delivery"])
    other.set_label(0, "billing")
    other.set_labels({1: "delivery"}, accepted=True)
    project.add_rows(other.to_frame(final=True))
    export = project.to_frame()
    assert export.loc[200:201, "label"].tolist() == ["money", "delivery"] and project.classes == ["money", "delivery"]
    assert export.loc[200:202, "label_source"].tolist() == ["imported", "accepted", "model"]
    assert list(export.columns) == ["id", "text", "label", "label_source", "prediction", "confidence"]


def test_a_column_that_may_be_a_machines_is_not_imported_unasked(october):
    project, _, _ = october
    with pytest.warns(UserWarning, match="“gpt” may hold labels"):
        project.add_rows(tickets(9, ["billing"], 1, 200)[0].assign(gpt="billing"))
    assert len(project.labels) == 25


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"weight": ["1 kg"] * 4}, 'lacks columns.*"size"'),
        ({"weight": ["1 kg"] * 4, "size": ["big", "small"] * 2}, "holds a number"),
        ({"weight": ["1 kg", "300 g"] * 2, "size": list("1234")}, '"300 g" is not written as'),
    ],
)
def test_a_file_that_does_not_fit_changes_nothing(new_project, more, message):
    project = new_project(pd.DataFrame({"weight": ["1 kg", "3 kg", "7 kg"], "size": list("525")}), classes=["a", "b"])
    saved = project.path.read_bytes()
    with pytest.raises(InputError, match=message):
        project.add_rows(pd.DataFrame(more))
    assert project.path.read_bytes() == saved


def test_a_kill_half_way_changes_nothing(october, monkeypatch, tmp_path):
    project, _, _ = october
    before = project.to_frame()

    def killed(database, *_):
        """What a kill would leave on disk: the cells written, and no event."""
        for suffix in ("", "-journal"):
            shutil.copy(f"{project.path}{suffix}", tmp_path / f"killed.alcore{suffix}")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "_insert", killed)
        project.add_rows(tickets(50, ["login"], 1, 200)[0])
    for survivor in (project, Project.open(tmp_path / "killed.alcore")):
        assert survivor.to_frame().equals(before)
        assert sqlite3.connect(survivor.path).execute("SELECT count(*) FROM parts").fetchone() == (4,)


def test_a_history_that_was_displaced_is_rescued_with_its_added_rows(october, tmp_path):
    project, backup = OpenProject.open(october[0].path), october[0].path.read_bytes()
    project.add_rows(tickets(50, ["billing"], 1, 200)[0])
    grown = project.to_frame()
    project.path.write_bytes(backup)
    assert len(project.to_frame()) == 200
    project.rescue(tmp_path / "rescued.alcore")
    assert Project.open(tmp_path / "rescued.alcore").to_frame().equals(grown)


def test_an_added_file_is_read_by_the_projects_own_rules(clouds, new_project):
    first, more = (clouds(12, seed=seed)[0].frame.assign(given=["A", "a", "in triage"] * 4) for seed in (0, 1))
    project = new_project(first, label_column="given", merge_spellings=False, unlabelled=["in triage"])
    project.add_rows(more)
    assert list(project.labels.values()) == ["A", "a"] * 8 and sorted(project.classes) == ["A", "a"]


def test_a_project_from_an_export_takes_a_new_files_labels_and_keeps_its_columns(clouds, new_project):
    (table, truth), more = clouds(40), clouds(40, seed=1)[0].frame
    old = new_project(table.frame.assign(topic=truth[:20] + [""] * 20), label_column="topic")
    project = new_project(old.to_frame(), columns={"topic": "ignored"})
    with pytest.warns(UserWarning, match="“topic” may hold labels"):
        project.add_rows(more.assign(topic=truth))
    project.undo()
    project.add_rows(more.assign(topic=truth, confidence="theirs"), label_column="topic")
    assert len(project.labels) == 60 and (project.to_frame(keep_types=False) == "theirs").sum().sum() == 40


def test_guesses_under_another_name_do_not_become_labels(clouds, new_project):
    table, truth = clouds(40)
    project = new_project(table.frame.assign(g=truth), guesses="g", model="logistic")
    with pytest.warns(UserWarning, match="no column “g”|may hold labels"):
        project.add_rows(clouds(40, seed=1)[0].frame.assign(label=truth))
    assert project.labels == {}
