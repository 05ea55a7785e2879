"""The file formats. A new one is one more entry in `FORMATS`."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, NoReturn

import pandas as pd
from rispy import RisParser, WokParser

from active_labeller.tables.context import ReadContext
from active_labeller.tables.decoding import NOT_A_TABLE, to_utf8, unpack
from active_labeller.tables.delimited import read_delimited
from active_labeller.tables.objects import read_json
from active_labeller.tables.parquet import read_parquet
from active_labeller.tables.references import PubMed, read_references
from active_labeller.tables.workbook import read_workbook
from alcore.errors import InputError


class FileFormat(NamedTuple):
    start: bytes  # a pattern that the file begins with
    read: Callable[[bytes, ReadContext], pd.DataFrame]
    suffixes: str = ""  # only for finding tables in a folder
    text: bool = True  # if so, `start` and `read` see it in UTF-8


def _refuse(message: str, data: bytes, context: ReadContext) -> NoReturn:
    raise InputError(message)


_PREAMBLE = rb'(?:(?:[^"\r\n]|"[^"\r\n]*+")*+[\r\n]++){0,12}?'  # a quote left open starts a CSV cell
_MARKUP = "This is a web page or XML, whatever its name says. Open it in a spreadsheet, and save it as xlsx or CSV."
_JSON = 'JSON must be a list of objects, like [{"text": "hello"}]. Remove any comment or other text above the list.'
_VECTORS = "This .npy file holds only vectors. Load it together with a table that has one row for each vector."
_BIBTEX = "This is a BibTeX file, which cannot be read. Export the references as RIS or CSV."

FORMATS = {
    "Parquet": FileFormat(rb"PAR1\x15", read_parquet, ".parquet", text=False),
    "workbook": FileFormat(rb"PK\x03\x04|\xd0\xcf\x11\xe0", read_workbook, ".xlsx .xlsb .xls .ods", text=False),
    "document": FileFormat(rb"%PDF|\x89PNG", partial(_refuse, NOT_A_TABLE), text=False),
    "vectors": FileFormat(rb"\x93NUMPY", partial(_refuse, _VECTORS), text=False),
    "JSON": FileFormat(rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:', read_json, ".json .jsonl"),
    "other JSON": FileFormat(
        rb'\s*(((```|//).*\s+)+(\[\s*)?\{\s*"|\[\s*(\]\s*\Z|"(\\.|[^"\\])*+"\s*(,|\]?\s*\Z)|\[\s*["\d]))',
        partial(_refuse, _JSON),
    ),
    "RIS": FileFormat(_PREAMBLE + rb"TY  - ", partial(read_references, RisParser), ".ris"),
    "Web of Science": FileFormat(
        rb"\s*(FN .*\s+VR .*\s+)?PT [A-Z]\s*[\r\n][A-Z]{2} ", partial(read_references, WokParser), ".ciw"
    ),
    "PubMed": FileFormat(rb"\s*PMID- ", partial(read_references, PubMed), ".nbib"),
    "BibTeX": FileFormat(_PREAMBLE + rb"@\w+\s*\{[^\s,]*,\s*\w+\s*=", partial(_refuse, _BIBTEX)),
    "markup": FileFormat(
        rb"(?i)\s*(<(\?xml|!doctype|html|head|meta|style|table)\b|(?s:<.*<t[dh][ >])|MIME-Version:)",
        partial(_refuse, _MARKUP),
    ),
    "CSV": FileFormat(b"", read_delimited, ".csv .tsv .gz .zip"),
}
SUFFIXES = {suffix for entry in FORMATS.values() for suffix in entry.suffixes.split()}


def read_file(data: bytes, context: ReadContext) -> pd.DataFrame:
    """Finds the format from the file's first bytes. If a separator is given, any text file is read as CSV."""
    if not (data := unpack(data, context.notes)):
        raise InputError("The file is empty. Choose one that holds a table.")
    found = next((entry for entry in FORMATS.values() if not entry.text and re.match(entry.start, data)), None)
    if not found:
        data = to_utf8(data, context)
        head = data[:8192].removeprefix(b"\xef\xbb\xbf") if context.separator is None else b""
        found = next(entry for entry in FORMATS.values() if entry.text and re.match(entry.start, head))
    return found.read(data, context)
