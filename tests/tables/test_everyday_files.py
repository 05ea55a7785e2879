"""Files as survey tools, banks and reference managers save them."""

import json
from pathlib import Path

import pandas as pd
import pytest

from alcore import InputError, read_table

FOLDER = Path(__file__).parents[1] / "fixtures" / "everyday_files"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
REFUSED = {"bibtex.bib": "BibTeX", "html_as_xls_a.xls": "web page", "extra_cell_a.csv": "Line 4 has 8 cells"}
REFERENCES = ("ris_a.ris", "wos_plain.txt", "pubmed.nbib")
WARNED = {
    "cover_sheet_a.xlsx": '"Data" is larger',
    "stray_quote_a.csv": "line 6 goes on after its closing quote",
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name):
    assert EXPECTED[name]["need"] == "right or flagged"
    with pytest.raises(InputError, match=REFUSED[name]):
        read_table(FOLDER / name)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REFUSED])
def test_a_file_is_read_as_expected(name):
    expected, table = EXPECTED[name], read_table(FOLDER / name)
    assert [WARNED.get(name, "no warning") in warning for warning in table.warnings] == [True] * (name in WARNED)
    if name == "cover_sheet_a.xlsx":
        table = read_table(FOLDER / name, sheet="Data")
    assert len(table.frame) == expected["rows"]
    assert list(table.frame)[: 4 if name in REFERENCES else None] == expected["columns"]
    for cell in expected["cells"]:
        assert table.frame[cell["column"]][cell["row"]].strip() == cell["value"]
    pd.testing.assert_frame_equal(read_table(table.source, **table.options).frame, table.frame)
    assert {column: table.kinds[column] for column in expected["kinds"]} == expected["kinds"]
