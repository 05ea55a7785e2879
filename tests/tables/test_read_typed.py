"""Workbooks, Parquet, JSON Lines and DataFrames, and the limits on every format."""

import datetime
import gzip
import io
from collections.abc import Callable

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from active_labeller.tables import limits
from active_labeller.tables.read import read_table
from alcore.errors import InputError


def workbook(**sheets: dict[str, object]) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(file)
    return file.getvalue()


def parquet(**columns: object) -> bytes:
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, store_schema=False)
    return file.getvalue()


def test_the_first_sheet_with_cells_is_read_and_its_rows_keep_their_numbers() -> None:
    header = {"B2": "Report", "B4": "id", "C4": "day", "D4": "code", "E4": "ratio"}
    row = {"B5": 7, "C5": datetime.date(2024, 1, 31), "D5": "007", "E5": "#DIV/0!"}
    data = workbook(stock=header | row, other={"A1": "x", "A2": 0.5})
    table = read_table(data)
    assert table.frame.to_dict("records") == [{"id": "7", "day": "2024-01-31", "code": "007", "ratio": ""}]
    assert table.options == {"sheet": "stock", "header": 4, "footer": 0}
    assert table.sheets == ["Sheet", "stock", "other"]
    assert any("read as blanks: 1 " in note for note in table.notes)
    assert read_table(data, sheet="other").frame.to_dict("list") == {"x": ["0.5"]}
    with pytest.raises(InputError, match="Sheet, stock, other"):
        read_table(data, sheet="absent")


def test_parquet_values_become_text() -> None:
    data = parquet(
        id=[2**62 + 1, None],
        size=[0.1, float("nan")],
        at=[datetime.datetime(2024, 1, 31, 8, 30), datetime.datetime(2024, 2, 1)],
        tags=[["a"], None],
    )
    assert read_table(data).frame.to_numpy().tolist() == [
        ["4611686018427387905", "0.1", "2024-01-31 08:30:00", '["a"]'],
        ["", "", "2024-02-01", ""],
    ]


def test_json_lines_keep_numbers_as_written() -> None:
    table = read_table(b'{"a": 1.10, "b": null}\n\n{"c": {"d": [1]}, "a": true}\n')
    assert table.frame.to_dict("list") == {"a": ["1.10", "true"], "b": ["", ""], "c.d": ["", "[1]"]}
    assert "Blank lines were left out, at line 2." in table.notes


def test_a_dataframe_can_be_read_again_from_its_source() -> None:
    frame = pd.DataFrame({0: [1.5, None], "mixed": [1, "x"], "kind": pd.Categorical(["a", None])}, index=[5, 3])
    table = read_table(frame)
    assert table.frame.to_dict("list") == {"0": ["1.5", ""], "mixed": ["1", "x"], "kind": ["a", ""]}
    pd.testing.assert_frame_equal(read_table(table.source).frame, table.frame)


def one_long_text_in_many_cells() -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 17_000)
    return file.getvalue()


REFUSED: dict[str, Callable[[], bytes]] = {
    "Line 2 is not a JSON object": lambda: b'{"a": 1}\n{"a": \n',
    "name is repeated": lambda: b'{"a": 1, "a": 2}\n',
    "broken Unicode": lambda: b'{"a": "\\ud800"}\n',
    "workbook is damaged": lambda: workbook(a={"A1": 1})[:-99],
    "Parquet file is damaged": lambda: parquet(a=[1])[:-9],
    "Parquet file is damaged or": lambda: parquet(a=["word"]).replace(b"word", b"w\xffrd"),
    "2,500 columns": lambda: b"a," * 2501,
    "2,000,000 rows": lambda: parquet(a=pa.nulls(limits.MAX_ROWS + 1)),
    "cells. Split": lambda: workbook(a={"A1": 1, "ZZ1000000": 2}),
    "500 MB": lambda: gzip.compress(b"1" * 2**20) * 501,
    "500 MB.": lambda: parquet(a=pa.DictionaryArray.from_arrays([0] * 9000, ["x" * 2**20])),
    "500 MB. ": one_long_text_in_many_cells,
}


@pytest.mark.parametrize("message", REFUSED)
def test_broken_and_oversized_files_are_refused(message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_table(REFUSED[message]())
