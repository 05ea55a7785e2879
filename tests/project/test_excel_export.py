"""In a workbook a column is of one type, and looks as it did."""

import datetime as dt
import io

import openpyxl
import pandas as pd
import pytest

from active_labeller.cli import main
from active_labeller.project import OpenProject
from active_labeller.tables.write import write_table
from alcore import read_table


def column(content, letter="A"):
    return [(cell.value, cell.number_format) for cell in openpyxl.load_workbook(io.BytesIO(content)).active[letter][1:]]


def download(project, **how):
    return OpenProject.read(project.path).export_table(final=True, keep_types=True, **how).to_bytes("xlsx")


@pytest.mark.parametrize(
    ("cells", "decimal", "values", "shown"),
    [
        (["95.73", "45.10", "3", "-0.5"], ".", [95.73, 45.1, 3, -0.5], "0.00"),
        (["1.234,50", "3,5"], ",", [1234.5, 3.5], "#,##0.00"),
        (["$1,200.50", "-$3.00", "($4.25)"], ".", [1200.5, -3, -4.25], '"$"#,##0.00'),
        (["12.3%", "50%"], ".", [0.123, 0.5], "0.0%"),
        (["5 kg", "7.5 kg"], ".", [5, 7.5], '0.0" kg"'),
        (["123456789012", "0"], ".", [123456789012, 0], "0"),
        (["1e-05", "0.30000000000000004", ".05"], ".", [1e-5, 0.1 + 0.2, 0.05], "General"),
    ],
)
def test_amounts_are_all_numbers_of_one_format(cells, decimal, values, shown):
    content = write_table(pd.DataFrame({"n": [*cells, "NA"]}), "xlsx", numeric={"n": decimal})
    *numbers, gap = column(content)
    assert numbers == [(value, shown) for value in values] and gap[0] == "NA"


@pytest.mark.parametrize("odd", ["007", "+4412345", "12345678901234567", "0.12345678901234567891", "about 5", "5 €"])
def test_one_cell_that_is_no_such_number_keeps_the_column_text(odd):
    content = write_table(pd.DataFrame({"n": ["1.5", odd]}), "xlsx", numeric={"n": "."})
    assert [value for value, _ in column(content)] == ["1.5", odd]


def test_the_point_of_a_currency_is_no_decimal_mark():
    content = write_table(pd.DataFrame({"n": ["Rs.500", "Rs.25"]}), "xlsx", numeric={"n": "."})
    assert [value for value, _ in column(content)] == ["Rs.500", "Rs.25"]


def test_a_typed_column_is_of_one_type_too(new_project):
    days = [dt.date(2026, 1, 1), dt.date(1850, 1, 1)]
    times = pd.to_datetime(["2026-05-12 00:00", "2026-01-17 08:30"])
    content = download(new_project(pd.DataFrame({"id": [2**60, 7], "day": days, "when": times})))
    assert [value for value, _ in column(content) + column(content, "B")] == [str(2**60), "7", *map(str, days)]
    assert {shown for _, shown in column(content, "C")} == {"yyyy-mm-dd hh:mm:ss"}


def test_a_workbook_keeps_its_display_formats_and_its_amounts_add_up(new_project):
    formats = ["00000", "0.0%", '#,##0.00 "€"', "d mmmm yyyy", "mm-dd-yy"]
    book, day = openpyxl.Workbook(), dt.datetime(2026, 5, 12)
    book.active["C2"] = "Orders"
    for place, name in enumerate(["postcode", "share", "price", "due", "sent", "paid", "kind"], 3):
        book.active.cell(4, place, name)
    for row, paid, kind in [(5, 95.73, "no"), (7, "45.10", None), (8, 3.5, "yes")]:
        for place, value in enumerate([100 + row, row / 8, 1234.5, day, day, paid, kind]):
            book.active.cell(row, place + 3, value).number_format = [*formats, "General", "General"][place]
    book.active["E8"].number_format = '"$"0.00'
    book.save(file := io.BytesIO())
    table = read_table(file, header=4, footer=0)
    content = download(new_project(table, label_column="kind", find="yes", columns={"paid": "number"}), ranked=True)
    assert column(content) == [(108, "00000"), (107, "00000"), (105, "00000")]
    assert [column(content, letter)[1][1] for letter in "ABCDE"] == formats
    assert column(content, "C")[0] == (1234.5, '"$"0.00')
    assert [value for value, _ in column(content, "F")] == [3.5, 45.1, 95.73]


def test_after_a_check_the_export_names_the_column_with_the_corrections(new_project, clouds, tmp_path, capsys):
    table, truth = clouds(20)
    project = new_project(table.frame.assign(label=[*truth[:19], ""]), label_column="label", model="logistic")
    project.set_label(19, "c0")
    assert OpenProject.read(project.path).export_table().note == ""
    project.set_label(0, "c1")
    export = OpenProject.read(project.path).export_table(final=True)
    assert export.table.loc[0, ["label", "label_2", "final_label"]].tolist() == ["c0", "c1", "c1"]
    assert "the columns “label_2” and “final_label”. Your table's own “label” is unchanged" in export.note
    main(["export", str(project.path), str(tmp_path / "out.csv")])
    assert "in the column “label_2”." in capsys.readouterr().out
