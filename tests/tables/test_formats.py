"""Encodings, archives, JSON, references, surveys, and workbooks other than xlsx."""

import csv
import io
import json
import random
import struct
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from active_labeller.tables import delimited, limits, objects, quoting
from active_labeller.tables.write import write_table
from alcore import InputError, read_table

EVERYDAY = Path(__file__).parents[1] / "fixtures" / "everyday_files"


def rows(data, **options):
    return read_table(data.encode() if isinstance(data, str) else data, **options).frame.to_numpy().tolist()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("cp1252", "12 £|£40 fee"),
        ("cp1252", "José|Müller|Zoë|François|Peña"),
        ("cp1250", "Przesyłka dotarła późno|Dziękuję za pomoc|Opłata za usługę"),
        ("cp1251", "Иван|Мария"),
        ("cp1253", "Το δέμα άργησε πολύ|Καλή τιμή"),
        ("cp1255", "החבילה הגיעה באיחור|תודה על העזרה"),
        ("cp932", "荷物が遅れて届きました|値段が高い"),
        ("big5", "快遞送得太慢|謝謝你的幫助|價格合理"),
        ("cp949", "배송이 너무 늦었어요|가격이 비싸요"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 20_000])
def test_legacy_encodings_in_tiny_files_and_far_down_in_large_ones(encoding, cells, plain_rows):
    text = "n,text\n" + "1,nothing special\n" * plain_rows + "".join(f"2,{cell}\n" for cell in cells.split("|"))
    assert read_table(text.encode(encoding)).frame["text"][plain_rows:].tolist() == cells.split("|")


@pytest.mark.parametrize("separator", [",", "§", "\t"])
def test_ragged_and_quoted_rows_are_split_as_the_csv_module_does(separator, monkeypatch):
    monkeypatch.setattr(quoting, "_BLOCK", 7)
    rng, pieces = random.Random(0), ["a", "é", '"', "\r\n", "\n", "\r", " ", "\0", "\ufeff", separator]
    for block in range(200, 240):
        monkeypatch.setattr(delimited, "_BLOCK", block)
        table = [[f"x{n}", *("".join(rng.choices(pieces, k=3)) for _ in range(rng.randrange(3)))] for n in range(40)]
        csv.writer(file := io.StringIO(), delimiter=separator).writerows([["a", "b", "c"], *table])
        assert rows(file.getvalue(), encoding="utf-8", separator=separator, header=1, footer=0) == [
            [*r, "", ""][:3] for r in table
        ]


def test_a_phrase_that_repeats_does_not_hide_its_encoding():
    assert rows(("n,text\n" + "1,配達が遅れました\n" * 30).encode("cp932"))[0][1] == "配達が遅れました"


def test_a_letter_cut_in_half_does_not_garble_the_rest():
    with pytest.raises(InputError, match="Line 22 is not valid utf-8"):
        read_table(("n,text\n" + "1,the 快递太慢了\n" * 20 + "2,快递").encode()[:-1] + b"\n3,x\n")


def test_a_zip_of_one_table():
    with pytest.raises(InputError, match="2 files"):
        read_table(zipped({"licences.csv": "a\n1", "notes.txt": "about\nthis"}))
    workbook = write_table(pd.DataFrame({"a": ["1"]}), "xlsx")
    assert rows(zipped({"d/t.xlsx": workbook, "__MACOSX/._t": "x", "README.txt": "x", "d/": ""})) == [["1"]]
    with pytest.raises(InputError, match=r"2 files \(a.csv, b.csv\)"):
        read_table(zipped({"a.csv": "a\n1", "b.csv": "a\n1"}))
    with pytest.raises(InputError, match="not a table"):
        read_table(zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}))


def test_a_json_array_is_read_a_window_at_a_time(monkeypatch):
    text = " [" + " ,\n".join(f'{{"a": {n}.10, "b": [{n}]}}' for n in range(50)) + "\n]\n"
    for window in range(30, 60):
        monkeypatch.setattr(objects, "MAX_ROW", window)
        assert rows(text) == [[f"{n}.10", f"[{n}]"] for n in range(50)]
    for broken, cause in [(text[:-3], "Item 51"), (text * 2, "follows"), (f'[{{"a": "{"x" * 99}"}}]', "limit of 59")]:
        with pytest.raises(InputError, match=cause):
            rows(broken)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_wrapped_list(indent, end):
    text = json.dumps({"count": 2, "data": {"items": [{"a": 1.5}, {"a": [2]}]}, "users": [{"b": 1}]}, indent=indent)
    table = read_table(text.replace("\n", end).encode())
    assert table.frame.to_dict("list") == {"a": ["1.5", "[2]"]}
    assert 'only "data.items" was read' in table.warnings[0]


def test_references_lose_no_paper_and_no_line():
    text = "Provider: x\r\n\r\nTY  - JOUR\r\nT1  - One\r\nN2  - Two\r\nlines\r\nA1  - A\r\nA1  - B\r\nY1  - 2007///\r\n"
    table = read_table((text + "TY  - BOOK\nTI  - Cut\nAB  - a\nAB  - b\nZZ  - odd\nPY  - 2001/05/01").encode())
    assert table.frame[["title", "abstract", "year", "authors", "ZZ"]].to_numpy().tolist() == [
        ["One", "Two lines", "2007", "A; B", ""],
        ["Cut", "a; b", "2001", "", "odd"],
    ]
    assert read_table(EVERYDAY / "wos_plain.txt").frame["authors"][0] == "Cedar, C; Alder, A"
    assert rows(text, separator="", header=None)[1] == ["TY  - JOUR"]


@pytest.mark.parametrize("name", ["qualtrics_a.csv", "surveymonkey_b.csv"])
def test_a_survey_saved_another_way(name):
    plain, cells = read_table(EVERYDAY / name), read_table(EVERYDAY / name, header=None).frame
    text = cells.to_csv(index=False, header=False, quoting=csv.QUOTE_ALL, lineterminator="\r\n")
    cells.to_excel(workbook := io.BytesIO(), index=False, header=False)
    for data in (text.encode("utf-8-sig"), text.encode("utf-16"), workbook.getvalue()):
        pd.testing.assert_frame_equal(read_table(data).frame, plain.frame)
    assert len(read_table(EVERYDAY / name, first_row=2).frame) == len(cells) - 1


def ods(rows):
    with zipfile.ZipFile(EVERYDAY / "calc_a.ods") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return zipped(files | {"content.xml": files["content.xml"].replace(b"</table:table>", rows + b"</table:table>")})


def xlsb(cells):
    """A workbook with these numbers at these rows and columns."""

    def record(kind, body=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    book = record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("Data")) + record(144) + record(157) + record(132)
    sheet = record(129) + record(148, bytes(16)) + record(145)
    for (row, column), value in cells.items():
        sheet += record(0, struct.pack("<I", row) + bytes(13)) + record(5, struct.pack("<2Id", column, 0, value))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": link.format(f"{kind}/officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": link.format(f"{kind}/worksheet", "worksheets/sheet1.bin"),
            "xl/workbook.bin": book,
            "xl/worksheets/sheet1.bin": sheet + record(146),
        }
    )


def test_xlsb():
    table = read_table(xlsb({(0, 0): 1.5, (0, 1): 2, (1, 0): 3, (1, 1): 4}))
    assert (table.frame.to_numpy().tolist(), table.options["sheet"]) == ([["1.5", "2"], ["3", "4"]], "Data")


REPEATED = (
    b'<table:table-row table:number-rows-repeated="%d"><table:table-cell table:number-columns-repeated="%d" '
    b'office:value-type="string"><text:p>%s</text:p></table:table-cell></table:table-row>'
)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems do not hold a process to a memory cap.")
@pytest.mark.parametrize(
    "make",
    [lambda: xlsb({(0, 0): 1, (1_000_000, 16_000): 2}), lambda: ods(REPEATED % (100_000, 3, b"x" * 2**16))],
    ids=["xlsb", "ods"],
)
def test_a_tiny_workbook_that_would_fill_memory_is_refused(make):
    with pytest.raises(InputError, match="more than the memory allowed"):
        read_table(make())


@pytest.mark.parametrize("name", ["zipped_a.zip", "calc_a.ods", "old_excel_a.xls", "json_array_a.json", "ris_a.ris"])
def test_the_limits_hold_for_every_format(name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_ROWS", 10)
        with pytest.raises(InputError, match="limit of 10 rows"):
            read_table(EVERYDAY / name)
    if not name.endswith(".ris"):
        with pytest.raises(InputError, match=r"damaged|Item \d+ is not"):
            read_table((EVERYDAY / name).read_bytes()[:400])


def test_a_zip_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_table(zipped({"a.csv": "1\n" * 2**20}))


def test_rows_that_resemble_another_format_stay_rows():
    assert rows('{"text": "hi", "spans": [{"a": 1}]}\n') == [["hi", '[{"a": 1}]']]
    assert rows('["x"] is my tag\nand this is not\n')[0] == ['["x"] is my tag']
    assert len(rows("id,sent,got\n,Response,Response\n2,Request,Response\n3,Request,Request\n")) == 3
    with pytest.raises(InputError, match="list of objects"):
        rows('["a", "b"]')
