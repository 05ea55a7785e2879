"""What reference managers and literature databases export: one paper a row."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd
import rispy

from alcore.errors import InputError
from alcore.io.decoding import open_text
from alcore.io.limits import check_lines, check_shape
from alcore.io.objects import frame_of_rows
from alcore.io.reading import Reading

# Databases differ in the tag that they use for these.
_USUAL = {
    "title": ("title", "primary_title", "document_title"),
    "abstract": ("abstract", "notes_abstract"),
    "year": ("year", "publication_year"),
    "authors": ("authors", "first_authors", "short_authors"),
}
_PUBMED = {"PMID": "pubmed_id", "TI": "title", "AB": "abstract", "DP": "year", "FAU": "authors", "JT": "journal"}
_PUBMED |= {"AU": "short_authors", "MH": "mesh_terms", "OT": "keywords", "LA": "language", "AD": "author_address"}


class PubMed(rispy.RisParser):
    START_TAG, DEFAULT_MAPPING = "PMID", _PUBMED

    def parse_line(self, line: str) -> tuple[str | None, str]:
        return (line[:4].strip(), line[5:].strip()) if line[4:5] == "-" and line[0] != " " else (None, line.strip())


def read_references(kind: type[rispy.RisParser], data: bytes, reading: Reading) -> pd.DataFrame:
    return frame_of_rows((_row(kind, lines) for lines in _papers(kind(), data)), reading.notes)


def _papers(parser: rispy.RisParser, data: bytes) -> Iterator[list[str]]:
    """Each paper's lines. Left to itself, rispy drops a paper that lacks its end tag, or joins it to the next."""
    lines: list[str] = []
    for number, line in enumerate(open_text(data, "utf-8-sig"), 1):
        check_lines(number)
        if parser.parse_line(line := line.lstrip("\ufeff"))[0] == parser.START_TAG:
            yield from [lines] if lines else []
            lines = [line]
        elif lines and line.strip():
            lines.append(line)
        if len(lines) > 1_000_000:
            raise InputError(f"The reference at line {number} is over the limit of a million lines. Shorten it.")
    yield lines


def _row(kind: type[rispy.RisParser], lines: list[str]) -> dict[str, str]:
    tags = {tag for tag, _ in map(kind().parse_line, lines) if tag}
    check_shape(1, len(tags))
    mapping = {tag: tag for tag in tags} | kind.DEFAULT_MAPPING
    # As lists, repeated tags and continued lines are all kept.
    parser = kind(mapping=mapping, list_tags=[*tags - {kind.START_TAG}], delimiter_tags_mapping={})
    (paper, *_) = parser.parse_lines(chain(_unwrapped(parser, lines), ["ER  - "]))
    row: dict[str, Any] = {name: value if isinstance(value, str) else "; ".join(value) for name, value in paper.items()}
    usual = {name: row.pop(next((tag for tag in tags if tag in row), ""), "") for name, tags in _USUAL.items()}
    if (year := re.match(r"\d{4}(?=\D)", usual["year"])) and usual["year"][4:].strip("/ "):
        row["full_date"] = usual["year"]
    return usual | {"year": year[0] if year else usual["year"]} | {k: v for k, v in row.items() if k not in usual}


def _unwrapped(parser: rispy.RisParser, lines: list[str]) -> Iterator[str]:
    """A wrapped line continues a sentence. Only in a list, such as the authors, is it one more item."""
    pieces, listing = [], False
    for line in lines:
        tag, text = parser.parse_line(line)
        if tag:
            pieces.append([line.rstrip()])
            listing = tag in parser.DEFAULT_LIST_TAGS and tag != "N1" and not isinstance(parser, PubMed)
        else:
            pieces[-1].append(("; " if listing else " ") + text)
    return map("".join, pieces)
