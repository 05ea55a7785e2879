"""How the cells of an xlsx sheet are shown, such as 100 as the postcode 00100. Calamine gives only their values."""

import io
import zipfile
from xml.etree import ElementTree

from active_labeller.tables import sheets
from active_labeller.tables.workbook import column_number, sheet_paths

# A format's code, or the number of one that Excel has built in and shows in the reader's own language.
DisplayFormat = str | int | None


def display_formats(data: bytes, sheet: str, rows: list[int], width: int) -> list[list[DisplayFormat]] | None:
    """By column, for these rows of `typed_rows`. None if it has no formats, or is another kind of workbook."""
    if not data.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {"xl/workbook.xml", "xl/styles.xml"} <= set(archive.namelist()) or not any(styles := _styles(archive)):
        return None
    # Calamine counts rows from the top of the sheet, but columns from the first that is used.
    left = sheets.open_sheet(sheets.open_book(data), sheet).start[1]
    places, by_style = {row + 1: place for place, row in enumerate(rows)}, dict(enumerate(styles))
    formats: list[list[DisplayFormat]] = [[None] * len(rows) for _ in range(width)]
    row = 0
    with archive.open(sheet_paths(archive)[sheet]) as file:
        for _, element in ElementTree.iterparse(file):
            if not element.tag.endswith("}row"):
                continue
            # A row or a cell that does not say where it is follows the one before.
            row, column = int(element.get("r", row + 1)), 0
            for cell in element.iterfind("{*}c") if row in places else ():
                column = column_number(cell.get("r", "").rstrip("0123456789").encode()) or column + 1
                if 0 < column - left <= width:
                    formats[column - left - 1][places[row]] = by_style.get(int(cell.get("s", 0)))
            element.clear()
    return formats


def _styles(archive: zipfile.ZipFile) -> list[DisplayFormat]:
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {int(one.get("numFmtId", 0)): one.get("formatCode") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
    numbers = [int(one.get("numFmtId", 0)) for one in styles.iterfind("{*}cellXfs/{*}xf")]
    return [codes.get(number, number if 0 < number < 164 else None) for number in numbers]
