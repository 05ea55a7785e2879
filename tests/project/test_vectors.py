"""Columns of vectors, from reading to predicting."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from active_labeller.project.project import report_of
from active_labeller.reports import browse
from active_labeller.reports.explain import marked_cells
from alcore import InputError, Project, compare, read_table


@pytest.fixture(scope="module")
def points():
    rng, truth = np.random.default_rng(0), np.resize(list("abcd"), 160)
    centres = dict(zip("abcd", rng.normal(size=(4, 32)), strict=True))
    vectors = np.array([centres[name] + rng.normal(size=32) for name in truth], np.float32)
    return pd.DataFrame({"id": [f"r{row}" for row in range(160)], "vector": list(vectors)}), truth


def test_every_way_of_writing_them_gives_the_same_features(points, new_project, tmp_path):
    frame, _ = points
    lists = frame.assign(vector=[one.tolist() for one in frame["vector"]])
    np.save(tmp_path / "t.npy", np.stack(frame["vector"]))
    frame[["id"]].to_csv(tmp_path / "t.csv", index=False)
    written = (frame.to_csv(index=False), lists.to_csv(index=False), json.dumps(lists.to_dict("records")))
    printed = frame.assign(vector=[*map(repr, frame["vector"])])
    scalars = frame.assign(vector=[*map(list, frame["vector"])])
    matrices = []
    for source in (frame, printed, scalars, frame.to_parquet(), tmp_path / "t.csv", *map(str.encode, written)):
        table = read_table(source)
        assert table.kinds["vector"] == "vector" and not table.warnings
        matrices.append(report_of(new_project(table, classes=list("abcd"))).features.matrix)
    for matrix in matrices:
        np.testing.assert_allclose(matrix @ matrix.T, matrices[0] @ matrices[0].T, atol=1e-2)


def test_a_few_answers_sort_them_and_the_model_goes_everywhere(points, new_project, answer):
    frame, truth = points
    project = new_project(frame[:120], classes=list("abcd"), check_every=0)
    assert set(truth[answer(project, truth, 4)]) == set("abcd")
    assert (project.to_frame()["prediction"] == truth[:120]).mean() > 0.95
    predicted = project.predict(frame[120:])["prediction"]
    assert (predicted == truth[120:]).mean() > 0.95
    assert pickle.loads(pickle.dumps(project.classifier())).predict(frame[120:]).tolist() == predicted.tolist()
    with pytest.warns(UserWarning, match="10 rows of the file are already"):
        assert project.add_rows(frame[110:]) == 40
    assert Project.open(project.path).ask() == project.ask()
    assert (project.to_frame()["prediction"] == truth).mean() > 0.95


def test_no_page_shows_or_searches_their_numbers(points, new_project):
    project = new_project(points[0], classes=["a", "b"])
    report = report_of(project)
    assert marked_cells(report, 3) == [("id", ["r3"], "muted")]
    assert browse.describe_rows(report, np.array([3]))[0]["cells"] == ["r3"] and not len(browse.find_rows(report, "0."))


def test_ragged_missing_and_misfitting_vectors_are_named(points, new_project, answer, tmp_path):
    frame, truth = points
    with pytest.raises(InputError, match="row 8 has 31 numbers, where 32 are expected"):
        new_project(frame.assign(vector=[one[: 32 - (row == 7)] for row, one in enumerate(frame["vector"])]))
    with pytest.warns(UserWarning, match=r"missing, or is not all numbers, in 1 row \(number 3\)"):
        project = new_project(frame.assign(vector=frame["vector"].where(frame.index != 2)), classes=list("abcd"))
    answer(project, truth, 5)
    shorter = frame.assign(vector=[one[:20] for one in frame["vector"]])
    for use in (project.predict, project.add_rows, project.classifier().predict):
        with pytest.raises(InputError, match="20 numbers, where 32 are expected"):
            use(shorter)
    np.save(tmp_path / "few.npy", np.ones((3, 32)))
    with pytest.raises(InputError, match="holds 3 vectors, and the table has 160 rows"):
        read_table(frame[["id"]], vectors=tmp_path / "few.npy")
    np.save(file := io.BytesIO(), np.array([{}, []], object))
    (tmp_path / "objects.npy").write_bytes(file.getvalue())
    with pytest.raises(InputError, match="holds Python objects"):
        read_table(frame[["id"]], vectors=tmp_path / "objects.npy")


def test_compare_takes_them(points):
    lines = compare(points[0].assign(label=points[1]), "label", ["uncertainty"], budget=4, trials=2, jobs=1)
    assert lines.query("queries == 4")["accuracy"].min() > 0.9


@pytest.mark.parametrize("cell", ["({},234.50)", "(40.{}, 74.5)", "[4.5, 3.{}]"])
def test_amounts_places_and_short_lists_stay_on_the_card(cell, new_project):
    cells = [cell.format(row % 9 + 1) for row in range(30)] + ["(950.00)", "[1.5, 2.5, 3.5]"]
    project = new_project(pd.DataFrame({"x": range(5, 101, 3), "cells": cells}), classes=["a", "b"])
    assert cells[0] in [one.text for one in report_of(project).card_cells(0)]
