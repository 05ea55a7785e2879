"""Guesses where a table starts and ends. In doubt, a row is data."""

import re
from itertools import pairwise
from statistics import median_high

import numpy as np
import pyarrow as pa

from alcore.features.values import is_missing, to_dates, to_numbers
from alcore.io.records import Records

_ROWS = 200  # looked at, at either end
_COLUMNS = 60
_REMARK = re.compile(
    r"(?i)\s*(#|\*|©|```|\(?\d+ (rows?|records?)\b|(generated|exported|printed|copyright|end of)\b"
    r"|(sources?|notes?|fuente|fonte|quelle|bron|nota|hinweis|(last )?updated)\s*:)"
)


def guess_start(records: Records, rows: np.ndarray) -> tuple[int, bool]:
    """Which of `rows`, the non-blank ones, starts the table, and whether it names the columns."""
    rows = rows[:_ROWS]
    cells = [records.row(row) for row in rows]
    widths = records.widths[rows]
    usual = median_high(widths[len(rows) // 2 :])
    filled = [sum(bool(cell.strip()) for cell in row) for row in cells]
    full = min(max(filled), usual)
    after_gap = np.r_[False, np.diff(rows) > 1]

    def comment(at: int) -> bool:
        return bool(re.match(r"#(\s|#)|```", cells[at][0]) or (cells[at][0][:1] == "#" and widths[at] != usual))

    # Comments and lines with no separator are plainly not part of the table...
    top = 0
    while top < len(rows) - 1 and ((comment(top) and not _shaped_header(cells, top)) or widths[top] == 1 < usual):
        top += 1
    # ...but a row with few cells filled is a title only if a header clearly follows.
    for at in range(top + 1, min(top + 30, len(rows) - 1)):
        above = max(filled[top:at])
        if above >= full:
            break
        if filled[at] <= max(above, full / 2):
            continue
        verdict = names_columns(records, rows[at:])
        set_apart = after_gap[at] or (above == 1 and full > 2)
        if verdict or (verdict is None and set_apart):
            return at, True
    return top, names_columns(records, rows[top:]) is not False


def _shaped_header(cells: list[list[str]], at: int) -> bool:
    """`# x,y`, as NumPy writes it, or `# of rooms,price`: names straight above the numbers."""
    names, below = cells[at], cells[at + 1]
    return len(names) == len(below) > 1 and all(names[1:]) and bool(_types(pa.array(below)).any())


def _types(cells: pa.Array) -> np.ndarray:
    """1 for a number, 2 for a date, 0 for other text."""
    number = np.isfinite(to_numbers(cells, ".")) | np.isfinite(to_numbers(cells, ","))
    dated = ~np.isnat(to_dates(cells, False)) | ~np.isnat(to_dates(cells, True))
    return np.where(number, 1, 2 * dated)


def names_columns(records: Records, rows: np.ndarray) -> bool | None:
    """Whether the first of these rows is a header for the others, or None if nothing tells."""
    rows = rows[:_ROWS]
    width = min(int(records.widths[rows[0]]), _COLUMNS)
    flat = pa.concat_arrays([records.column(rows, index).fill_null("") for index in range(width)])
    cells, types, known = (np.asarray(a).reshape(width, -1) for a in (flat, _types(flat), ~is_missing(flat)))
    fits, recurs = [], []
    for index in np.flatnonzero(known[:, 0]):
        below = known[index] & (cells != cells[:, :1]).any(axis=0)  # joined files repeat their header
        kinds = np.bincount(types[index, below], minlength=3)
        if kinds[1:].max() > 0.8 * kinds.sum():
            fits.append(types[index, 0] == kinds.argmax())
        elif len(set(cells[index, below])) <= below.sum() / 2 and below.any():
            recurs.append(cells[index, 0] in cells[index, below])
    if fits:
        return not all(fits) or (not any(recurs) and _is_series(cells[types[:, 0] == 1, 0].tolist()))
    if recurs:
        return False if sum(recurs) > len(recurs) / 2 else None
    if width == 1 and (len(cells[0, 0].split()) > 3 or re.search(r"[.!?。]$|, ", cells[0, 0])):
        return False
    return None


def _is_series(cells: list[str]) -> bool:
    """Numbers that name columns: years, or even steps such as 0, 1, 2."""
    if len(cells) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {after - before for before, after in pairwise(numbers)}
    years = min(numbers) >= 1900 and max(numbers) <= 2100 and steps <= {-1, 1, 5, 10}
    return years or (len(steps) == 1 and min(steps) > 0 and len(numbers) > (2 if numbers[0] == 0 else 5))


def guess_footer(records: Records, rows: np.ndarray, width: int) -> int:
    """How many of `rows`, the non-blank ones below the header, are remarks at the end."""
    rows = rows[-_ROWS:]
    end = int(np.flatnonzero(records.reach[rows] > 1).max(initial=-1)) + 1
    if end in (0, len(rows)):
        return 0
    body = rows[:end]
    firsts = records.column(rows, 0)
    types, known = _types(firsts), ~is_missing(firsts)
    words = np.array([len(cell.split()) for cell in firsts.to_pylist()])
    typed = known[:end].any() and types[:end][known[:end]].all()
    prose = np.median(words[:end]) > 2
    for at in range(end, len(rows)):
        remark = bool(_REMARK.match(firsts[at].as_py()))
        signs = [
            remark,
            remark and not prose and not any(_REMARK.match(cell) for cell in firsts[:end].to_pylist()),
            rows[at] - rows[at - 1] > 1 and (np.diff(body) == 1).all(),
            records.widths[rows[at]] < width <= records.widths[body].min(),
            not prose and (typed or words[at] > words[:end].max() + 2),
        ]
        if (known[at] or remark) and not types[at] and sum(map(bool, signs)) >= 2:
            return len(rows) - at
    return 0
