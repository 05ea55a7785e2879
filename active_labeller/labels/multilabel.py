"""How people write several classes for a row: lists, joined names, or one 0/1 column a class."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from active_labeller.labels.classes import blank_keys, class_key
from active_labeller.labels.lists import KnownClasses, names_listed
from alcore.errors import InputError

NOTHING = "none of these"
NONES = (NOTHING, "none", "(none)", "none of the above")
_YES, _NO = {"1", "true", "yes", "y", "x", "checked"}, {"0", "false", "no", "n", "unchecked"}


def code_cells(
    frame: pd.DataFrame, columns: str | Sequence[str], unlabelled: Iterable[str] = (), classes: Iterable[str] = ()
) -> pd.Series:
    """Each row's names joined by semicolons, NOTHING if it has none, or blank if it is not labelled.

    >>> code_cells(pd.DataFrame({"a": ['["x", "y"]', "y|z", "[]", "", "NA"]}), "a", ["NA"]).tolist()
    ['x; y', 'y; z', 'none of these', '', '']
    """
    blanks, known = blank_keys(unlabelled), KnownClasses(classes)
    if not isinstance(columns, str):
        return _from_flags(frame[list(columns)], blanks)
    spellings = frame[columns].unique().tolist()
    lists = {cell: names for cell in spellings if cell not in known and (names := names_listed(cell)) is not None}
    plain = "\t".join(cell for cell in spellings if cell not in lists and cell not in known)
    mark = next((mark for mark in ";|\n,；，" if mark in plain), ";")
    parts = {cell: lists[cell] if cell in lists else _parted(cell, mark, known) for cell in spellings}
    alone = {class_key(name) for names in parts.values() for name in names} - blanks

    def unjoined(name: str) -> list[str]:
        """A column may mix ways of joining names, but C#, PR#12 and "late, again" are one name each."""
        pieces = [piece.strip() for piece in re.split(r"(?<=\S)#(?=\w)|\||[,，](?!\d)", name)]
        familiar = [piece in known or class_key(piece) in alone for piece in pieces]
        joined = name not in known and all(pieces) and (all(familiar) or ("|" in name and any(familiar)))
        return pieces if joined else [name]

    def meant(cell: str) -> str:
        if class_key(cell) in blanks:
            return ""
        names = lists[cell] if cell in lists else [one for name in parts[cell] for one in unjoined(name)]
        if cell not in lists and not all(name in known for name in names):
            names = known.within(cell) or [one for name in names for one in known.within(name) or [name]]
        return "; ".join(name for name in names if name in known or class_key(name) not in NONES) or NOTHING

    return frame[columns].map({cell: meant(cell) for cell in spellings}).astype("str")


def single_names(cells: pd.Series) -> pd.Series:
    """From `code_cells`: every class of every row."""
    parts = {cell: single_parts(cell) for cell in cells.unique()}
    return pd.Series([name for cell in cells.tolist() for name in parts[cell]], dtype="str")


def single_parts(cell: str) -> list[str]:
    return [] if class_key(cell) == NOTHING else [name.strip() for name in cell.split(";") if name.strip()]


def flag_columns(frame: pd.DataFrame) -> list[str]:
    """The 0/1 columns, each of which could stand for a class."""
    values = {name: set(map(class_key, frame[name].head(5000).unique()[:20])) for name in frame}
    return [name for name, found in values.items() if found & _YES and found <= {"", *_YES, *_NO}]


def _parted(cell: str, mark: str, known: KnownClasses) -> list[str]:
    """A class that the user named stays whole, though it has a comma of its own."""
    if cell not in known and (bare := re.fullmatch(r"\s*(?:\[([^][]*)\]|\{([^{}]*)\})\s*", cell)):
        cell = "".join(bare.groups(""))
    pieces, names = cell.split(mark), []
    while pieces:
        size = next((n for n in range(len(pieces), 1, -1) if mark.join(pieces[:n]) in known), 1)
        names.append(mark.join(pieces[:size]).strip())
        del pieces[:size]
    return list(filter(None, names))


def _from_flags(flags: pd.DataFrame, blanks: set[str]) -> pd.Series:
    """A row that is blank in all of them is not labelled. Otherwise a blank is a 0."""
    joined, said = pd.Series("", flags.index, "str"), pd.Series(False, flags.index)
    for name, cells in flags.items():
        keys = cells.map({cell: class_key(cell) for cell in cells.unique()})
        if odd := cells[~keys.isin([*blanks, *_YES, *_NO])].head(1).tolist():
            raise InputError(f"The column {name!r} should hold 0 or 1 for its class, but it has {odd[0][:40]!r}.")
        said |= ~keys.isin(blanks)
        joined = joined.mask(keys.isin(_YES - blanks), joined + f"; {str(name).strip()}")
    return joined.str.removeprefix("; ").mask(said & (joined == ""), NOTHING)
