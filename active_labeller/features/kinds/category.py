"""Values that repeat."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import Progress, cells_of
from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Foreign, Match, Part, Room
from active_labeller.labels.classes import class_key

_WIDTH, _NEW_WIDTH = 100, 30


def _folded(series: pd.Series) -> pa.Array:
    """One spelling for `Male` and `male `. In a short code, case may carry meaning."""
    cells = pc.utf8_trim_whitespace(pc.utf8_normalize(cells_of(series), "NFKD"))
    return pc.if_else(pc.greater(pc.utf8_length(cells), 2), pc.utf8_lower(cells), cells)


class _Category:
    def __init__(self, series: pd.Series, column: Column, room: Room) -> None:
        counts = _folded(series).value_counts()
        order = [("counts", "descending"), ("values", "ascending")]
        commonest = counts.take(pc.sort_indices(counts, sort_keys=order)[: max(room.width, 2)])
        self._values = commonest.field("values")
        self._frequencies = np.asarray(commonest.field("counts"), np.float32) / len(series)
        self.width = len(commonest)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        places, spellings = series.factorize(use_na_sentinel=False)
        codes = np.asarray(pc.index_in(_folded(pd.Series(spellings)), self._values).fill_null(-1))
        return (codes[places, None] == np.arange(self.width)) - self._frequencies


def _new_values(new: pd.Series, old: pd.Series, parts: Sequence[Part], room: Room) -> Part | None:
    """The values that have no feature yet. If there are many, those in only one row are left out."""
    known = pa.concat_arrays([part._values for part in parts if isinstance(part, _Category)])
    fresh = new[~np.asarray(pc.is_in(_folded(new), known))]
    if fresh.nunique() > _NEW_WIDTH:
        fresh = fresh[fresh.duplicated(keep=False)]
    if fresh.empty:
        return None
    part = _Category(fresh, Column("category"), Room(min(room.width, _NEW_WIDTH), None))
    part._frequencies *= len(fresh) / (len(old) + len(new))
    return part


def _match(theirs: Foreign, own: pd.Series, ours: Column) -> Match:
    """A spreadsheet turns the code 00292 into 292, and 1,5 into 1.5."""

    def as_number(cell: str) -> object:
        cell = unicodedata.normalize("NFKC", cell)
        return float(cell.replace(",", ".")) if re.fullmatch(r"\s*-?\d{1,15}([.,]\d+)?\s*", cell) else class_key(cell)

    cells, known = theirs.cells, own.value_counts().index[::-1]
    exact, alike = set(known), {as_number(cell): cell for cell in known}
    meant = cells.map({cell: cell if cell in exact else alike.get(as_number(cell), cell) for cell in cells.unique()})
    return Match(meant.astype("str"), meant.isin(exact).to_numpy())


CATEGORY = ColumnKind(
    turn=9,
    guess=lambda sample: Column("category"),  # whatever no other kind takes
    part=_Category,
    novelty=_new_values,
    wanted_width=lambda series: min(series.nunique(), _WIDTH),
    match=_match,
    method="one-hot",
)
