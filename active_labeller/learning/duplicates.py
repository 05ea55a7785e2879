"""Rows that say the same in every column that the model sees."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from active_labeller.features.cells import cells_of, normalised
from active_labeller.features.editions import FIRST, LATEST
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, picture_columns, text_columns, used_columns
from alcore.arrays import Floats, Ints

# Duplicates count as true copies if this share of the rows is distinct, or a column averages this many words a cell.
MOSTLY_DISTINCT, WORDY = 0.9, 4


@dataclass(frozen=True, eq=False)
class Duplicates:
    # Identical rows have the same number.
    groups: Ints
    # Whether duplicates are one thing entered twice. In a table of a few categories they are different things that
    # look alike, and may well differ in class.
    copies: bool

    @classmethod
    def of(cls, frame: pd.DataFrame, columns: Mapping[str, Column], edition: int = LATEST) -> "Duplicates":
        seen = frame[list(used_columns(columns))]
        groups, said = np.zeros(len(frame), np.int64), np.zeros(len(frame), bool)
        for name in seen:
            cells = seen[name].str.strip()
            cells = cells if edition == FIRST or kind_of(columns[name]).numeric else _folded(cells)
            codes, values = cells.factorize()
            groups, said = pd.factorize(groups * len(values) + codes)[0], said | (cells != "").to_numpy()
            if groups.max() + 1 == len(frame):
                return cls(groups, True)
        # Blank rows have nothing in common.
        groups = pd.factorize(np.where(said, groups, -1 - np.arange(len(frame))))[0]
        wordy = any(seen[name].head(1000).str.count(r"\S+").mean() >= WORDY for name in seen)
        text = bool(text_columns(columns) or picture_columns(columns))
        return cls(groups, text or wordy or bool(groups.max() + 1 >= MOSTLY_DISTINCT * len(frame)))

    @cached_property
    def has_duplicate(self) -> NDArray[np.bool_]:
        return np.asarray(np.bincount(self.groups)[self.groups] > 1)

    @cached_property
    def exist(self) -> bool:
        return bool(self.has_duplicate.any())

    def like(self, rows: Collection[int]) -> NDArray[np.bool_]:
        """For every row, whether it is one of these or identical to one."""
        seen = np.zeros(len(self.groups), bool)
        seen[self.groups[np.fromiter(rows, int)]] = True
        return np.asarray(seen[self.groups])

    def votes(self, labels: Mapping[int, int]) -> tuple[Ints, Floats]:
        """For every row, the commonest label among itself and its duplicates, or -1, and that label's share.

        The latest label breaks a tie. Among rows that only look alike, the share is by Laplace's rule of succession.
        """
        given = self._given(labels)
        tally = given.reset_index().groupby(["group", "label"])["index"].agg(["size", "max"]).reset_index()
        doubt = not self.copies
        tally["share"] = (tally["size"] + doubt) / (tally.groupby("group")["size"].transform("sum") + 2 * doubt)
        best = tally.sort_values(["size", "max"]).drop_duplicates("group", keep="last")
        label, share = np.full(len(self.groups), -1), np.zeros(len(self.groups))
        label[best["group"]], share[best["group"]] = best["label"], best["share"]
        return label[self.groups], share[self.groups]

    def conflicts(self, labels: Mapping[int, int]) -> Ints:
        """The labelled rows that have a duplicate with another label, duplicates together."""
        given = self._given(labels)
        split = given[given.groupby("group")["label"].transform("nunique") > 1]
        return split.sort_values(["group", "row"])["row"].to_numpy()

    def _given(self, labels: Mapping[int, int]) -> pd.DataFrame:
        rows, given = np.fromiter(labels, int), np.fromiter(labels.values(), int)
        return pd.DataFrame({"row": rows, "group": self.groups[rows], "label": given})[self.has_duplicate[rows]]


def _folded(cells: pd.Series) -> pd.Series:
    """Without capitals, extra spaces or a last full stop. In a short code, any of these may carry meaning."""
    text = cells_of(cells)
    spaced = pc.replace_substring_regex(pc.utf8_lower(normalised(text)), r"\s\s+|[\t\r\n]", " ")
    folded = pc.utf8_rtrim(spaced, ".。। ")
    return pd.Series(pc.if_else(pc.greater(pc.utf8_length(folded), 2), folded, text), cells.index, "str")


def by_duplicates(guesses: Ints, confidence: Floats, votes: Ints, share: Floats, copies: bool) -> tuple[Ints, Floats]:
    """The model's guesses, with their duplicates' label in place of any that has one.

    A copy is as sure as its duplicates agree. A row that only looks alike is no surer than they or the model allow.
    """
    sure = share if copies else np.minimum(share, np.where(guesses == votes, confidence, 1 - confidence))
    return np.where(votes < 0, guesses, votes), np.where(votes < 0, confidence, sure)
