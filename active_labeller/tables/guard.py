"""An apostrophe keeps a spreadsheet from running a CSV cell as a formula."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Apostrophes already there are looked past and get one more, so that undoing is exact.
_FORMULA = r"^'*([\t\r]|[\s\p{Z}]*[-=+@＝＋－＠])"
_KEEP = "change how the file is read (verbatim=True in Python)"
_NUMBER = r"^'* *[-+]\p{Sc}?([\d.,]+([eE][-+]?\d+)?\p{Z}?[%\p{Sc}]?)? *$"


def at_risk(cells: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(cells, _FORMULA)
    return pc.and_not(risky, pc.match_substring_regex(cells, _NUMBER)) if risky.true_count else risky


def guard(cells: pa.Array) -> pa.Array:
    return pc.if_else(at_risk(cells), pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def undo_guards(columns: list[pa.Array], exported: bool, notes: list[str]) -> list[pa.Array]:
    """The cells as they were before `guard`, or before a bank wrote `="007"` to make Excel keep the zeros."""
    guarded = {at: marked for at, cells in enumerate(columns) if (marked := _starting(cells, "'", at_risk))}
    # If the file also has an unguarded formula, `guard` did not write it, so the apostrophes belong to the data.
    if guarded and any(pc.and_not(at_risk(cells), pc.starts_with(cells, "'")).true_count for cells in columns):
        guarded = {}
    wrapped = {at: marked for at, cells in enumerate(columns) if (marked := _starting(cells, '="', _is_wrapped))}
    for found, ends, what in [
        (guarded, (1, None), "The apostrophe that stops Excel from running a cell as a formula"),
        ({} if exported else wrapped, (2, -1), 'The ="…" that makes Excel keep text as it is'),
    ]:
        for at, marked in found.items():
            columns[at] = pc.if_else(marked, pc.utf8_slice_codeunits(columns[at], *ends), columns[at])
        if count := sum(marked.true_count for marked in found.values()):
            notes.append(f"{what} was removed from {count:,} of the cells. To keep it, {_KEEP}.")
    return columns


def _is_wrapped(cells: pa.Array) -> pa.Array:
    return pc.match_substring_regex(cells, '^="[^"]*"$')


def _starting(cells: pa.Array, start: str, test: Callable[[pa.Array], pa.Array]) -> pa.Array | None:
    # A look at the first bytes spares nearly every column the slower search.
    _, offsets, text = cells.buffers()
    firsts = np.frombuffer(text or b" ", np.uint8).take(np.frombuffer(offsets, np.int32, len(cells)), mode="clip")
    rows = np.flatnonzero(firsts == ord(start[0]))
    marked = np.zeros(len(cells), bool)
    marked[rows] = pc.and_(pc.starts_with(cells.take(rows), start), test(cells.take(rows)))
    return pa.array(marked) if marked.any() else None
