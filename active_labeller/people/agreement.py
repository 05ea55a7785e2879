"""How well people agree, as tables and sentences."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from alcore.estimation.agreement import UNDEFINED, Estimate, cohens_kappa, krippendorffs_alpha, percent
from alcore.label_types import LabelType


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
        """A sentence on how the rows were chosen, and so on how far the figures hold for the whole table."""
        counts = self.by_origin["rows"]
        parts = ", ".join(f"{count:,} {'was' if count == 1 else 'were'} {how}" for how, count in counts.items())
        if list(counts.index) == ["drawn at random"]:
            return f"All {self.rows:,} rows were drawn at random, so none was picked for being hard."
        hard = " The app's strategy picks hard rows on purpose, so people may agree more on the table as a whole."
        picked = "picked by a strategy" in counts.index
        return (
            f"Of the {self.rows:,} rows, {parts}.{hard if picked else ' They may not be typical of the whole table.'}"
        )

    def __str__(self) -> str:
        name, found = ("Cohen's kappa", self.kappa) if self.kappa else ("Krippendorff's alpha", self.alpha)
        share = f"{self.percent.value:.0%} (95% interval {self.percent.low:.0%} to {self.percent.high:.0%})"
        return f"The {len(self.people)} people agreed on {share} of their answers, and {name} is {in_words(found)}."


def in_words(found: Estimate) -> str:
    if np.isnan(found.value):
        return "not measurable (the answer never varies)"
    return f"{found.value:.2f} ({found.low:.2f} to {found.high:.2f})"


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
    return Agreement(list(codes), len(codes), *_measures(codes), _table(each), _table(groups), _table(pairs))


def _measures(codes: pd.DataFrame) -> tuple[Estimate, Estimate | None, Estimate]:
    values = codes.to_numpy(float)
    return percent(values), cohens_kappa(values) if values.shape[1] == 2 else None, krippendorffs_alpha(values)


def _table(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    lines = {}
    for name, codes in parts.items():
        same, kappa, alpha = _measures(codes)
        lines[name] = [len(codes), *same, *(kappa or UNDEFINED), *alpha]
    columns = [measure + end for measure in ("percent", "kappa", "alpha") for end in ("", "_low", "_high")]
    return pd.DataFrame.from_dict(lines, "index", columns=["rows", *columns])
