"""An apostrophe keeps a spreadsheet from running a CSV cell as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

# Apostrophes already there are looked past and get one more, so that undoing is exact.
_FORMULA = r"^'*([\t\r]|[\s\p{Z}]*[-=+@＝＋－＠])"
_NUMBER = r"^'* *[-+]\p{Sc}?([\d.,]+([eE][-+]?\d+)?\p{Z}?[%\p{Sc}]?)? *$"


def at_risk(cells: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(cells, _FORMULA)
    return pc.and_not(risky, pc.match_substring_regex(cells, _NUMBER)) if risky.true_count else risky


def guard(cells: pa.Array) -> pa.Array:
    return pc.if_else(at_risk(cells), pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def unguard(cells: pa.Array) -> tuple[pa.Array, int]:
    """The cells as they were before `guard`, and how many it had changed."""
    marked = pc.starts_with(cells, "'")
    if not marked.true_count:
        return cells, 0
    guarded = pc.and_(marked, at_risk(cells))
    return pc.if_else(guarded, pc.utf8_slice_codeunits(cells, 1), cells), guarded.true_count


def has_bare_formula(cells: pa.Array) -> bool:
    """If so, these cells did not come from `guard`, and their apostrophes are their own."""
    return bool(pc.and_not(at_risk(cells), pc.starts_with(cells, "'")).true_count)
