"""Matches each line of a returned sheet to its row, and checks that its reference and its cells agree."""

import re
import unicodedata
from collections import defaultdict

import pandas as pd

from active_labeller.people.references import NOTHING_DONE, SHUFFLED
from alcore.errors import InputError


def check_in_step(sheet: pd.DataFrame, sent: pd.DataFrame, whole: pd.DataFrame, heading: str) -> None:
    """`sent` has, line for line, the cells that went out with the sheet's references, which are its index.

    A cell that was edited or retyped does no harm. Cells that belong to other rows show that a column has moved.
    """
    for name in (name for name in sent if name in sheet):
        theirs, ours = sheet[name].map(_gist), sent[name].map(_gist)
        differs = (theirs.to_numpy() != ours.to_numpy()) & (theirs != "").to_numpy()
        if not differs.any():
            continue
        strayed = sheet[name][differs & (theirs.isin(ours) | sheet[name].isin(whole[name])).to_numpy()]
        if 2 * len(strayed) <= differs.sum():
            continue
        if 2 * whole[name].nunique() <= len(whole):
            # A corrected category always matches some other row. Suspect a sort only if many changed, or were swapped.
            traded = sorted(theirs[differs]) == sorted(ours[differs])
            moved = len(strayed) > 2 and (traded or 4 * len(strayed) > len(sheet))
        else:
            moved = len(strayed) > 1 or (whole[name] == strayed.iloc[0]).sum() == 1
        if moved:
            raise InputError(
                f"The references no longer match their rows: in the column “{name}”, {strayed.index[0]} has "
                f"another row's “{strayed.iloc[0][:40]}”. Probably only some of the columns were sorted. If each "
                f"answer is beside the cells that it was given for, change the heading “{heading}” to “{SHUFFLED}”, "
                "and the rows will be found by their cells. If each answer is beside the right reference, delete "
                f"all the columns except the references and the answers. {NOTHING_DONE}"
            )


def lines_by_cells(sheet: pd.DataFrame, sent: pd.DataFrame, answered: list[bool]) -> list[int]:
    """For each answered line of the sheet, the line of `sent` that has its cells. The others keep their own."""
    names = [name for name in sent if name in sheet]
    waiting = defaultdict(list)
    for line, cells in enumerate(sent[names].map(_gist).to_numpy().tolist()):
        waiting[tuple(cells)].append(line)
    lines = list(range(len(sheet)))
    for line, cells in enumerate(sheet[names].map(_gist).to_numpy().tolist()):
        if not answered[line]:
            continue
        # Rows that were sent with the same cells looked the same to the colleague too, so any of them will do.
        alike = waiting[tuple(cells)]
        if len(sent.iloc[alike].map(_gist).drop_duplicates()) != 1:
            raise InputError(
                f"The cells beside {sheet.index[line]} fit {'several' if alike else 'none'} of the sample's rows, so "
                f"its row is unknown. Put the cells back as they were, or clear that answer. {NOTHING_DONE}"
            )
        lines[line] = alike.pop(0)
    return lines


def _gist(cell: str) -> str:
    """What is left of a cell once a spreadsheet has opened and saved it.

    >>> _gist("1,50") == _gist("1.5"), _gist("007") == _gist("7"), _gist("True ") == _gist("TRUE")
    (True, True, True)
    """
    cell = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return repr(float(cell.replace(",", "."))) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", cell) and len(cell) < 16 else cell
