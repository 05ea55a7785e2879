"""What a sample holds besides the rows' cells: a reference for each row, and the columns for the answers."""

import hashlib
import json
import re
from collections.abc import Mapping

REFERENCE, ANSWER = "reference", "label"
# Headings with which a person says how to read a sheet that could be read in two ways.
SHUFFLED, ANSWER_NOW = "shuffled", "label now"
# A drop-down holds one class, so a row that can have several gets this many.
DROP_DOWNS = 4
NOTHING_DONE = "Nothing was brought in."
# Sheets of the first release have no stamp.
PATTERN = re.compile(r"(?P<code>row-(?P<number>\d{1,9})-[0-9a-f]{8})(?:-(?P<stamp>[0-9a-f]{6}))?")


def row_code(identity: bytes, row: int) -> str:
    """A code for the row that is unique to this project, and that no spreadsheet turns into a number or a date."""
    return f"row-{row + 1}-{hashlib.sha256(identity + str(row).encode()).hexdigest()[:8]}"


def stamp_of(classes: Mapping[int, str]) -> str:
    """A checksum of the classes' names when a sheet was made. It ends each reference, so it survives in a CSV."""
    return hashlib.sha256(json.dumps(sorted(classes.items())).encode()).hexdigest()[:6]


def answer_columns(count: int = DROP_DOWNS) -> list[str]:
    return [ANSWER, *(f"{ANSWER} {number}" for number in range(2, count + 1))]
