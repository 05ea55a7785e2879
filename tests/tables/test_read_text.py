"""Text files, as people and spreadsheets save them."""

import gzip
import io
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

from active_labeller.tables.read import read_table
from alcore.errors import InputError

SAMPLES = Path(__file__).parents[2] / "sample_data"
PLAIN = "code,size,note\n00292,1.10,NA\n12345678901234567890,2,“café”\n7,,\n"
CELLS = [
    ["code", "size", "note"],
    ["00292", "1.10", "NA"],
    ["12345678901234567890", "2", "“café”"],
    ["7", "", ""],
]


def cells(data: str | bytes, **options: Any) -> list[list[str]]:
    """The header and rows, having checked that the resolved options read the same."""
    table = read_table(data.encode() if isinstance(data, str) else data, **options)
    pd.testing.assert_frame_equal(read_table(table.source, **table.options).frame, table.frame)
    assert (table.frame.dtypes == "str").all()
    return [list(table.frame), *table.frame.to_numpy().tolist()]


SAVED_AGAIN: dict[str, str | bytes] = {
    "plain": PLAIN,
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")},
    **{f"separator {mark!r}": PLAIN.replace(",", mark) for mark in (";", "\t", "|", ", ")},
    **{f"line end {end!r}": PLAIN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n")},
    "gzip": gzip.compress(PLAIN.encode()),
    "no last line end": PLAIN.strip(),
    "sep line": "sep=^\n" + PLAIN.replace(",", "^"),
    "title": "Stock report\n" + PLAIN,
    "padded title": "Stock report,,\n,,\n" + PLAIN,
    "title with a comma": "Stock, 2024\n" + PLAIN.replace(",", ";"),
    "details": "Exported,2024-01-01\nBy,Ann\n\n" + PLAIN,
    "long preamble": "Read this first\n" * 30 + "\n" + PLAIN,
    "comments": "# one, two, three\n# four\n" + PLAIN,
    "footer": PLAIN + ",,\nFigures are provisional,,\nand may change,,\n",
    "source": PLAIN + "Source: us,,\n",
    "code fence": f"```csv\n{PLAIN}```\n",
    "short row": PLAIN.replace("7,,", "7"),
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_every_way_of_saving_gives_the_same_cells(way: str) -> None:
    assert cells(SAVED_AGAIN[way]) == CELLS


@pytest.mark.parametrize("name", ["penguins", "sms_messages", "breast_cancer"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_samples_with_and_without_a_header(name: str, separator: str) -> None:
    frame = pd.read_csv(SAMPLES / f"{name}.csv", dtype="str", keep_default_na=False)
    rows = frame.to_numpy().tolist()
    assert cells(frame.to_csv(index=False, sep=separator)) == [list(frame), *rows]
    assert cells(frame.to_csv(index=False, sep=separator, header=False))[1:] == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("text\nHi, you\nWell, no\n", [["text"], ["Hi, you"], ["Well, no"]]),
        (
            "place\n1 A St, York, UK\n2 B St, Bath, UK\n",
            [["place"], ["1 A St, York, UK"], ["2 B St, Bath, UK"]],
        ),
        ("Hello, how are you?\nFine\nBye\n", [["column_1"], ["Hello, how are you?"], ["Fine"], ["Bye"]]),
        ('text\n"Hi" he said\nok\n', [["text"], ['"Hi" he said'], ["ok"]]),
        ("tags\na,b\nc\nd,e\n", [["tags"], ["a,b"], ["c"], ["d,e"]]),
        ("a,b\nx,y,,,\nz,w,,,\n", [["a", "b"], ["x", "y"], ["z", "w"]]),
        ("size\n1,5\n2,5\n", [["size"], ["1,5"], ["2,5"]]),
        ("1,5;2,5\n3,5;4\n", [["column_1", "column_2"], ["1,5", "2,5"], ["3,5", "4"]]),
        ("x   y\n 1  2.5\n30  4\n", [["x", "y"], ["1", "2.5"], ["30", "4"]]),
        ("# x,y\n1,2\n3,4\n", [["# x", "y"], ["1", "2"], ["3", "4"]]),
        ("# a, b, c\n1,2\n3,4\n", [["column_1", "column_2"], ["1", "2"], ["3", "4"]]),
        ("land,2000,2001\nPeru,5,6\n", [["land", "2000", "2001"], ["Peru", "5", "6"]]),
        ("a,,a,a_2\n1,2,3,4\n", [["a", "column_2", "a_3", "a_2"], ["1", "2", "3", "4"]]),
        (",text\n0,hi\n1,yo\n", [["column_1", "text"], ["0", "hi"], ["1", "yo"]]),
        ('a,b\n"x\r\ny","""z"""\n', [["a", "b"], ["x\r\ny", '"z"']]),
        ("a,b\n'=1,=2\n", [["a", "b"], ["'=1", "=2"]]),
    ],
)
def test_awkward_tables(text: str, expected: list[list[str]]) -> None:
    assert cells(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\nx,,\np,q,r\ns,t,u\nz,,\n",
        "1,,\n2,3,4\n5,6,7\n8,,\n",
        "text,label\nsee you at home,ok\nwin a prize now,spam\nNote: call me when you can,\n",
        "text,label\nsee you at home,ok\nwin a prize now,spam\nthe longest message here has no label\n",
        "text,label\nsee you at home,ok\n\ncall me when you can,\n",
        "tag,label\n#one,a\n#two,b\n#three,\n",
        "city,size\nYork,1\nBath,2\nNew York,\n",
        "word,label\ncat,pet\nowl,wild\nNote: ask Ann\n",
    ],
)
def test_a_sparse_row_is_neither_title_nor_footer(text: str) -> None:
    firsts = [line.split(",")[0] for line in text.splitlines() if line]
    assert [row[0] for row in cells(text) if row[0] != "column_1"] == firsts


def test_notes_name_every_line_left_out() -> None:
    table = read_table(b'Report\na,b,c\n1,"x\ny",2\n\n3,z,4\nTotal,,6\nSource: us\n')
    notes = table.notes
    assert 'Line 7, "Total 6", was kept as a row, but looks like a total' in table.warnings[0]
    for part in [
        "utf-8",
        "commas",
        "names are in line 2",
        "starting at line 3",
        "left out, at line 5.",
    ]:
        assert any(part in note for note in notes), part
    assert 'Line 1, above the table, was left out: "Report".' in notes
    assert 'Line 8, below the table, was left out: "Source: us".' in notes


def test_a_row_of_units_is_kept_and_pointed_out() -> None:
    assert 'Line 2, "mm g", was kept as a row, but may hold units' in read_table(b"a,b\nmm,g\n1,2\n").warnings[0]


def test_guesses_can_be_overridden() -> None:
    text = "a,b\nmm,g\n1,2\nSource: us,\n"
    assert cells(text, first_row=3) == [["a", "b"], ["1", "2"]]
    assert cells(text, header=2, footer=0) == [["mm", "g"], ["1", "2"], ["Source: us", ""]]
    assert cells(text, header=None, footer=3) == [["column_1", "column_2"], ["a", "b"]]
    assert cells("a,b\nc,d\n", separator="") == [["a,b"], ["c,d"]]
    assert cells('a,b\n"x,y\n', quotes=False) == [["a", "b"], ['"x', "y"]]
    assert cells("имя\nИван\n".encode("cp1251"), encoding="cp1251") == [["имя"], ["Иван"]]


def test_line_numbers_hold_across_blocks_with_and_without_quotes() -> None:
    wide = "x" * 999
    text = "a,b\r\n" + f"1,{wide}\r\n" * 1500 + f'2,"{wide}\r\n{wide}"\r\n' * 1000
    assert read_table(text.encode()).frame["b"].tolist() == [wide] * 1500 + [f"{wide}\r\n{wide}"] * 1000
    with pytest.raises(InputError, match="Line 3502 has 3 cells"):
        read_table(f"{text}1,2,3".encode())


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "nothing in this file|no rows"),
        (b"a,b\n1,2,3,4,5\n", {}, "Line 2 has 5 cells"),
        (b"a,b\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "not a table"),
        (b'a,b\n1,2\n3,"x\n4,y\n', {}, "line 3 is not closed"),
        (b'a,b\n1,"x\n2,"y"\n', {}, "line 2 is not closed"),
        (b"text,label\nhi, you,ok\nwell, no,ok\n", {}, "Line 2 has 3 cells"),
        ("a\né é é\n".encode() + b"\xe9\n", {}, "Line 3 is not valid utf-8"),
        ("имя\nИван\n".encode("cp1251"), {"encoding": "utf-8"}, "Line 1 is not valid utf-8"),
        (gzip.compress(PLAIN.encode())[:-9], {}, "gzip file is damaged"),
        (b'```json\n[{"a": 1}]\n```', {}, "other text above"),
        (b"a\n1\n", {"encoding": "hex"}, "not a text encoding"),
        (b"a\n1\n", {"separator": "ab"}, "one character"),
        (b"a\n1\n", {"header": 0}, "header must be"),
        (b"a\n1\n", {"header": 9}, "line 9"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data: bytes, options: dict[str, Any], message: str) -> None:
    with pytest.raises(InputError, match=message):
        read_table(data, **options)


def test_paths_and_open_files(tmp_path: Path) -> None:
    path = tmp_path / "rows.csv"
    with pytest.raises(InputError, match=r"rows\.csv could not be read"):
        read_table(path)
    path.write_bytes(PLAIN.encode())
    assert read_table(str(path)).name == "rows.csv"
    upload = io.BytesIO(PLAIN.encode())
    assert read_table(upload).source == read_table(upload).source == PLAIN.encode()
