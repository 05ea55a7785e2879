"""What reference managers and literature databases export: one paper a row."""

import re
from collections.abc import Iterator

import pandas as pd
import rispy

from active_labeller.tables.context import ReadContext
from active_labeller.tables.decoding import open_text
from active_labeller.tables.limits import check_lines
from active_labeller.tables.objects import frame_of_rows
from alcore.errors import InputError

# Databases differ in the tag that they use for these.
_USUAL = {
    "title": ("title", "primary_title", "document_title", "book_title"),
    "abstract": ("abstract", "notes_abstract", "other_abstract"),
    "year": ("year", "publication_year"),
    "authors": ("authors", "first_authors", "short_authors"),
}
_PUBMED = {"PMID": "pubmed_id", "TI": "title", "AB": "abstract", "DP": "year", "FAU": "authors", "JT": "journal"}
_PUBMED |= {"AU": "short_authors", "MH": "mesh_terms", "OT": "keywords", "LA": "language", "AD": "author_address"}
_PUBMED |= {"BTI": "book_title", "OAB": "other_abstract"}


class PubMed(rispy.RisParser):
    START_TAG, DEFAULT_MAPPING = "PMID", _PUBMED

    def parse_line(self, line: str) -> tuple[str | None, str]:
        return (line[:4].strip(), line[5:].strip()) if line[4:5] == "-" and line[0] != " " else (None, line.strip())


def read_references(kind: type[rispy.RisParser], data: bytes, context: ReadContext) -> pd.DataFrame:
    return frame_of_rows(map(_row, _papers(kind(), data)), context.notes)


def _papers(parser: rispy.RisParser, data: bytes) -> Iterator[dict[str, list[str]]]:
    """rispy reads the lines and names the tags. Given a file, it drops a paper that lacks its end tag."""
    paper: dict[str, list[str]] = {}
    start, last = 0, ""
    for number, line in enumerate(open_text(data, "utf-8-sig"), 1):
        check_lines(number)
        tag, text = parser.parse_line(line.lstrip("\ufeff"))
        if tag == parser.START_TAG:
            yield from [paper] if paper else []
            paper, start = {}, number
        if not start or not line.strip():
            continue
        if number - start >= 1_000_000:
            raise InputError(f"The reference at line {number} is over the limit of a million lines. Shorten it.")
        if (last := tag or last) not in ("ER", "EF"):
            # A wrapped line continues a sentence. Only in a list, such as the authors, is it one more item.
            item = tag or (last in parser.DEFAULT_LIST_TAGS and last != "N1" and not isinstance(parser, PubMed))
            paper.setdefault(parser.mapping.get(last, last), []).extend(["; " if item else " ", text])
    yield paper


def _row(paper: dict[str, list[str]]) -> dict[str, str]:
    row = {name: "".join(pieces[1:]) for name, pieces in paper.items()}
    usual = {name: row.pop(next((tag for tag in tags if tag in row), ""), "") for name, tags in _USUAL.items()}
    if (year := re.match(r"\d{4}(?=\D)", usual["year"])) and usual["year"][4:].strip("/ "):
        row["full_date"] = usual["year"]
    return usual | {"year": year[0] if year else usual["year"]} | {k: v for k, v in row.items() if k not in usual}
