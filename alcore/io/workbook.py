"""A sheet of an xlsx workbook becomes records."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from alcore.errors import InputError
from alcore.io.decoding import NOT_A_TABLE
from alcore.io.limits import MAX_BYTES, check_bytes, check_shape
from alcore.io.records import ROWS, Batch, Records, collect
from alcore.io.typed import text_of

EXPORT_PROPERTY = "Active Labeller rows"
_MAX_CELLS = MAX_BYTES // 15  # as many as that much XML can fill
_BATCH = 5000


def read_workbook(data: bytes, sheet: str | None, notes: list[str]) -> tuple[Records, str, list[str]]:
    """The records of that sheet or else of the first with anything in it, its name, and all the names."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(f"{NOT_A_TABLE} If it is a zip archive, unpack it first.")
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return _read(data, archive, sheet, notes)
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zip, zlib and XML each have their own, and a Rust panic is no Exception
        raise InputError("The workbook is damaged or cut short. Open it and save it again.") from error


def _read(data: bytes, archive: zipfile.ZipFile, sheet: str | None, notes: list[str]) -> tuple[Records, str, list[str]]:
    from python_calamine import CalamineWorkbook

    paths = _sheet_paths(archive)
    if sheet is not None and sheet not in paths:
        raise InputError(f'The workbook has no sheet "{sheet}". Choose one of: {", ".join(paths)}.')
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in paths if sheet is None else [sheet]:
        _inspect(archive, paths[name], notes)
        if (cells := book.get_sheet_by_name(name)).start:
            break
    else:
        raise InputError("The sheet is empty. Choose a sheet or a file that holds a table.")
    if sheet is None and len(paths) > 1:
        notes.append(f'Of the {len(paths)} sheets, "{name}" was read.')
    records = collect(_batches(cells), "row")
    if "docProps/custom.xml" in archive.namelist():
        properties = ElementTree.fromstring(archive.read("docProps/custom.xml"))
        found = {item.get("name"): "".join(item.itertext()) for item in properties}
        records.exported = found.get(EXPORT_PROPERTY) == str(len(records.lines) - 1)
    return records, name, list(paths)


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where each worksheet is in the archive, with the hidden ones last."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/worksheet")}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        for sheet in sorted(sheets, key=lambda sheet: sheet.get("state", "visible") != "visible")
        for key, link in sheet.attrib.items()
        if key.endswith("}id") and link in targets
    }


def _pieces(archive: zipfile.ZipFile, path: str, closing: bytes) -> Iterator[bytes]:
    """The XML a few megabytes at a time, cut after a closing tag."""
    with archive.open(path) as file:
        rest = b""
        while block := file.read(2**22):
            whole, tag, rest = (rest + block).rpartition(closing)
            yield whole + tag
            if len(rest) > 2**26:
                raise ValueError("No row or text is this long.")


def _inspect(archive: zipfile.ZipFile, path: str, notes: list[str]) -> None:
    """Refuses what would fill memory: calamine lays out the whole rectangle, and copies shared text."""
    lengths = [0]
    if "xl/sharedStrings.xml" in archive.namelist():
        pieces = _pieces(archive, "xl/sharedStrings.xml", b"si>")
        lengths = [len(text) for piece in pieces for text in re.split(rb"<(?:\w+:)?si\b", piece)[1:]] or lengths
    shared = np.array(lengths)
    rows = columns = size = lost = 0
    for piece in _pieces(archive, path, b"row>"):
        # Cells that close at once hold only formatting.
        places = re.findall(rb"""\sr=["']([A-Z]+)(\d+)[^>]*(?<!/)>""", piece)
        rows = max([rows, *(int(number) for number in {number for _, number in places})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in places})])
        check_shape(rows, columns, _MAX_CELLS)
        uses = re.findall(rb"""t=["']s["'][^>]*>\s*<[\w:]*v>(\d+)""", piece)
        size += int(shared.take(np.array(uses).astype(int), mode="clip").sum())
        check_bytes(size)
        lost += piece.count(b' t="e"') + len(re.findall(rb"</f>(?:</c>|<v ?/>|<v></v>)", piece))
    if lost:
        notes.append(f"Errors such as #N/A and formulas with no saved value were read as blanks: {lost:,} in all.")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _batches(sheet: Any) -> Iterator[Batch]:
    rows, done = sheet.iter_rows(), 0
    while batch := [list(map(text_of, row)) for row in islice(rows, _BATCH)]:
        yield pa.array(batch, ROWS), range(done + 1, done + len(batch) + 1), 0
        done += len(batch)
