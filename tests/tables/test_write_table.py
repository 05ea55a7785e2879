"""What is written can be read again, and never runs as a formula."""

import csv
import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from active_labeller.atomic_files import save
from active_labeller.labels.classes import merge_spellings
from active_labeller.labels.export_columns import ExportColumns, find_results, with_results
from active_labeller.tables.read import read_table
from active_labeller.tables.write import Format, guarded_cells, write_table
from alcore.errors import InputError

AWKWARD = [
    *"'=+-@\",;\t\r\n #1\x00\ufeff",
    "sep=",
    "NA",
    "Source: ",
    "_x000D_",
    "<r>",
    "</r>",
    "007",
]
TEXTS = st.text(st.characters(exclude_categories=["Cs", "Cn"]), max_size=6) | st.lists(
    st.sampled_from(AWKWARD), max_size=4
).map("".join)


@st.composite
def frames(draw: st.DrawFn) -> pd.DataFrame:
    names = draw(st.lists(TEXTS.filter(str.strip), min_size=1, max_size=4, unique=True))
    rows = draw(st.lists(st.tuples(*[TEXTS] * len(names)), min_size=1, max_size=5))
    return pd.DataFrame(rows, columns=names, dtype="str")


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(frame=frames())
@example(frame=pd.DataFrame({"1": ["2", "", "Source: us", ""], "3": ["4", "", "", ""]}))
@example(frame=pd.DataFrame({"SEP=": [""]}))
@example(frame=pd.DataFrame({"=a": ["=1", "'=1", "''=1", "'a", "'-5", "-5", "<r>&</r>", " "]}))
def test_any_table_written_and_read_again_is_the_same(format: Format, frame: pd.DataFrame) -> None:
    written = write_table(frame, format)
    pd.testing.assert_frame_equal(read_table(written).frame, frame)


def test_csv_guards_formulas_but_not_numbers() -> None:
    risky, safe = (
        ["=1+1", "+A1", "-2+3", "@x", "\t=1", " =1", "'=1"],
        ["-5", "+1,5", "-1e-3", "-", "a=b", "'a"],
    )
    frame = pd.DataFrame({"=name": risky + safe})

    def written(verbatim: bool) -> list[str]:
        text = write_table(frame, "csv", verbatim=verbatim).decode()
        assert text[0] == "\ufeff"
        return [cell for (cell,) in csv.reader(io.StringIO(text[1:]))]

    assert written(False) == ["'" + cell for cell in ["=name", *risky]] + safe
    assert written(True) == ["=name", *risky, *safe]
    assert guarded_cells(frame) == 8
    assert read_table(write_table(frame, "csv"), verbatim=True).frame.iloc[0, 0] == "'=1+1"


def test_xlsx_text_is_no_formula_link_or_number() -> None:
    texts = ["=1+1", "https://example.org", "007", "1.10", "12345678901234567", "nan"]
    frame = pd.DataFrame({"n": [*texts, "-5", "0.25"], "t": ["1"] * 8})
    sheet = openpyxl.load_workbook(io.BytesIO(write_table(frame, "xlsx", numeric={"n": "."}))).active
    assert [cell.value for cell in sheet["A"]] == ["n", *texts, "-5", "0.25"]
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"] + sheet["B"]} == {("s", None)}


def test_xlsx_refuses_what_it_would_change() -> None:
    for cell in ["x" * 32_768, "😀" * 16_384, "_x005F\r"]:
        with pytest.raises(InputError, match='Row 2 of column "a"'):
            write_table(pd.DataFrame({"a": ["", cell]}), "xlsx")
    with pytest.raises(InputError, match="1,048,575 rows"):
        write_table(pd.DataFrame({"a": ""}, index=range(2**20)), "xlsx")


def test_save_replaces_a_file_and_leaves_no_draft(tmp_path: Path) -> None:
    save(b"old", tmp_path / "out.csv")
    save(b"new", tmp_path / "out.csv")
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="could not be written"):
        save(b"new", tmp_path / "folder")
    assert (tmp_path / "out.csv").read_bytes() == b"new"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "out.csv"]


def test_results_keep_clear_of_the_users_columns_and_are_found_again() -> None:
    frame = pd.DataFrame({"label": ["mine", "mine"], "label_3": ["x", "y"]})
    results = ["a", ""], ["person", "model"], ["a", "b"], ["0.9", "0.6"]
    export = with_results(frame, *results)
    ours = ("label_2", "label_source", "prediction", "confidence")
    assert tuple(export) == (*frame, *ours)
    assert export["label"].tolist() == ["mine", "mine"]
    assert find_results(export) == find_results(export.iloc[:, ::-1].assign(new="1")) == ExportColumns(*ours)
    again = ("label_4", "label_source_2", "prediction_2", "confidence_2")
    assert find_results(with_results(export, *results)) == ExportColumns(*again)
    assert find_results(frame) is find_results(export.assign(label_source="web")) is None


def test_spellings_merge_only_across_case_and_spaces() -> None:
    merged = merge_spellings(pd.Series(["Not  Spam", "0", " ", "not spam ", "not spam", "x, y", "notspam"]))
    assert list(merged) == ["Not  Spam", "0", "not spam ", "not spam", "x, y", "notspam"]
    assert list(merged.values()) == ["not spam", "0", "not spam", "not spam", "x, y", "notspam"]
