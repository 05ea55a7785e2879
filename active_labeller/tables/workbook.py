"""A sheet of an xlsx, xlsb, xls or ods workbook becomes a table."""

import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa

from active_labeller.tables import sheets
from active_labeller.tables.context import ReadContext
from active_labeller.tables.decoding import NOT_A_TABLE
from active_labeller.tables.layout import lay_out
from active_labeller.tables.limits import MAX_BYTES, check_bytes, check_shape
from active_labeller.tables.records import MARGIN, Records, joined
from active_labeller.tables.typed import text_of
from alcore.errors import InputError

EXPORT_PROPERTY = "Active Labeller rows"
_MAX_CELLS = MAX_BYTES // 15  # as many as that much XML can fill


def read_workbook(data: bytes, context: ReadContext) -> pd.DataFrame:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        check_bytes(sum(member.file_size for member in archive.infolist()) if archive else 0)
        if archive and "xl/workbook.xml" in archive.namelist():
            records = _xlsx(data, archive, context)
        else:
            records = _records(typed_rows(data, _choose(dict(_apart(data)), context)))
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zip, zlib and XML each have their own, and a Rust panic is no Exception
        raise InputError("The workbook is damaged or cut short. Open it and save it again.") from error
    return lay_out(records, context)


def _choose(found: dict[str, tuple[bool, int, int]], context: ReadContext) -> str:
    """The chosen sheet, or the first visible one with a table. `found` has each sheet's (hidden, rows, cells)."""
    context.sheets = names = sorted(found, key=lambda name: found[name][0])
    if (name := context.sheet) is None:
        name = min(names, key=lambda name: (not found[name][2], found[name][0], found[name][1] < 2))
        largest = max(names, key=lambda name: (not found[name][0], found[name][2]))
        if len(names) > 1:
            context.notes.append(f'The workbook has {len(names)} sheets, and the sheet "{name}" was read.')
        if found[largest][2] > 1.1 * found[name][2]:
            doubt = f'The sheet "{name}" was read, but "{largest}" is larger. Choose the sheet that holds your table.'
            context.doubts[doubt] = "sheet"
    elif name not in found:
        raise InputError(f'The workbook has no sheet "{name}". Choose one of: {", ".join(names)}.')
    context.options["sheet"] = name
    return name


def _records(batches: Iterator[list[list[Any]]]) -> Records:
    parts, rows, size = [], 0, 0
    for batch in batches:
        check_shape((rows := rows + len(batch)) - MARGIN, len(batch[0]), _MAX_CELLS)
        parts.append([pa.array(map(text_of, column), pa.string()) for column in zip(*batch, strict=True)])
        check_bytes(size := size + sum(column.nbytes - 4 * len(column) for column in parts[-1]))
    if not rows:
        raise InputError("The sheet is empty. Choose a sheet or a file that holds a table.")
    cells = joined([list(map(pa.chunked_array, zip(*parts, strict=True)))])
    return Records(cells, np.arange(rows), np.full(rows, len(cells)), np.arange(rows) + 1, "row")


def typed_rows(data: bytes, sheet: str) -> Iterator[list[list[Any]]]:
    """The sheet's rows in batches, with each cell's own type."""
    return ([list(map(sheets.untagged, row)) for row in batch] for batch in _apart(data, sheet))


def _apart(data: bytes, sheet: str | None = None) -> Iterator[Any]:
    """What `sheets.read` gives, from a process of its own: calamine ends the process when memory runs out."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-P", sheets.__file__, json.dumps(sheet)], **pipes) as child:
        assert child.stdout and child.stdin
        with child.stdin:
            child.stdin.write(data)
        yield from map(json.loads, child.stdout)
    if child.returncode == sheets.UNREADABLE:
        raise InputError(f"{NOT_A_TABLE} If it is a workbook, it is damaged, too large or has a password.")
    if child.returncode:
        raise InputError("The workbook unpacks to more than the memory allowed for it. Split it, or save it as CSV.")


def _xlsx(data: bytes, archive: zipfile.ZipFile, context: ReadContext) -> Records:
    """An xlsx file's size can be checked from its XML, so it needs no separate process."""
    paths, found = sheet_paths(archive), {}
    for name, hidden in sheets.worksheets(sheets.open_book(data)).items():
        pieces = _pieces(archive, paths[name], b"row>") if len(paths) > 1 else []
        counts = [(piece.count(b"row>"), piece.count(b"c>")) for piece in pieces]
        found[name] = (hidden, sum(rows for rows, _ in counts), sum(cells for _, cells in counts))
    lost = _inspect(archive, paths[name := _choose(found, context)])
    records = _records(sheets.read(data, name))
    if lost:
        note = f"Errors such as #N/A and formulas with no saved value were read as blanks: {lost:,} in all."
        context.notes.append(note)
        if lost > max(1, len(records.lines) / 2):
            context.doubts[f"{note} To get their values, open the workbook, fix any errors and save it again."] = ""
    if "docProps/custom.xml" in archive.namelist():
        properties = ElementTree.fromstring(archive.read("docProps/custom.xml"))
        saved = {item.get("name"): "".join(item.itertext()) for item in properties}
        records.exported = saved.get(EXPORT_PROPERTY) == str(len(records.lines) - 1)
    return records


def sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where each worksheet is in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links if link.attrib["Type"].endswith("/worksheet")}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        for sheet in sheets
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


def _inspect(archive: zipfile.ZipFile, path: str) -> int:
    """Counts the cells that calamine gives as blanks. It lays out the whole rectangle and copies shared text,
    so what would fill memory is refused first."""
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
        columns = max([columns, *map(column_number, {letters for letters, _ in places})])
        check_shape(rows, columns, _MAX_CELLS)
        uses = re.findall(rb"""t=["']s["'][^>]*>\s*<[\w:]*v>(\d+)""", piece)
        size += int(shared.take(np.array(uses).astype(int), mode="clip").sum())
        check_bytes(size)
        lost += piece.count(b' t="e"') + len(re.findall(rb"</f>(?:</c>|<v ?/>|<v></v>)", piece))
    return lost


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
