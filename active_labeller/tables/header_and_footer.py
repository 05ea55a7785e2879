"""Guesses where a table starts and ends. A row that could be data is always kept."""

import re
from itertools import pairwise
from statistics import median_high

import numpy as np
import pyarrow as pa

from active_labeller.features.values import is_missing, to_dates, to_numbers
from active_labeller.tables.records import Records

_ROWS = 200  # looked at, at either end
_COLUMNS = 60
_REMARK = re.compile(
    r"(?i)\s*(©|```|\(?\d+ (rows?|records?)\b|(generated|exported|printed) (on|by|at|from|with|\d)|copyright\b"
    r"|end of (report|file|data)|(sources?|notes?|fuente|fonte|quelle|bron|nota|hinweis|(last )?updated)\s*:)"
)


def guess_start(records: Records, rows: np.ndarray) -> tuple[int, bool]:
    """Which of `rows`, the non-blank ones, starts the table, and whether it names the columns."""
    rows = rows[:_ROWS]
    cells, widths = records.texts(rows), records.widths[rows]
    usual = median_high(widths[len(rows) // 2 :])
    if np.count_nonzero(widths == widths.max()) > 2 and usual < 3:  # under a preamble longer than itself
        usual = widths.max() if usual == 1 or (widths[-3:] == widths.max()).all() else usual
    filled = [sum(bool(cell.strip()) for cell in row) for row in cells]
    if all(re.fullmatch(r"(Column|Spalte|Colonne|Columna|Kolom) ?\d+", cell) for cell in cells[0]):
        filled[0] = 0  # Excel's import makes these up, above any true header
    full = min(max(filled), usual)
    after_gap = np.r_[False, np.diff(rows) > 1]

    def comment(at: int) -> bool:
        return bool(re.match(r"#(\s|#)|```", cells[at][0]) or (cells[at][0][:1] == "#" and widths[at] != usual))

    # Comments and lines with no separator are plainly not part of the table...
    top = 0
    while top < len(rows) - 1 and ((comment(top) and not _shaped_header(cells, top)) or widths[top] == 1 < usual):
        top += 1
    # ...but a row with few cells filled is a title only if a header clearly follows.
    found = None
    for at in range(top + 1, len(rows) - 1):
        above = max(filled[top:at])
        if above >= full:
            break
        # A summary above the table has a header too. The table's is wider, and follows a blank line.
        if filled[at] <= max(above, full / 2) or (found and not after_gap[at]):
            continue
        verdict = names_columns(records, rows[at:])
        if verdict or (verdict is None and not found and (after_gap[at] or (above == 1 and full > 2))):
            found = at
    return (found, True) if found else (top, names_columns(records, rows[top:]) is not False)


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
    flat = pa.concat_arrays([records.column(rows, index) for index in range(width)])
    cells, types, known = (np.asarray(a).reshape(width, -1) for a in (flat, _types(flat), ~is_missing(flat)))
    known[:, 0] |= [bool(re.match(r"#.*[a-z]", cell)) for cell in cells[:, 0]]  # a name, unlike #N/A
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


def guess_footer(records: Records, rows: np.ndarray) -> tuple[int, int]:
    """How many of the last `rows` are certainly remarks and not data, and how many are possibly remarks."""
    rows = rows[-_ROWS:]
    end = int(np.flatnonzero(records.reach[rows] > 1).max(initial=-1)) + 1
    if end == len(rows):
        return 0, 0
    firsts = records.column(rows, 0)
    texts, types, known = firsts.to_pylist(), _types(firsts), ~is_missing(firsts)
    words = np.array([len(text.split()) for text in texts])
    typed = known[:end].any() and types[:end][known[:end]].all()
    terse = end and np.median(words[:end]) <= 2
    # One empty column may be the label that is still to come. A row that leaves several empty is unlike the rest.
    solid = end and np.median([sum(map(bool, row[1:])) for row in records.texts(rows[:end])]) > 2
    figures = solid and _types(pa.array(records.texts(rows[end - 1 : end])[0])).astype(bool).mean() > 0.5
    maybe = 0
    for at in range(max(end, 1), len(rows)):
        gap = rows[at] - rows[at - 1] > 1 and (np.diff(rows[:at]) == 1).all()
        short = records.widths[rows[at]] < records.widths[rows[:at]].min() - 1
        remark = _REMARK.match(texts[at]) and not any(map(_REMARK.match, texts[:at]))
        wordy = not types[at] and words[at] > words[:at].max() + (0 if typed else 2)
        unlike = end and (typed or (solid and terse))
        if types[at + 1 :].any() and not remark:
            continue
        # In a column of phrases, "Note: call me" is one more, unless a blank line sets it apart.
        apart = typed or gap or figures or words[:at].max() < 2
        if texts[at] == "```" or (remark and apart and (unlike or (solid and gap) or (short and terse))):
            return len(rows) - at, 0
        if wordy and unlike and (gap or (typed and texts[at][0] in "#*")):
            return len(rows) - at, 0
        if (remark and (end or gap)) or (end and gap) or (wordy and unlike):
            maybe = maybe or len(rows) - at
    return 0, maybe
