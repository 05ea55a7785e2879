"""Curves, tables and a verdict for a comparison that finds the rows of one class."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from active_labeller.comparisons.results import TOO_FEW, Results, in_words, titled
from active_labeller.titles import title_of
from alcore.arrays import Floats
from alcore.evaluation.paired import mean_interval


@dataclass(frozen=True)
class FindResults(Results):
    """A run that hit the limit on rows counts the rows that it read, which is a lower bound on what it needs."""

    rows: int
    wanted: int

    @property
    def goal(self) -> str:
        return f"{100 * self.target:g}%"

    def cut(self, name: str) -> int:
        """How many of the strategy's runs hit the limit on rows before they had found enough."""
        return sum(run.scores[-1] < run.target for run in self.runs(name))

    def lines(self) -> pd.DataFrame:
        lines = (
            (name, trial, queries, round(score * self.wanted), run.target, self.metric, score)
            for name in self.strategies
            for trial, run in enumerate(self.runs(name))
            for queries, score in enumerate(run.scores)
        )
        return pd.DataFrame(lines, columns=["strategy", "trial", "queries", "found", "target", "metric", "score"])

    def curve(self, name: str) -> pd.DataFrame:
        """The mean curve, up to the end of the strategy's longest run."""
        return super().curve(name).iloc[: int(self.labels_to_target(name).max()) + 1]

    def duel(self, one: str, other: str) -> str:
        """Only a strategy that was never cut short can win, and only two of them can tie."""
        word = super().duel(one, other)
        open_ended = {"win": [one], "loss": [other], "tie": [one, other]}[word]
        return "cut short" if any(map(self.cut, open_ended)) else word

    def _merits(self, name: str) -> Floats:
        return -self.labels_to_target(name)

    def summary(self) -> pd.DataFrame:
        rows = {}
        for name in self.strategies:
            read, cut = self.labels_to_target(name), self.cut(name)
            needed = mean_interval(read).within(self.target * self.wanted, self.rows).text(",.0f")
            rows[name] = {
                f"Rows read to find {self.goal}": f"more than {np.floor(read.mean()):,.0f}" if cut else needed,
                "Trials that found that many": f"{len(read) - cut} of {len(read)}",
            }
            if any(map(self.cut, self.strategies)):
                rows[name]["Share found by the end, %"] = f"{100 * self.scores[name][:, -1].mean():.0f}"
            if "random" in self.strategies and name != "random":
                saved = mean_interval(self.labels_to_target("random") - read).text(",.0f")
                least = "at least " * bool(self.cut("random"))
                rows[name]["Rows saved compared with Random"] = "cut short" if cut else least + saved
        return titled(pd.DataFrame(rows).T.fillna(""))

    def verdict(self) -> str:
        if len(self.strategies) < 2 or len(self.trials) < 2:
            return TOO_FEW
        best, *rest = sorted(self.strategies, key=lambda name: (self.labels_to_target(name).mean(), self.cut(name)))
        if self.cut(best):
            return (
                f"There is no winner, because {self.queries:,} rows were too few to find {self.goal} in every trial. "
                "Allow more rows to be read, and run it again."
            )
        read = self.labels_to_target(best).mean()
        text = (
            f"On this table, the strategy “{title_of(best)}” read {read:,.0f} of {self.rows:,} rows, on average, "
            f"to find {self.goal} of the wanted ones."
        )
        for word, sentence in (
            ("win", " That is clearly fewer than {}."),
            ("tie", " The difference from {} could be luck."),
            ("cut short", " It cannot be compared with {}, which reached the limit on rows first."),
        ):
            if names := [name for name in rest if self.duel(best, name) == word]:
                text += sentence.format(in_words(names))
        return text
