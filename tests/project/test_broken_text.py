"""Half of an emoji, which no file can hold, blocks nothing."""

from active_labeller.project import OpenProject
from active_labeller.storage import events
from alcore import read_table

HALF, SPELT = "ok \ud83d", "ok \\ud83d"


def test_an_older_file_with_one_can_be_exported(new_project, clouds, monkeypatch, tmp_path):
    table, truth = clouds(12)
    project = new_project(table.frame.assign(label=truth), label_column="label", model="logistic")
    with monkeypatch.context() as older:
        older.setattr(events, "encodable", str)
        store = project._journal.store
        store.append(events.Rename(label=0, name=HALF))
        store.append(events.Describe(label=1, text=HALF))
        store.append(events.Note(row=0, text=HALF))
        store.append(events.Opinion(name=HALF, rows=[0, 1], labels=[0, 1]))
    project = OpenProject.read(project.path)
    for ending in ("csv", "xlsx", "parquet"):
        project.export(path := tmp_path / f"out.{ending}", opinions=True)
        assert read_table(path).frame[f"label_by_{SPELT}"][0] == SPELT
    for ending in ("csv", "xlsx", "alcore"):
        project.export_sample(tmp_path / f"sample.{ending}")
    project.export_report(tmp_path / "report.html", opinions=True)
    assert read_table(project.history_file()).frame["kind"].tolist()[-2:] == ["note", "opinion"]


def test_a_new_one_names_the_same_class_each_time(new_project, clouds):
    project = new_project(clouds(12)[0], classes={HALF: HALF, "b": ""}, model="logistic")
    project.set_label(0, HALF)
    assert (project.classes, project.to_frame()["label"][0]) == ([SPELT, "b"], SPELT)
