"""The finished column, the rows to review, kept types, and DataFrames in and out."""

import datetime as dt
import io
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

from active_labeller.cli import main
from active_labeller.project.project import report_of
from alcore import InputError, compare, read_table

RESULTS = ["label", "label_source", "prediction", "confidence"]


@pytest.fixture
def worked(clouds, new_project, answer):
    table, truth = clouds(300, classes=3)
    project = new_project(table, classes=["c0", "c1", "c2"], model="logistic", check_every=2)
    answer(project, truth, 50)
    project.skip(project.ask())
    return project, np.array(truth)


def test_the_final_label_is_yours_or_the_models_and_the_least_sure_are_flagged(worked):
    project, truth = worked
    project.set_label(row := next(iter(project.labels)), "c1" if truth[row] == "c0" else "c0")
    out = project.to_frame(final=True)
    assert list(out) == ["x", "y", *RESULTS, "final_label", "needs_review"]
    assert list(project.to_frame()) == ["x", "y", *RESULTS]
    assert out["final_label"].to_dict() == out["prediction"].to_dict() | project.labels
    assert out["needs_review"][out["label_source"] == "skipped"].tolist() == [True]
    assert not out["needs_review"][list(project.labels)].any()
    models = out[out["label_source"] == "model"]
    flagged, rest = models[models["needs_review"]], models[~models["needs_review"]]
    assert flagged["confidence"].max() < rest["confidence"].min()
    assert len(flagged) / len(models) == pytest.approx(0.2, abs=0.01)

    checks = out[(out["label_source"] == "check") & (out["confidence"] > flagged["confidence"].max())]
    found = project.accuracy(unflagged=True)
    assert (found.rows, found.value) == (len(checks), (checks["label"] == checks["prediction"]).mean())
    assert found.low < (rest["final_label"] == truth[rest.index]).mean() < found.high


def test_the_check_rows_answers_do_not_move_the_flags(clouds, new_project):
    table = clouds(200)[0]
    projects = [new_project(table, classes=["c0", "c1"], model="logistic", check_every=2) for _ in range(2)]
    for lie, project in enumerate(projects):
        for _ in range(40):
            question = project.ask()
            project.answer(question, f"c{(question.row + lie * question.check) % 2}")
    honest, lying = projects
    assert honest.to_frame(final=True)["needs_review"].equals(lying.to_frame(final=True)["needs_review"])
    assert honest.accuracy(unflagged=True).value == pytest.approx(1 - lying.accuracy(unflagged=True).value)


def test_too_few_check_rows_give_no_figure(clouds, new_project, answer):
    table, truth = clouds(100)
    project = new_project(table, classes=["c0", "c1"])
    before = project.to_frame(final=True)
    assert (set(before["final_label"]), before["needs_review"].all()) == ({""}, True)
    answer(project, truth, 15)
    assert project.accuracy(unflagged=True) is None is not project.accuracy()
    assert "too early to say" in report_of(project).needs_review


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_finished_export_resumes_without_its_predictions(ending, worked, new_project, tmp_path):
    project = worked[0]
    project.export(path := tmp_path / f"out.{ending}", final=True, keep_types=True)
    resumed = new_project(read_table(path))
    assert resumed.labels == project.labels
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y"}
    assert list(resumed.to_frame(final=True)) == list(project.to_frame(final=True))
    assert new_project(read_table(path), label_column="final_label").labels == project.labels


def test_corrections_made_in_the_final_column_come_back(worked, new_project):
    project = worked[0]
    out = project.to_frame(final=True)
    row = out.index[out["needs_review"]][0]
    out.loc[row, "final_label"] = other = "c1" if out["final_label"][row] == "c0" else "c0"
    resumed = new_project(out)
    assert resumed.labels == project.labels | {row: other}
    assert set(report_of(resumed).data.encoder.sources) == {"x", "y"}
    again = resumed.to_frame(final=True)
    assert again["final_label"][row] == other and "final_label_2" not in again


def typed_frame():
    return pd.DataFrame(
        {
            "id": pd.array([2**60 + 1, None, 7, 8], "Int64"),
            "when": pd.to_datetime(["2026-05-12 00:00", "2026-01-17 08:30", None, "2026-01-01 00:00"]),
            "day": [dt.date(2026, 1, day) for day in (1, 2, 3, 4)],
            "zoned": pd.date_range("2026-01-01", periods=4, tz="Europe/Paris"),
            "amount": [0.1 + 0.2, 2.0, np.nan, -1e-7],
            "price": [Decimal("1.50"), Decimal("2.25"), None, Decimal("3.00")],
            "paid": pd.array([True, False, None, True], "boolean"),
            "size": pd.Categorical(["s", "l", "s", None], ["s", "m", "l"], ordered=True),
            "code": ["007", "12", None, "=1+1"],
            "kind": ["a", "b", "a", None],
        }
    )


@pytest.mark.parametrize("through_a_file", [False, True])
def test_parquet_and_dataframes_keep_their_types(through_a_file, new_project, tmp_path):
    frame = typed_frame()
    table = read_table(frame.to_parquet()) if through_a_file else frame
    project = new_project(table, label_column="kind")
    project.export(path := tmp_path / "out.parquet", final=True, keep_types=True)
    for out in (pd.read_parquet(path), project.to_frame(final=True)):
        pd.testing.assert_frame_equal(out[list(frame)], frame)
        assert (out["confidence"].dtype, out["needs_review"].dtype) == (float, bool)
    project.export(path)
    assert set(map(str, pq.read_schema(path).types)) == {"large_string"}

    project.export(path := tmp_path / "out.xlsx", keep_types=True)
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=2, max_col=9, values_only=True))
    noon, zoned = dt.datetime(2026, 5, 12), "2026-01-01 00:00:00+01:00"
    assert rows[0] == (str(2**60 + 1), noon, dt.datetime(2026, 1, 1), zoned, 0.1 + 0.2, 1.5, True, "s", "007")
    assert rows[2][:2] + rows[2][4:] == ("7", None, None, None, None, "s", None)


def test_a_dataframes_source_reads_the_same_whatever_it_holds():
    frame = typed_frame().assign(mixed=[1, "a", None, 2.5], wait=pd.to_timedelta([1, 2, 3, None], unit="h"))
    frame = frame.assign(lists=[[1], [], None, [2]], empty=[{}] * 4, half=np.float16(0.1), odd=1j).set_index("code")
    table = read_table(frame.set_axis([0, "same", "same", *frame.columns[3:]], axis=1))
    assert read_table(table.source).frame.equals(table.frame)


def test_a_workbook_keeps_each_cells_type_below_a_title_and_when_ranked(new_project, tmp_path):
    rows = [
        [3003, dt.datetime(2026, 5, 12), 89.84, False, "12", dt.time(8, 30), dt.timedelta(hours=30), "no"],
        [3006, dt.datetime(2026, 1, 17, 9, 5), None, True, 12, None, None, None],
        [None, None, 35.0, None, "n/a", dt.time(9), None, "yes"],
    ]
    book = openpyxl.Workbook()
    for row in [
        ["Orders"],
        [],
        ["id", "when", "amount", "paid", "mixed", "at", "took", "kind"],
        rows[0],
        [],
        *rows[1:],
    ]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    project = new_project(read_table(file, header=3, footer=0), label_column="kind", find="yes")
    project.export(path := tmp_path / "out.xlsx", ranked=True, keep_types=True)
    out = [list(row) for row in openpyxl.load_workbook(path).active.iter_rows(min_row=2, max_col=8, values_only=True)]
    out[0][0] = out[0][0] or None
    rows[0][4] = 12  # A number that was stored as text joins its column's other numbers.
    assert repr(out) == repr([[None, None, 35, *rows[2][3:]], rows[1], rows[0]])
    dtypes = project.to_frame().dtypes.astype(str).tolist()
    assert dtypes[:5] == ["Int64", "datetime64[us]", "float64", "boolean", "str"]


def test_a_csvs_numbers_become_numbers_in_a_workbook_only_when_asked(new_project, tmp_path):
    def first_rows(text, *flags):
        project = new_project(read_table(text))
        main(["export", str(project.path), str(tmp_path / "out.xlsx"), *flags])
        return list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(2, 3, 1, 2, values_only=True))

    text = b"size,code\n1.5,007\n1.50,012\n3,012\n"
    assert first_rows(text) == [("1.5", "007"), ("1.50", "012")]
    assert first_rows(text, "--keep-types") == [(1.5, "007"), (1.5, "012")]
    assert first_rows(b"size;n\n1.251;4\n3,5;2\n2,25;9\n", "--keep-types") == [(1251, 4), (3.5, 2)]


def test_dataframes_go_in_and_come_out_with_their_index(worked, clouds):
    table, truth = clouds(60, seed=1)
    frame = table.frame.astype(float).set_axis(np.arange(60)[::-1] // 2)
    out = worked[0].predict(frame)
    assert out[["x", "y"]].equals(frame)
    assert out["prediction"].tolist() == worked[0].predict(table)["prediction"].tolist()
    assert out["confidence"].between(0.33, 1).all()
    assert list(worked[0].predict(out)) == list(out)
    lines = [
        compare(one, "kind", ["random"], budget=2, trials=2, jobs=1)
        for one in (frame.assign(kind=truth), read_table(frame.assign(kind=truth)))
    ]
    assert lines[0].equals(lines[1])
    with pytest.raises(InputError, match="DataFrame"):
        worked[0].predict([[1, 2]])
