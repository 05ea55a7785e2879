"""The same strategies on several tables: mean ranks, and wins, ties and losses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

import pandas as pd

from active_labeller.comparisons.results import TOO_FEW, Results, in_words, titled
from active_labeller.titles import title_of


@dataclass(frozen=True)
class Standings:
    # By the table's name. All have the same strategies and as many trials.
    tables: Mapping[str, Results]

    @property
    def strategies(self) -> list[str]:
        return next(iter(self.tables.values())).strategies

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Strategies down and tables across, by area under the curve. 1 is best, and ties share their ranks."""
        areas = {table: [found.areas(name).mean() for name in self.strategies] for table, found in self.tables.items()}
        return pd.DataFrame(areas, self.strategies).round(12).rank(ascending=False)

    @cached_property
    def wins(self) -> pd.DataFrame:
        """On how many tables each row's strategy clearly beat each column's."""
        wins = pd.DataFrame(0, self.strategies, self.strategies)
        for found in self.tables.values():
            for pair in permutations(self.strategies, 2):
                wins.loc[pair] += found.duel(*pair) == "win"
        return wins

    def summary(self) -> pd.DataFrame:
        table = self.ranks.rename(columns=lambda name: f"Rank on {name}")
        table.insert(0, "Average rank", self.ranks.mean(axis=1).round(2))
        return titled(table.sort_values("Average rank", kind="stable"))

    def duels(self) -> pd.DataFrame:
        """Wins / ties / losses of each row against each column, counted in tables."""
        wins, losses, count = self.wins, self.wins.T, len(self.tables)
        table = pd.DataFrame("", self.strategies, self.strategies)
        for one, other in combinations(self.strategies, 2):
            for pair in ((one, other), (other, one)):
                table.loc[pair] = _record(wins.loc[pair], losses.loc[pair], count)
        table["In all"] = [
            _record(wins.loc[one].sum(), losses.loc[one].sum(), count * (len(wins) - 1)) for one in self.strategies
        ]
        return titled(table).rename(columns=title_of)

    def verdict(self) -> str:
        if len(self.strategies) < 2 or len(next(iter(self.tables.values())).trials) < 2:
            return TOO_FEW
        if not self.wins.to_numpy().any():
            none = "Neither" if len(self.tables) == 2 else "No"
            return f"{none} table shows a clear difference between these strategies."
        means = self.ranks.mean(axis=1)
        best = list(means.index[means == means.min()])
        text = f"Over {len(self.tables)} tables, {in_words(best)} "
        text += f"{'ranks' if len(best) == 1 else 'rank'} best on average."
        if len(best) == 1:
            wins, losses, duels = (
                self.wins.loc[best[0]].sum(),
                self.wins[best[0]].sum(),
                self.ranks.size - len(self.tables),
            )
            text += (
                f" Against the others, table by table, it won {wins}, tied {duels - wins - losses} and lost {losses}."
            )
        return text

    def lines(self) -> pd.DataFrame:
        lines = {name: found.lines() for name, found in self.tables.items()}
        return pd.concat(lines, names=["table"]).reset_index("table").reset_index(drop=True)


def _record(wins: int, losses: int, duels: int) -> str:
    return f"{wins} / {duels - wins - losses} / {losses}"
