"""Whether text is a table or one column with punctuation, and which character separates the cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}
HEAD = 2**17 - 1  # characters looked at: less than the longest cell that `csv` takes


def first_rows(head: str, mark: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(head, newline=""), delimiter=mark, skipinitialspace=mark == " "), 300))


def guess_separator(head: str) -> str:
    """From the start of a file. "" means one column, and ", " a comma and any spaces after it."""
    rows = {mark: first_rows(head, mark) for mark in SEPARATORS}
    marks = [mark for mark in SEPARATORS if _is_table(rows[mark], mark)]
    if not marks:  # a short table may stand below a long preamble
        tail = re.split(r"\n\s*\n", head.strip())[-1]
        ends = {mark: first_rows(tail, mark) for mark in "\t;|,"}
        marks = [m for m, end in ends.items() if len(end) > 2 and len(set(map(len, end))) == 1 and _is_table(end, m)]
    if len(marks) > 1:
        import clevercsv

        sample = "".join(io.StringIO(head, newline="").readlines(20_000)[:100])
        dialect = clevercsv.Detector().detect(sample, delimiters=marks, method="consistency")
        marks.sort(key=lambda mark: not dialect or mark != dialect.delimiter)
    best = marks[0] if marks else ""
    parted = [row for row in rows.get(best, []) if any(row[1:])]
    padded = best in ",;|" and parted and all(row[1][:1] in ("", " ") for row in parted) and _spaced(parted[0])
    return best + " " if padded else best


def _spaced(row: list[str]) -> bool:
    """Whether a space follows every separator, as it does punctuation."""
    return any(row[1:]) and all(cell.startswith(" ") for cell in row[1:] if cell)


def _is_table(records: list[list[str]], mark: str) -> bool:
    """Whether `mark` really separates columns. A single column of messages is full of commas too."""
    rows = [row for row in records if "".join(row).strip()]
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    places = [at for at, row in enumerate(rows) if len(row) > 1]
    if not places:
        return False
    parted, first = [rows[at] for at in places], rows[0]
    agreeing = max(Counter(map(len, parted)).values())
    if mark == " ":  # spaces separate cells only in a regular table of numbers
        numbers = sum(bool(re.fullmatch(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?", cell)) for row in rows[1:] for cell in row)
        return len(first) > 1 and agreeing >= max(2, 0.95 * len(rows)) and numbers >= (len(rows) - 1) * len(first) / 2
    if mark == "," and len(first) == 1 and all(re.fullmatch(r"[-+]?[\d. ]+,\d+ ?\W?", ",".join(row)) for row in parted):
        return False
    common = len(parted) >= len(rows) / 2
    # Names on the first line settle it, so that broken rows below are reported as such.
    if len(first) > 1 and not _spaced(first) and (common or all(len(cell.split()) < 3 for cell in first)):
        return True
    if mark in ",;" and sum(map(_spaced, parted)) > len(parted) / 2:
        opens_block = not places[0] or not records[records.index(parted[0]) - 1]
        return opens_block and agreeing >= 0.9 * (len(rows) - places[0]) and common
    # Lines without the mark are allowed above and below a table. In its midst, they mean that it is one column.
    widest = [at for at in places if len(rows[at]) == len(parted[len(parted) // 2])]
    unbroken = sum(widest[0] <= at <= widest[-1] for at in places) >= 0.8 * (widest[-1] - widest[0] + 1)
    return unbroken and agreeing >= max(2, len(parted) / 2) and (len(parted) > len(rows) / 3 or len(parted[-1]) > 2)
