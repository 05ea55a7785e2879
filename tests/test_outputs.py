import pandas as pd
import pytest

from alcore import InputError, read_table
from alcore.outputs import history
from alcore.project import standing
from alcore.simulation.dataset import Dataset
from alcore.store import Store

RESULTS = ["label", "label_source", "prediction", "confidence"]
AWKWARD = ["00292", "1.10", "NA", "12345678901234567890", "=1+1", "-5", 'say "hi"\nthere', "", " é ", "@x"]


@pytest.fixture
def labelled(clouds, new_project, answer):
    table, truth = clouds(40)
    table = read_table(table.frame.assign(cell=AWKWARD * 4))
    project = new_project(table, classes=["c0", "c1"])
    answer(project, truth, 12)
    project.skip(project.ask())
    return table, truth, project


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_an_export_is_the_table_and_resumes_with_the_labels_alone(ending, labelled, tmp_path, new_project):
    table, _, project = labelled
    project.export(tmp_path / f"out.{ending}")
    out = read_table(tmp_path / f"out.{ending}")
    assert list(out.frame) == [*table.frame, *RESULTS]
    assert out.frame.iloc[:, :3].equals(table.frame)
    assert out.frame["label"][out.frame["label"] != ""].to_dict() == project.labels
    assert out.frame["label_source"].value_counts().to_dict() == {"model": 27, "person": 10, "check": 2, "skipped": 1}
    assert out.frame["prediction"].isin(["c0", "c1"]).all()
    assert out.frame["confidence"].astype(float).between(0.5, 1).all()

    resumed = new_project(out)
    assert resumed.labels == project.labels
    assert set(standing(resumed).material.encoder.sources) == {"x", "y", "cell"}
    assert resumed.accuracy().rows == 2
    resumed.export(tmp_path / "again.csv")
    assert list(read_table(tmp_path / "again.csv").frame) == list(out.frame)
    with pytest.raises(InputError, match="written by the model"):
        new_project(out, label_column="prediction")


def test_the_users_own_label_column_is_kept_and_never_leaks(clouds, new_project, tmp_path):
    table, truth = clouds(40)
    frame = table.frame.assign(label=truth[:10] + [""] * 30)
    project = new_project(read_table(frame), label_column="label")
    project.set_label(0, "c1")
    project.export(tmp_path / "out.csv")
    out = read_table(tmp_path / "out.csv")
    assert (out.frame["label"][0], out.frame["label_2"][0]) == ("c0", "c1")
    resumed = new_project(out)
    assert resumed.labels == project.labels
    assert set(standing(resumed).material.encoder.sources) == {"x", "y"}


@pytest.mark.parametrize("names", [("spam", "not spam"), ("yes", "no")])
@pytest.mark.parametrize(("mistakes", "played"), [(3, 20), (1, 0)])
def test_an_exports_answer_key_is_ignored_despite_mistakes(names, mistakes, played, new_project, tmp_path):
    truth = [names[row % 2] for row in range(80)]
    frame = pd.DataFrame({"x": [row % 7 for row in range(80)], "smoker": ["yes"] * 40 + ["no"] * 40, "key": truth})
    project = new_project(read_table(frame), answer_key="key")
    for count in range(6):
        question = project.ask()
        project.answer(question, names[(question.row + (count < mistakes)) % 2])
    for _ in range(played):
        project.answer_from_key(project.ask())
    project.export(tmp_path / "out.csv")
    resumed = new_project(read_table(tmp_path / "out.csv"))
    # Six answers of yes or no cannot tell a key from any other such column.
    kept = {"x", "smoker"} | ({"key"} if "yes" in names and not played else set())
    assert set(standing(resumed).material.encoder.sources) == kept
    assert resumed.classes == sorted(names)


@pytest.mark.parametrize("role", ["answer_key", "label_column"])
def test_the_column_behind_an_exports_labels_is_ignored(role, penguin_table, new_project, answer, tmp_path):
    frame = penguin_table.frame.copy()
    if role == "label_column":
        frame.loc[8:, "species"] = ""
    project = new_project(read_table(frame), **{role: "species"})
    answer(project, penguin_table.frame["species"], 20)
    project.rename_class("Adelie", "Adélie")
    project.export(tmp_path / "out.csv")
    out, measured = read_table(tmp_path / "out.csv"), set(frame) - {"species"}
    assert set(standing(new_project(out)).material.encoder.sources) == measured
    assert Dataset.from_table(out, "label").columns["species"].kind == "ignored"
    assert "species" in standing(new_project(out, columns={"species": "category"})).material.encoder.sources
    assert set(new_project(out, label_column="species").labels) >= set(project.labels)
    with pytest.raises(InputError, match="written by the model"):
        Dataset.from_table(out, "prediction")


@pytest.mark.parametrize("dropped", ["confidence", "label_source"])
def test_an_edited_export_still_keeps_predictions_out(dropped, labelled, new_project, tmp_path):
    labelled[2].export(tmp_path / "out.csv")
    edited = read_table(read_table(tmp_path / "out.csv").frame.drop(columns=dropped))
    assert set(standing(new_project(edited, label_column="label")).material.encoder.sources) == {"x", "y", "cell"}


def test_a_feature_that_matches_two_labels_by_chance_is_kept(new_project, tmp_path):
    frame = pd.DataFrame({"smoker": ["yes", "no"] * 5, "old": ["yes", "no"] + [""] * 8})
    new_project(read_table(frame), label_column="old").export(tmp_path / "out.csv")
    assert set(standing(new_project(read_table(tmp_path / "out.csv"))).material.encoder.sources) == {"smoker"}


def test_before_a_model_predictions_are_blank(clouds, new_project, tmp_path):
    project = new_project(clouds()[0])
    project.export(tmp_path / "out.csv")
    assert (read_table(tmp_path / "out.csv").frame[RESULTS] == "").all(axis=None)
    with pytest.raises(InputError, match="no model yet"):
        project.predict(clouds()[0])
    with pytest.raises(InputError, match="must end in"):
        project.export(project.path)


def test_predicting_another_file(labelled):
    _, _, project = labelled
    other = pd.DataFrame({"extra": ["a", "b"], "cell": ["new", ""], "y": ["0", "2"], "x": ["3", "-2"]})
    assert project.predict(read_table(other))["prediction"].tolist() == ["c0", "c1"]
    with pytest.raises(InputError, match='"x"'):
        project.predict(read_table(other.drop(columns="x")))


def test_history_keeps_what_was_undone(clouds, new_project):
    project = new_project(clouds()[0])
    question = project.ask()
    project.answer(question, "oops")
    project.undo()
    project.switch(strategy="deal")
    project.answer(project.ask(), "right")
    lines = history(Store(project.path).events_after(0))[["kind", "row", "label", "strategy"]].to_numpy().tolist()
    assert lines == [
        ["start", "", "", "uncertainty"],
        ["answer", str(question.row + 1), "oops", "uncertainty"],
        ["undo", "", "", "uncertainty"],
        ["choose", "", "", "deal"],
        ["answer", str(question.row + 1), "right", "deal"],
    ]
