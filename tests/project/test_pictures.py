"""Projects of pictures: what the file keeps, the embeddings, and the folders that come out."""

import base64
import pickle
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from active_labeller.errors import Cancelled
from active_labeller.features import embeddings, picture_vectors
from active_labeller.features.embeddings import DEFAULT_MODEL, PICTURE_MODEL
from active_labeller.features.groups import PictureGrouping
from active_labeller.project import OpenProject
from active_labeller.project.project import report_of
from active_labeller.reports import explain
from active_labeller.reports.explain import marked_cells
from active_labeller.reports.methods import methods
from active_labeller.tables import read_pictures
from alcore import InputError, Project, compare, read_table
from tests.pictures import COLOURS, coloured, picture, read_folder, write_folder, zipped

FILES = coloured()


@pytest.fixture
def photos(tmp_path):
    return read_table(write_folder(tmp_path / "photos", FILES))


@pytest.fixture
def labelled(photos, new_project, answer):
    project = new_project(photos, classes=list(COLOURS), check_every=0)
    answer(project, photos.frame["folder"], 4)
    return project


@pytest.fixture
def network(monkeypatch):
    """Stands in for any picture model, and gives the pictures that it was shown."""
    seen = []

    class Network:
        def run(self, pictures):
            seen.extend(pictures)
            return np.array([np.asarray(one.image(9).resize((3, 3)), "f4").ravel() for one in pictures])

        def read(self, captions):
            return np.array([np.tile(COLOURS[caption.split()[-1]], 9) for caption in captions], "f4")

    monkeypatch.setattr(embeddings, "load", lambda *_: Network())
    monkeypatch.setattr(picture_vectors, "_MODEL_CHUNK", 8)
    return seen


def test_pixels_sort_them_without_seeing_the_folders(labelled, photos):
    export = labelled.to_frame()
    assert export["file"].tolist() == sorted(FILES) and export["prediction"].equals(export["folder"])
    assert set(report_of(labelled).features.sources) == {"file"} and "pixels" in methods(report_of(labelled))


def test_the_file_alone_shows_the_pictures_but_not_their_folders(photos, new_project, tmp_path):
    project = new_project(photos, answer_key="folder")
    shutil.rmtree(tmp_path / "photos")
    moved = Project.open(shutil.copy(project.path, write_folder(tmp_path / "elsewhere", {"x": b""})))
    [(column, pieces, display, address)] = marked_cells(report_of(moved), 0)
    assert (column, pieces, display, moved.ask()) == ("file", ["0.png"], "picture", project.ask())
    (tmp_path / "shown.png").write_bytes(base64.b64decode(address.removeprefix("data:image/png;base64,")))
    assert np.asarray(Image.open(tmp_path / "shown.png")).mean(axis=(0, 1)).argmax() == 2


def test_other_pictures_are_predicted_by_what_they_show(labelled, tmp_path):
    """They have the paths of the project's own, but each in another colour's folder."""
    shown = dict(zip(COLOURS, np.roll(list(COLOURS), 1).tolist(), strict=True))
    other = read_table(zipped({f"{name}/{n}.png": picture(shown[name], 50 + n) for name in shown for n in range(2)}))
    truth = other.frame["folder"].map(shown).tolist()
    assert labelled.predict(other)["prediction"].tolist() == truth
    assert labelled.predict(read_table(tmp_path / "photos/red/9.png"))["prediction"].tolist() == ["red"]
    model = pickle.loads(pickle.dumps(labelled.classifier()))
    assert model.predict(other.frame).tolist() == truth
    with pytest.raises(InputError, match="did not come with the table"):
        model.predict(pd.DataFrame({"file": ["red/0.png"]}))


def test_a_folder_fits_a_project_whose_column_has_another_name(photos, new_project):
    project = new_project(photos.frame.rename(columns={"file": "photo"}), label_column="folder")
    assert project.predict(photos)["prediction"].equals(photos.frame["folder"])


def test_added_pictures_are_told_by_content_and_not_by_name(labelled):
    more = {"red/0.png": picture("red", 99), "red/copy.png": FILES["red/1.png"], "blue/new.png": picture("blue", 99)}
    with pytest.warns(UserWarning) as warned:
        assert labelled.add_rows(read_table(zipped(more)), label_column="") == 2
    assert [str(one.message)[:24] for one in warned] == ["1 row of the file is alr", "In “file”, 1 new row wil"]
    again = Project.open(labelled.path)
    assert again.to_frame()["prediction"].tolist()[30:] == ["blue", "red"]
    assert again.undo() and len(again.to_frame()) == 30 and again.redo()
    assert report_of(again).picture(31) == report_of(labelled).picture(31) != report_of(labelled).picture(20)


def test_the_originals_are_copied_into_a_folder_for_each_class(labelled, tmp_path):
    labelled.rename_class("red", "../hot")
    labelled.set_label(0, "../hot")
    assert labelled.export_pictures(tmp_path / "sorted") == 30
    saved = read_folder(tmp_path / "sorted")
    assert sorted(saved.values()) == sorted(FILES.values()) and read_folder(tmp_path / "photos") == FILES
    assert (saved["_hot/0.png"], saved["_hot/0_2.png"]) == (FILES["blue/0.png"], FILES["red/0.png"])
    with pytest.raises(InputError, match="already exists"):
        labelled.export_pictures(tmp_path / "photos")


def test_a_reopened_project_reads_no_folder_until_it_is_given_one(tmp_path, new_project):
    files = coloured(2, size=(900, 20))
    project = Project.open(new_project(read_table(write_folder(tmp_path / "big", files)), label_column="folder").path)
    with pytest.warns(UserWarning, match="For 6 pictures, the original was not found"):
        project.export_pictures(tmp_path / "copies")
    assert Image.open(tmp_path / "copies" / "red" / "0.jpg").width == 800
    project.export_pictures(tmp_path / "originals", originals=tmp_path)
    assert read_folder(tmp_path / "originals") == files
    opened = OpenProject.open(project.path)
    assert [opened.finds_originals(folder) for folder in (None, tmp_path / "copies", tmp_path)] == [False, False, True]


def test_with_several_classes_a_zip_gives_each_its_original(new_project, tmp_path):
    project = new_project(read_table(zipped(coloured(1))), classes=["warm", "plant"], several=True)
    project.set_labels({0: [], 1: ["plant", "warm"], 2: ["warm"]})
    Project.open(project.path).export_pictures(tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert sorted(archive.namelist()) == ["none of these/0.png", "plant/0.png", "warm/0.png", "warm/0_2.png"]
        assert archive.read("plant/0.png") == picture("green")


def test_paths_without_pictures_are_never_read_as_prose(photos, new_project):
    paths = pd.DataFrame({"file": sorted(FILES)})
    with pytest.raises(InputError, match="nothing to learn from"):
        new_project(paths)
    with pytest.warns(UserWarning, match="did not come with the table"):
        assert set(report_of(new_project(paths.assign(size=[1.5, 2.5] * 15))).features.sources) == {"size"}
    with pytest.raises(InputError, match="is a model for text"):
        new_project(photos, embeddings=DEFAULT_MODEL)
    with pytest.raises(InputError, match="is a model for pictures"):
        new_project(pd.DataFrame({"size": [1.5, 2.5]}), embeddings=PICTURE_MODEL)


def test_a_colleague_gets_the_pictures_but_not_their_folders(labelled, tmp_path):
    labelled.export_sample(tmp_path / "sample.alcore")
    theirs = Project.open(tmp_path / "sample.alcore")
    assert not theirs.to_frame()["file"].str.contains("/").any()
    while question := theirs.ask():
        colour = np.asarray(report_of(theirs).picture(question.row).image(9)).mean(axis=(0, 1)).argmax()
        theirs.answer(question, list(COLOURS)[colour])
    theirs.export(tmp_path / "back.csv")
    assert labelled.import_opinion(tmp_path / "back.csv", "Ana") == 4 and not report_of(labelled).disagreements_left
    with pytest.raises(InputError, match="would not show the pictures"):
        labelled.export_sample(tmp_path / "sample.xlsx")


def test_embeddings_resume_and_take_the_place_of_the_pixels(photos, network, answer, tmp_path):
    project = OpenProject.create(tmp_path / "p.alcore", photos, list(COLOURS), embeddings="model", _embed_later=True)
    answer(project, photos.frame["folder"], 3)

    def give_up(share, doing):
        if share > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        project.report().data.embed(give_up)
    question, begun = project.ask(), len(network)
    project.start_embedding().wait()
    assert (begun, len(network), project.ask(), project.awaits_embeddings) == (20, 34, question, False)
    assert "embeddings from model" in methods(project.report()) and "pixels" not in methods(project.report())
    assert Project.open(project.path).ask().probabilities == project.ask().probabilities and len(network) == 34


def test_the_app_never_waits_for_embeddings_that_are_not_in_the_cache(photos, network, new_project, answer, tmp_path):
    answer(made := new_project(photos, classes=list(COLOURS), embeddings="model"), photos.frame["folder"], 3)
    project = OpenProject.read(shutil.copy(made.path, write_folder(tmp_path / "elsewhere", {"x": b""}) / "p.alcore"))
    for change in (
        lambda: project.prepare(True, None),
        lambda: project.add_rows(read_table(zipped({"a.png": picture("red", 77)}))),
    ):
        network.clear()
        change()
        question = project.ask()
        assert (network, project.awaits_embeddings, project.report().features.picture_model) == ([], True, None)
        project.start_embedding().wait()
        assert (project.ask(), project.awaits_embeddings) == (question, False)
        assert project.report().features.picture_model == "model"
    assert len(network) == 7
    assert project.undo() and project.report().rows == 30 and not project.awaits_embeddings


def test_names_start_the_model_and_follow_a_renaming(photos, network, new_project):
    project = new_project(photos, classes=["red", "class 2", "blue"], embeddings={"picture": "one", "names": "other"})
    assert report_of(project).unknown_classes == ["class 2"]
    project.rename_class("class 2", "green")
    assert project.to_frame()["prediction"].equals(photos.frame["folder"]) and not project.labels
    assert pickle.loads(pickle.dumps(project.classifier())).score(photos.frame, photos.frame["folder"]) == 1


def test_the_library_runs_a_model_of_dinos_kind(photos, new_project, answer, tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    config = transformers.Dinov2Config(hidden_size=24, num_hidden_layers=1, num_attention_heads=2, image_size=28)
    transformers.Dinov2Model(config).save_pretrained(folder := tmp_path / "model")
    (folder / "preprocessor_config.json").write_text(
        '{"image_processor_type": "BitImageProcessor", "size": {"shortest_edge": 28}, "crop_size": 28}'
    )
    project = new_project(photos, classes=list(COLOURS), embeddings=str(folder), check_every=0)
    answer(project, photos.frame["folder"], 4)
    assert report_of(project).features.picture_model == str(folder)
    assert pickle.loads(pickle.dumps(project.classifier())).score(photos.frame, photos.frame["folder"]) == 1


def test_compare_embeds_each_picture_once(photos, network):
    lines = compare(photos, "folder", ["random"], budget=2, trials=3, jobs=1, embeddings="model")
    assert (lines["accuracy"].min(), len(network)) == (1, 30)


def test_groups_and_the_map_show_pictures(photos, new_project):
    pictures = read_pictures(photos.frame, ["file"], photos.album)["file"].tolist()
    groups = PictureGrouping(pictures, None, None, lambda *_: None).groups(3)
    colours = [{photos.frame["folder"][pictures.index(one)] for one in group.pictures} for group in groups]
    assert sorted(map(sorted, colours)) == [["blue"], ["green"], ["red"]]
    report = report_of(new_project(photos, classes=list(COLOURS), check_every=2))
    shown = explain.map_pictures(report, explain.table_map(report, None))
    assert set(photos.frame["folder"][shown.index]) == set(COLOURS)
    assert shown.index.intersection(report.data.holdout).empty
