"""How well people agree: per cent, Cohen's kappa and Krippendorff's alpha.

Both coefficients are one minus the disagreement seen over that expected by chance. Their intervals are Wilson's for the
first of those, so they keep a width even when all agree.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from alcore.estimation.accuracy import Z
from alcore.label_types import LabelType


class Estimate(NamedTuple):
    """NaN where it is undefined, as when everybody always gave the same class."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Agreement:
    people: list[str]
    # How many rows at least two of them answered.
    rows: int
    # The share of pairs of answers that are the same.
    percent: Estimate
    # None if there are more than two people: see `pairs`.
    kappa: Estimate | None
    alpha: Estimate
    # Each has the columns rows, and percent, kappa and alpha with their _low and _high.
    by_class: pd.DataFrame
    by_origin: pd.DataFrame
    pairs: pd.DataFrame

    @property
    def basis(self) -> str:
        """Which kind of rows it comes from."""
        counts = self.by_origin["rows"]
        parts = ", ".join(f"{count:,} {'was' if count == 1 else 'were'} {how}" for how, count in counts.items())
        if list(counts.index) == ["drawn at random"]:
            return f"All {self.rows:,} rows were drawn at random, so this speaks for the whole table."
        hard = " A strategy picks the hard rows, so people may agree more on the table as a whole."
        picked = "picked by a strategy" in counts.index
        return f"Of the {self.rows:,} rows, {parts}.{hard if picked else ' They need not stand for the whole table.'}"

    def __str__(self) -> str:
        name, found = ("Cohen's kappa", self.kappa) if self.kappa else ("Krippendorff's alpha", self.alpha)
        share = f"{self.percent.value:.0%} (95% interval {self.percent.low:.0%} to {self.percent.high:.0%})"
        return f"The {len(self.people)} people agreed on {share} of their answers, and {name} is {in_words(found)}."


def in_words(found: Estimate) -> str:
    return "undefined" if np.isnan(found.value) else f"{found.value:.2f} ({found.low:.2f} to {found.high:.2f})"


def agreement(answers: pd.DataFrame, classes: Mapping[int, str], label_type: LabelType, origin: pd.Series) -> Agreement:
    """`answers` has a column of labels for each person, with gaps. Every row has at least two."""
    labels, given = answers.fillna(0).to_numpy(np.int64), answers.notna().to_numpy()
    codes = pd.DataFrame(np.unique(labels, return_inverse=True)[1].reshape(labels.shape), columns=answers.columns)
    codes = codes.where(given).loc[:, given.any(axis=0)]
    each = {
        name: pd.DataFrame(1 * label_type.has(labels, one)).where(given).loc[:, given.any(axis=0)]
        for one, name in classes.items()
    }
    groups = {str(how): codes[origin.to_numpy() == how] for how in sorted(origin.unique())}
    pairs = {f"{a} and {b}": both for a, b in combinations(codes, 2) if len(both := codes[[a, b]].dropna())}
    kappa = cohens_kappa(codes) if codes.shape[1] == 2 else None
    whole = percent(codes), kappa, krippendorffs_alpha(codes)
    return Agreement(list(codes), len(codes), *whole, _table(each), _table(groups), _table(pairs))


def percent(codes: pd.DataFrame) -> Estimate:
    """Each row counts alike, however many answered it."""
    counts = _counts(codes)
    answers = counts.sum(axis=1)
    return _wilson(float(((counts * (counts - 1)).sum(axis=1) / (answers * (answers - 1))).mean()), len(codes))


def cohens_kappa(codes: pd.DataFrame) -> Estimate:
    from sklearn.metrics import cohen_kappa_score

    first, second = codes.to_numpy(np.int64).T
    chance = 1 - float((first[:, None] == second).mean())
    return _coefficient(cohen_kappa_score(first, second) if chance else np.nan, chance, len(codes))


def krippendorffs_alpha(codes: pd.DataFrame) -> Estimate:
    from nltk.metrics.agreement import AnnotationTask

    totals = _counts(codes).sum(axis=0)
    chance = 1 - float(totals @ (totals - 1) / (totals.sum() * (totals.sum() - 1)))
    triples = [(person, row, code) for (row, person), code in codes.stack().dropna().items()]
    return _coefficient(AnnotationTask(triples).alpha() if chance else np.nan, chance, len(codes))


def _counts(codes: pd.DataFrame) -> np.ndarray:
    """For each row, how many gave each answer."""
    values = codes.to_numpy(float)
    return np.asarray((values[:, :, None] == np.unique(values[values == values])).sum(axis=1))


def _coefficient(value: float, chance: float, rows: int) -> Estimate:
    if not chance:
        return Estimate(np.nan, np.nan, np.nan)
    _, low, high = _wilson(float(np.clip((1 - value) * chance, 0, 1)), rows)
    return Estimate(float(value), min(float(value), max(-1.0, 1 - high / chance)), max(float(value), 1 - low / chance))


def _wilson(share: float, rows: int) -> Estimate:
    middle = (share * rows + Z**2 / 2) / (rows + Z**2)
    spread = Z * (rows * share * (1 - share) + Z**2 / 4) ** 0.5 / (rows + Z**2)
    return Estimate(share, max(0.0, min(share, middle - spread)), min(1.0, max(share, middle + spread)))


def _table(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    lines = {}
    for name, codes in parts.items():
        kappa = cohens_kappa(codes) if codes.shape[1] == 2 else Estimate(np.nan, np.nan, np.nan)
        lines[name] = [len(codes), *percent(codes), *kappa, *krippendorffs_alpha(codes)]
    columns = [measure + end for measure in ("percent", "kappa", "alpha") for end in ("", "_low", "_high")]
    return pd.DataFrame.from_dict(lines, "index", columns=["rows", *columns])
