import numpy as np
import pandas as pd
import pytest

from active_labeller.comparisons.dataset import Dataset
from active_labeller.features.guessing import Column, parse_dates, parse_numbers
from active_labeller.features.matching import match_table
from active_labeller.project.origin import find_origin
from active_labeller.project.project import report_of
from active_labeller.reports.history import history
from active_labeller.storage import home
from active_labeller.storage.store import Store
from alcore import InputError, Project, read_table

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
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y", "cell"}
    assert resumed.accuracy().rows == 2
    assert report_of(resumed).state.skipped == report_of(project).state.skipped != set()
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
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y"}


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
    assert set(report_of(resumed).data.encoder.sources) == kept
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
    assert set(report_of(new_project(out)).data.encoder.sources) == measured
    assert Dataset.from_table(out, "label").columns["species"].kind == "ignored"
    assert "species" in report_of(new_project(out, columns={"species": "category"})).data.encoder.sources
    assert set(new_project(out, label_column="species").labels) >= set(project.labels)
    with pytest.raises(InputError, match="written by the model"):
        Dataset.from_table(out, "prediction")


@pytest.mark.parametrize("dropped", RESULTS)
def test_an_edited_export_still_keeps_predictions_out(dropped, labelled, new_project, tmp_path):
    labelled[2].export(tmp_path / "out.csv")
    edited = read_table(read_table(tmp_path / "out.csv").frame.drop(columns=dropped))
    resumed = new_project(edited)
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y", "cell"}
    assert resumed.labels == ({} if dropped == "label" else labelled[2].labels)


@pytest.mark.parametrize("check_every", [5, 0])
@pytest.mark.parametrize("dropped", [[], ["confidence_2"]])
def test_an_export_keeps_a_good_feature_and_the_users_own_confidence(
    check_every, dropped, new_project, answer, tmp_path
):
    rng = np.random.default_rng(0)
    truth = rng.choice(["billing", "technical", "shipping"], 300)
    queue = np.where(rng.random(300) < 0.9, truth, np.roll(truth, 1))
    frame = pd.DataFrame({"queue": queue, "x": rng.random(300), "confidence": rng.random(300).round(2)})
    project = new_project(read_table(frame), check_every=check_every)
    answer(project, truth, 60)
    project.export(tmp_path / "out.csv")
    resumed = new_project(read_table(read_table(tmp_path / "out.csv").frame.drop(columns=dropped)))
    assert set(report_of(resumed).data.encoder.sources) == set(frame)
    resumed.export(tmp_path / "again.csv")
    again = read_table(tmp_path / "again.csv").frame
    assert list(again) == [*frame, "label", "label_source", "prediction", "confidence_2"]
    assert (again["prediction"] == truth).mean() > 0.85


def test_a_feature_that_has_matched_every_answer_is_kept_and_pointed_out(clouds, new_project, answer, tmp_path):
    """Check rows show that the project had no answer key."""
    table, truth = clouds(60)
    project = new_project(read_table(table.frame.assign(queue=truth)))
    answer(project, truth, 15)
    project.export(tmp_path / "out.csv")
    column = report_of(new_project(read_table(tmp_path / "out.csv"))).data.settings.columns["queue"]
    assert (column.kind, "often matches the labels" in column.note) == ("category", True)


def test_the_project_behind_an_export_is_found(clouds, answer, tmp_path):
    table, truth = clouds(40)
    Project.create(home.path_of("other"), clouds(40, seed=1)[0], classes=["c0", "c1"])
    project = Project.create(home.path_of("mine"), table, classes=["c1", "unused", "c0"], columns={"y": "ignored"})
    answer(project, truth, 6)
    project.export(tmp_path / "out.xlsx")
    frame = read_table(tmp_path / "out.xlsx").frame
    origin = find_origin(frame)
    assert (origin.name, list(origin.descriptions), origin.columns["y"].kind) == (
        "mine",
        ["c1", "unused", "c0"],
        "ignored",
    )
    home.delete("mine")
    assert find_origin(frame) is None


@pytest.mark.filterwarnings("error::UserWarning")
def test_another_file_is_read_by_its_own_conventions(faults, new_project):
    project = new_project(read_table(faults / "decimal_commas.csv"), label_column="label")
    other = read_table(faults / "decimal_commas_next_month.xlsx")
    with_commas = read_table(other.frame.apply(lambda cells: cells.str.replace(".", ",")).to_csv(sep=";").encode())
    renamed = read_table(other.frame.rename(columns=lambda name: name.upper().replace(" ", "_")))
    expected = project.predict(with_commas)["prediction"]
    assert 0.2 < (expected == "malignant").mean() < 0.6
    for table in (other, renamed):
        assert project.predict(table)["prediction"].equals(expected)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("ours", "theirs"), [(",", ","), (",", "."), (".", ",")])
def test_a_number_that_reads_two_ways_is_read_at_the_projects_size(ours, theirs, new_project):
    sizes = np.linspace(1.001, 9.001, 41)

    def table(mark):
        cells = [f"{size:.3f}".replace(".", mark) for size in sizes]
        return read_table(pd.DataFrame({"size": cells, "y": np.where(sizes > 5, "big", "small"), "z": ["0.5"] * 41}))

    project = new_project(table(ours), label_column="y", columns={"size": Column("number", ours), "z": "number"})
    assert project.predict(table(theirs))["prediction"].equals(table(theirs).frame["y"])


def test_doubtful_dates_and_numbers_of_another_size_are_pointed_out():
    own = pd.DataFrame({"day": ["31/01/2024"] * 10, "price": ["1.5"] * 10}, dtype="str")
    other = pd.DataFrame({"day": ["11/01/2024"] * 10, "price": ["150"] * 10}, dtype="str")
    columns = {"day": Column("date", day_first=True), "price": Column("number")}
    dates, numbers = match_table(other, own, columns).warnings
    assert ("read as 11 January 2024" in dates, "far from the project's" in numbers) == (True, True)
    assert match_table(other, other, columns).warnings == []


@pytest.mark.parametrize("own", ["label", "prediction", "confidence"])
def test_a_users_column_is_never_taken_for_ours_that_was_deleted(own, clouds, new_project, answer, tmp_path):
    table, truth = clouds(40)
    cells = {"label": ["Sony", "EMI"] * 20, "prediction": truth, "confidence": [f"0.{101 + n}" for n in range(40)]}
    project = new_project(read_table(table.frame.assign(**{own: cells[own]})))
    answer(project, truth, 12)
    project.export(tmp_path / "out.csv")
    resumed = new_project(read_table(read_table(tmp_path / "out.csv").frame.drop(columns=f"{own}_2")))
    resumed.export(tmp_path / "again.csv")
    assert read_table(tmp_path / "again.csv").frame[own].tolist() == cells[own]
    assert resumed.labels == ({} if own == "label" else project.labels)


def test_another_programs_labels_are_not_imported_under_other_classes(clouds, new_project):
    table, truth = clouds(40)
    table = read_table(table.frame.assign(label=truth[:30] + [""] * 10, prediction=truth))
    project = new_project(table, classes=["urgent", "normal"])
    assert (project.classes, project.labels) == (["urgent", "normal"], {})


@pytest.mark.parametrize("role", ["answer_key", "label_column"])
def test_the_column_behind_the_labels_is_ignored_without_label_source_too(role, clouds, new_project, answer, tmp_path):
    table, truth = clouds(80)
    cells = truth if role == "answer_key" else truth[:10] + [""] * 70
    project = new_project(read_table(table.frame.assign(tag=cells)), **{role: "tag"})
    answer(project, truth, 20)
    project.export(tmp_path / "out.csv")
    resumed = new_project(read_table(read_table(tmp_path / "out.csv").frame.drop(columns="label_source")))
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y"}


def test_dates_codes_and_units_are_matched_or_counted():
    own = pd.DataFrame({"day": ["31/01/2024"], "zip": ["00292"], "mass": ["5 kg"], "price": ["1,5"]}, dtype="str")
    columns = {"day": Column("date", day_first=True), "zip": Column("category"), "mass": Column("number")}
    columns["price"] = Column("number", ",")
    other = read_table(b"Day,zip,mass,price\n01/02/2024,292,300 g,1.250\n12/25/2024,7,2 kg,0.5\n,NA,,\n")
    matched = match_table(other.frame, own, columns)
    assert parse_dates(matched.frame["day"], columns["day"])[0] == np.datetime64("2024-01-02")
    assert parse_numbers(matched.frame["price"], columns["price"])[:2].tolist() == [1.25, 0.5]
    assert matched.frame["zip"][0] == "00292"
    assert matched.warnings[0].startswith('2 of the cells could not be used, and count as missing: 1 in "zip"')
    assert '1 in "mass", such as "300 g"' in matched.warnings[0]
    with pytest.raises(InputError, match="could both be"):
        match_table(read_table(b"Day,DAY\n1,2\n").frame, own, columns)


@pytest.mark.parametrize(
    ("name", "stem"), [("sales.2024.05.csv", "sales.2024.05"), ("a.b.csv.gz", "a.b"), ("v1.2", "v1.2")]
)
def test_a_files_name_is_kept_whole(name, stem):
    assert read_table(b"a,b\n1,2\n", name=name).stem == stem


def test_a_feature_that_matches_two_labels_by_chance_is_kept(new_project, tmp_path):
    frame = pd.DataFrame({"smoker": ["yes", "no"] * 5, "old": ["yes", "no"] + [""] * 8})
    new_project(read_table(frame), label_column="old").export(tmp_path / "out.csv")
    assert set(report_of(new_project(read_table(tmp_path / "out.csv"))).data.encoder.sources) == {"smoker"}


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
    with pytest.warns(UserWarning, match='1 of the cells could not be used.*1 in "cell", such as "new"'):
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


def test_history_follows_undone_names_and_choices(clouds, new_project):
    project = new_project(clouds()[0], classes=["a"])
    project.rename_class("a", "b")
    project.set_label(0, "b")
    project.switch(model="forest")
    for _ in range(3):
        project.undo()
    project.set_label(0, "a")
    lines = history(Store(project.path).events_after(0))
    assert lines["label"].tolist() == ["", "a", "b", "", "", "", "", "a"]
    assert lines["model"].tolist() == ["auto"] * 3 + ["forest"] + ["auto"] * 4
