"""Whatever happens to a colleague's sheet, or to the project while it is away, no answer is misread or lost."""

import io
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from alcore import InputError, Project, read_table

RELEASED = Path(__file__).parent.parent / "fixtures" / "released"
TRUTH = ["billing", "delivery", "staff"] * 4


@pytest.fixture
def project(new_project):
    frame = pd.DataFrame(
        {
            "message": [f"ticket {letter} is still open" for letter in "lkjihgfedcba"],
            "amount": [f"{row * 5 % 12}.50" for row in range(12)],
            "channel": ["web", "phone"] * 6,
            "label": TRUTH,
        }
    )
    kinds = {"message": "text", "amount": "number", "channel": "category"}
    return new_project(frame, label_column="label", columns=kinds, model="logistic")


def answered(project, path):
    """By a colleague who agrees on every row."""
    project.export_sample(path)
    return agreeing(project, read_table(path).frame)


def agreeing(project, sheet):
    return sheet.assign(label=[project.labels[int(code.split("-")[1]) - 1] for code in sheet["reference"]])


def in_workbook(path, sheet):
    book = openpyxl.load_workbook(path)
    for row, name in enumerate(sheet["label"], 2):
        book["Rows"].cell(row, sheet.shape[1], name)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def agreed(project):
    return project.agreement().rows, project.agreement().percent.value


def swap(project, one, other):
    for old, new in [(one, "spare"), (other, one), ("spare", other)]:
        project.rename_class(old, new)


@pytest.mark.parametrize("moved", [["message", "amount", "channel", "label"], ["reference"], ["message", "label"]])
def test_columns_that_were_sorted_alone_are_noticed(moved, project, tmp_path):
    sheet = answered(project, tmp_path / "sample.csv")
    sheet[moved] = sheet.sort_values("message")[moved].to_numpy()
    for lines in (sheet, sheet.head(1)):
        with pytest.raises(InputError, match="only some of the columns were sorted"):
            project.import_opinion(lines, "Kim")
    sheet = sheet.rename(columns={"reference": "shuffled"})
    if len(moved) == 2:
        with pytest.raises(InputError, match="fit none of the sample's rows"):
            project.import_opinion(sheet, "Kim")
        with pytest.raises(InputError, match="fit several of the sample's rows"):
            project.import_opinion(sheet.drop(columns=["message", "amount"]), "Kim")
        sheet = sheet.drop(columns=["amount", "channel"])
    project.import_opinion(sheet, "Kim")
    assert agreed(project) == (12, 1)


def test_retyped_and_edited_cells_are_no_sorting(project, tmp_path):
    sheet = answered(project, tmp_path / "sample.csv")
    sheet["amount"] = sheet["amount"].str.replace(".50", ",5")
    sheet.loc[:2, "message"] += " (odd)"
    sheet.loc[3, "channel"] = "web" if sheet["channel"][3] == "phone" else "phone"
    project.import_opinion(sheet, "Kim")
    assert agreed(project) == (12, 1)


@pytest.mark.parametrize("change", ["swapped", "reused", "merged and reused", "undone"])
def test_a_name_means_what_it_did_when_the_sheet_was_made(change, project, tmp_path):
    if change == "undone":
        swap(project, "billing", "staff")
    sheet = answered(project, tmp_path / "sample.csv")
    if change == "swapped":
        swap(project, "billing", "staff")
    elif change == "undone":
        assert project.undo() and project.undo() and project.undo()
    else:
        project.rename_class("billing", "money" if change == "reused" else "staff")
        project.add_class("billing")
    later = answered(project, tmp_path / "later.csv")
    project.import_opinion(sheet, "Kim")
    project.import_opinion(later, "Lee")
    assert agreed(project) == (12, 1)


@pytest.mark.parametrize("values", [("web", "web"), ("web", "phone")])
def test_two_corrected_categories_are_no_sorting(values, project, tmp_path):
    sheet = answered(project, tmp_path / "sample.csv")
    for value in values:
        line = sheet.index[(sheet["channel"] == value) & ~sheet["message"].str.endswith(" ")][0]
        sheet.loc[line, ["channel", "message"]] = "phone" if value == "web" else "web", sheet["message"][line] + " "
    project.import_opinion(sheet, "Kim")
    assert agreed(project) == (12, 1)


def test_a_column_of_categories_that_was_sorted_alone_is_noticed(project, tmp_path):
    sheet = answered(project, tmp_path / "sample.csv")
    with pytest.raises(InputError, match="only some of the columns were sorted"):
        project.import_opinion(sheet.assign(channel=sorted(sheet["channel"])), "Kim")


def test_a_sample_project_is_read_by_the_classes_that_it_was_sent_with(project, tmp_path):
    project.export_sample(path := tmp_path / "sample.alcore")
    theirs = Project.open(path)
    theirs.set_labels(agreeing(project, theirs.to_frame())["label"].to_dict())
    swap(theirs, "billing", "staff")
    theirs.rename_class("delivery", "post")
    project.import_opinion(path, "Kim")
    assert agreed(project) == (12, 1)
    theirs.add_class("delivery")
    with pytest.raises(InputError, match="added to that sample is called “delivery”"):
        project.import_opinion(path, "Lee")


def test_a_colleagues_sign_is_not_dropped_from_a_name(new_project, tmp_path):
    project = new_project(pd.DataFrame({"x": [1, 2], "y": ["C", "C;Java"]}), label_column="y", several=True)
    project.export_sample(path := tmp_path / "sample.csv")
    with pytest.raises(InputError, match=r"“C\+\+” is not one of the classes"):
        project.import_opinion(read_table(path).frame.assign(label="C++; Java"), "Kim")


def test_several_classes_are_swapped_back_too(new_project, tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3], "codes": ["a, b; c", "d", "a, b"]})
    project = new_project(frame, classes=["a, b", "c", "d"], label_column="codes", several=True)
    project.export_sample(tmp_path / "sample.csv")
    sheet = read_table(tmp_path / "sample.csv").frame.sort_values("x")
    project.rename_class("a, b", "ab")
    swap(project, "c", "d")
    project.import_opinion(sheet.assign(label=["a, b, c", "d", "a, b"]), "Kim")
    assert agreed(project) == (3, 1)


def test_a_class_that_was_undone_is_not_the_one_that_took_its_place(project, tmp_path):
    project.add_class("spam")
    sheet = answered(project, tmp_path / "sample.csv")
    project.undo()
    project.add_class("praise")
    with pytest.raises(InputError, match="“spam” is not one of the classes"):
        project.import_opinion(sheet.assign(label="spam"), "Kim")


def test_a_sheet_from_a_copy_with_other_names_is_asked_about(project, tmp_path):
    copy = Project.open(shutil.copy(project.path, tmp_path / "copy.alcore"))
    swap(copy, "billing", "staff")
    sheet = answered(copy, tmp_path / "sample.csv")
    with pytest.raises(InputError, match="a copy of this project"):
        project.import_opinion(sheet, "Kim")
    assert project.import_opinion(agreeing(project, sheet).rename(columns={"label": "label now"}), "Kim") == 12


def test_released_sheets_come_back_and_a_name_that_has_had_two_meanings_is_asked_about(tmp_path):
    project = Project.open(shutil.copy(RELEASED / "052946b" / "sort.alcore", tmp_path))
    sheet = agreeing(project, read_table(RELEASED / "sheets" / "052946b.csv").frame)
    book = saved(in_workbook(RELEASED / "sheets" / "052946b.xlsx", sheet))
    project.import_opinion(sheet, "Kim")
    swap(project, "billing", "staff")
    project.import_opinion(book, "Lee")  # Its sheet of classes tells what they were called.
    with pytest.raises(InputError, match="could mean the class that is now called “staff” or “billing”"):
        project.import_opinion(sheet, "Max")
    project.import_opinion(agreeing(project, sheet).rename(columns={"label": "label now"}), "Max")
    assert agreed(project) == (10, 1) and len(project.agreement().people) == 4


def test_corrections_in_a_second_file_are_named_and_can_be_taken(project, tmp_path):
    sheet = answered(project, tmp_path / "sample.csv")
    row = int(sheet["reference"][0].split("-")[1])
    project.import_opinion(sheet.head(6).assign(label=[TRUTH[row % 3], *sheet["label"][1:6]]), "Kim")
    with pytest.warns(UserWarning, match=f"changes 1 answer that Kim gave before, in row {row},"):
        assert project.import_opinion(sheet, "Kim") == 6
    assert agreed(project) == (12, pytest.approx(11 / 12)) and project.ask().opinions
    assert project.import_opinion(sheet, "Kim", replace=True) == 1
    assert agreed(Project.open(project.path)) == (12, 1) and project.ask() is None
    with pytest.raises(InputError, match="already given all of these"):
        project.import_opinion(sheet, "Kim", replace=True)


def test_corrections_on_a_second_sheet_or_in_a_second_column_are_not_passed_over(project, tmp_path):
    sheet = answered(project, path := tmp_path / "sample.xlsx")
    book = in_workbook(path, sheet)
    book.copy_worksheet(book["Rows"])["E2"] = next(name for name in TRUTH if name != sheet["label"][0])
    with pytest.raises(InputError, match="perhaps on two sheets"):
        project.import_opinion(saved(book), "Kim")
    twice = pd.concat([sheet, sheet[["label"]].assign(label="staff")], axis=1)
    with pytest.raises(InputError, match="more than one answer"):
        project.import_opinion(twice.to_csv(index=False).encode(), "Kim")


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sample_replaces_only_one_that_nobody_has_worked_on(ending, project, tmp_path):
    project.export_sample(path := tmp_path / f"sample.{ending}", 3)
    sheet = answered(project, path)
    assert len(sheet) == 12
    if ending == "csv":
        files = [one.to_csv(index=False).encode() for one in (sheet, sheet.assign(label="", note="ask me"))]
    else:
        files = [saved(in_workbook(path, sheet.head(1))), b"\xd0\xcf\x11\xe0 locked"]
    for content in files:
        path.write_bytes(content)
        with pytest.raises(InputError, match="Choose another name"):
            project.export_sample(path)
        assert path.read_bytes() == content


def test_control_characters_leave_the_workbook_readable(project, tmp_path):
    project.describe_class("billing", "charges\x01 and\x00 refunds\uffff")
    project.rename_class("billing", "bil\x02ling")
    sheet = answered(project, path := tmp_path / "sample.xlsx")
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            ElementTree.fromstring(archive.read(name))
    assert read_table(path, sheet="Classes", header=1).frame["class"][0] == "bil\x02ling"
    assert project.import_opinion(sheet, "Kim") == 12
