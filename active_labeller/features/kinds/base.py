"""What a kind of column provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cells import Progress, cells_of, normalised
from active_labeller.features.column import Column
from active_labeller.features.editions import LATEST
from active_labeller.features.kinds.sample import ColumnSample

_MAX_Z, _DIGITS = 1000.0, 20


# Said of a number or a date whose reading had to be guessed. The form looks for these words in a column's note.
AMBIGUOUS = "is ambiguous"


class Part(Protocol):
    """The features of one column."""

    width: int

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray: ...


@dataclass(frozen=True)
class Room:
    """What a part is fitted with: its limit on features, its cache folder, and the edition of the rules."""

    width: int
    cache: Path | None
    edition: int = LATEST


@dataclass(frozen=True)
class Foreign:
    """A column of another file, and the `verdict` on how that file writes its numbers or dates."""

    cells: pd.Series
    verdict: bool | None


class Match(NamedTuple):
    """Another file's cells, rewritten in the format of the project's own column."""

    cells: pd.Series
    usable: np.ndarray
    # What may have been misread, and what to do about it.
    doubt: str = ""


def natural_order(series: pd.Series, column: Column | None = None) -> pd.Series:
    """Keys that sort numbers by value, alone or within text, and blanks last.

    >>> natural_order(pd.Series(["b 10", "", "B 9", "a"])).sort_values().index.tolist()
    [3, 2, 0, 1]
    """
    text = pc.utf8_lower(normalised(cells_of(series)))
    blank = np.asarray(pc.equal(text, ""))
    if np.asarray(pc.match_substring_regex(text, r"^-?[0-9]{1,15}(\.[0-9]+)?$"))[~blank].all():
        return pd.to_numeric(pd.Series(text, series.index, "str"))
    padded = pc.replace_substring_regex(text, "([0-9]+)", "0" * _DIGITS + r"\1")
    return pd.Series(pc.replace_substring_regex(padded, f"0*([0-9]{{{_DIGITS}}})", r"\1"), series.index, "str").mask(
        blank
    )


def _as_it_is(theirs: Foreign, own: pd.Series, column: Column) -> Match:
    return Match(theirs.cells, np.ones(len(theirs.cells), dtype=bool))


class Display(StrEnum):
    """How the card and Review's list show a cell. They show the columns in this order."""

    PICTURE = "picture"
    PROSE = "prose"
    VALUE = "value"
    MUTED = "muted"
    HIDDEN = "hidden"


@dataclass(frozen=True, kw_only=True)
class ColumnKind:
    # Kinds try to claim a column in this order, lowest first. A guess of None passes it to the next kind.
    turn: int
    guess: Callable[[ColumnSample], Column | None]
    # Fits the features on a sample of the column. None if the kind has no features.
    part: Callable[[pd.Series, Column, Room], Part] | None
    # Fits a further part, if need be, from an added file's cells, the earlier cells and the column's parts so far.
    novelty: Callable[[pd.Series, pd.Series, Sequence[Part], Room], Part | None] | None = None
    # How many features the column could use. 0 if its number of features is fixed.
    wanted_width: Callable[[pd.Series], int] = lambda series: 0
    sort_keys: Callable[[pd.Series, Column], pd.Series | np.ndarray] = natural_order
    # The cells' values, for a kind that can be written in more than one way.
    parse: Callable[[pd.Series, Column], np.ndarray] | None = None
    # Which of two ways of writing the cells show, such as a decimal comma or point, or None if they do not tell.
    verdict: Callable[[pa.Array], bool | None] = lambda cells: None
    match: Callable[[Foreign, pd.Series, Column], Match] = _as_it_is
    # What an embedding model reads of each row, from a table's columns of this kind. None if they are not embedded.
    to_embed: Callable[[pd.DataFrame, Sequence[str]], pa.Array] | None = None
    # A vector for each cell, if that is what the cells stand for. It may keep them in the folder.
    vectors: Callable[[pd.Series, Path | None, Progress], np.ndarray] | None = None
    # Whether its cells are read word by word, and whether they are amounts.
    has_words: bool = False
    numeric: bool = False
    display: Display = Display.VALUE
    # The text to show for a cell.
    caption: Callable[[str], str] = str
    # How the methods paragraph describes its features.
    method: str = ""
    # The title of the tick box that overrules a guess about how its cells are written, if it has one.
    tick_box: str = ""


def clearly(one: np.ndarray, other: np.ndarray) -> bool | None:
    """Whether the first way of reading succeeds on more cells than the other, or None if they tie."""
    lead = int(pd.notna(one).sum() - pd.notna(other).sum())
    return lead > 0 if lead else None


class ZScores:
    """Z-scores, with the mean for a missing value."""

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        # Dividing by the largest first keeps the squares of huge numbers from overflowing.
        self._unit = np.abs(known).max(initial=0) or 1.0
        known = known / self._unit if len(known) else np.zeros(1)
        self._mean, self._spread = known.mean(), known.std() or 1.0

    def __call__(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            scores = (values / self._unit - self._mean) / self._spread
        return np.where(np.isnan(scores), 0, scores).clip(-_MAX_Z, _MAX_Z)
