"""Curves, tables and a verdict from the trials of a comparison."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.titles import title_of
from active_labeller.wording import counted
from alcore.arrays import Floats, Ints
from alcore.evaluation.paired import half_width, holm, mean_interval, outcome, p_value
from alcore.evaluation.trial import Run

# The oracle's winners are counted in stages of this many labels.
STAGE = 10
TOO_FEW = "To name a winner, compare at least two strategies over at least two trials."


@dataclass(frozen=True)
class Results:
    trials: list[dict[str, Run]]
    metric: str
    batch: int = field(default=1, kw_only=True)

    @property
    def strategies(self) -> list[str]:
        return list(self.trials[0])

    @property
    def target(self) -> float:
        return float(np.mean([run.target for run in self.runs(self.strategies[0])]))

    @property
    def queries(self) -> int:
        """How many labels the longest run asked for."""
        return max(len(run.scores) for trial in self.trials for run in trial.values()) - 1

    def runs(self, name: str) -> list[Run]:
        return [trial[name] for trial in self.trials]

    def lines(self) -> pd.DataFrame:
        """The table that `compare` returns. Its `target` and `score` are in the chosen metric."""
        lines = (
            (name, trial, queries, run.accuracies[queries], run.target, self.metric, run.scores[queries])
            for name in self.strategies
            for trial, run in enumerate(self.runs(name))
            for queries in self._fits(len(run.scores) - 1)
        )
        return pd.DataFrame(lines, columns=["strategy", "trial", "queries", "accuracy", "target", "metric", "score"])

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """Shape (trials, steps). A run that stopped early keeps its last score."""
        steps = self.queries + 1
        return {
            name: np.array([np.pad(run.scores, (0, steps - len(run.scores)), "edge") for run in self.runs(name)])
            for name in self.strategies
        }

    def curve(self, name: str) -> pd.DataFrame:
        mean, half = self.scores[name].mean(axis=0), np.nan_to_num(half_width(self.scores[name]), posinf=0)
        low, high = (mean - half).clip(0, 1), (mean + half).clip(0, 1)
        curve = pd.DataFrame({"labels": range(len(mean)), "value": mean, "low": low, "high": high})
        return curve.iloc[self._fits(self.queries)]

    def areas(self, name: str) -> Floats:
        """Each trial's mean score over its whole curve, with straight lines from one batch to the next."""
        steps, fits = np.arange(self.queries + 1), self._fits(self.queries)
        return np.array([np.interp(steps, fits, scores[fits]).mean() for scores in self.scores[name]])

    def _fits(self, queries: int) -> Ints:
        """The label counts at which the model was refitted. Between them, the recorded scores only repeat."""
        return np.r_[0 : queries : self.batch, queries]

    def _arrivals(self, name: str) -> list[int | None]:
        """For each trial, the labels until a refitted model first reaches the target, or None if none does."""
        arrivals = []
        for run in self.runs(name):
            fits = self._fits(len(run.scores) - 1)[1:]
            arrivals.append(next(iter(fits[np.array(run.scores)[fits] >= run.target]), None))
        return arrivals

    def labels_to_target(self, name: str) -> Floats:
        """For each trial. One that missed the target counts all the labels it used, which is a lower bound."""
        pairs = zip(self._arrivals(name), self.runs(name), strict=True)
        return np.array([arrival or len(run.scores) - 1 for arrival, run in pairs], dtype=float)

    def missed(self, name: str) -> NDArray[np.bool_]:
        """For each trial, whether it ended short of the target."""
        return np.array([arrival is None for arrival in self._arrivals(name)])

    def labels_saved(self, name: str) -> str:
        """Labels saved compared with Random, as text. Where either missed the target, only a bound is known."""
        ours, random = self.missed(name).any(), self.missed("random").any()
        if ours and random:
            return "not known: both missed the target" + " in some trials" * (not self.missed(name).all())
        saved = mean_interval(self.labels_to_target("random") - self.labels_to_target(name)).text()
        return f"{'at most ' * bool(ours)}{'at least ' * bool(random)}{saved}"

    def summary(self) -> pd.DataFrame:
        """Means with 95% intervals. Those against random are paired by trial."""
        rows = {}
        for name in self.strategies:
            labels, areas = self.labels_to_target(name), self.areas(name)
            reached = int((~self.missed(name)).sum())
            # No trial can reach the target before its first batch is in.
            needed = mean_interval(labels).within(min(self.batch, labels.min()), self.queries).text()
            if reached < len(labels):
                needed = f"more than {np.floor(labels.mean()):.0f}"
            rows[name] = {
                "Labels to reach the target": needed,
                "Trials that reached it": f"{reached} of {len(labels)}",
                "Average score, %": mean_interval(areas).within(0, 1).text(scale=100),
            }
            if "random" in self.strategies and name != "random":
                rows[name]["Labels saved compared with Random"] = self.labels_saved(name)
                rows[name]["Score above Random's, in percentage points"] = mean_interval(
                    areas - self.areas("random")
                ).text("+.1f", 100)
        return titled(pd.DataFrame(rows).T.fillna(""))

    def duel(self, one: str, other: str) -> str:
        """ "win", "tie" or "loss" for `one`. Every verdict and table uses this test: paired t-tests with Holm's
        correction.
        """
        if frozenset((one, other)) not in self._clear_pairs:
            return "tie"
        return "win" if self._merits(one).mean() > self._merits(other).mean() else "loss"

    def _merits(self, name: str) -> Floats:
        """The number that the test compares, for each trial. Higher is better."""
        return self.areas(name)

    @cached_property
    def _clear_pairs(self) -> set[frozenset[str]]:
        pairs = list(combinations(self.strategies, 2))
        clear = holm(np.array([p_value(self._merits(one) - self._merits(other)) for one, other in pairs]))
        return set(map(frozenset, compress(pairs, clear)))

    def unconfirmed(self) -> list[str]:
        """The strategies that tie with Random, although one of their ranges against it leaves out 0."""
        if "random" not in self.strategies:
            return []
        return [
            name
            for name in self.strategies
            if self.duel(name, "random") == "tie"
            and any(outcome(of(name), of("random")) != "tie" for of in (self._merits, self.labels_to_target))
        ]

    def duels(self) -> pd.DataFrame:
        """Each row's strategy against each column's."""
        table = pd.DataFrame("", self.strategies, self.strategies)
        for one in self.strategies:
            for other in self.strategies:
                if one != other:
                    table.loc[one, other] = self.duel(one, other)
        counts = [[int((row == word).sum()) for word in ("win", "tie", "loss")] for row in table.to_numpy()]
        table["Wins / ties / losses"] = [" / ".join(map(str, count)) for count in counts]
        return titled(table).rename(columns=title_of)

    def verdict(self) -> str:
        if len(self.strategies) < 2 or len(self.trials) < 2:
            return TOO_FEW
        best, *rest = sorted(self.strategies, key=lambda name: -self.areas(name).mean())
        level = [name for name in rest if self.duel(best, name) == "tie"]
        beaten = [name for name in rest if name not in level]
        if not beaten:
            if self._clear_pairs or self.unconfirmed():
                lead = f"After {len(self.trials)} trials, {title_of(best)} scores highest, but its lead could be luck."
                return f"{lead} More trials may settle it."
            return f"There is no clear difference between these strategies after {len(self.trials)} trials."
        if not level:
            text = f"On this table, {title_of(best)} wins: it did clearly better than {in_words(beaten)}."
        else:
            text = f"On this table, {title_of(best)} did clearly better than {in_words(beaten)}. "
            text += f"Its lead over {in_words(level)} could be luck."
        if "random" in beaten and not self.missed(best).any():
            saved = mean_interval(self.labels_to_target("random") - self.labels_to_target(best))
            if saved.low > 0:
                least = "at least " * bool(self.missed("random").any())
                labels = counted(round(saved.value), "label")
                text += f" On average, {title_of(best)} reached the target {least}{labels} sooner than Random."
        return text

    def oracle_wins(self) -> pd.DataFrame:
        """For each stage of ten labels, the share of trials in which each expert's rows would have helped most."""
        runs = [run for trial in self.trials for run in trial.values() if run.gains]
        if not runs:
            return pd.DataFrame()
        stages = pd.concat([stage_winners(pd.DataFrame(run.gains)) for run in runs])
        return stages.groupby(level=0).mean()


def stage_winners(gains: pd.DataFrame) -> pd.DataFrame:
    """From each expert's gain at each step, makes a row for each stage: 1 for its best expert, split on a tie."""
    means = gains.groupby(gains.index // STAGE * STAGE).mean()
    winners = means.ge(means.max(axis=1) - 1e-12, axis=0)
    return winners.div(winners.sum(axis=1), axis=0)


def titled(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(index=title_of).rename_axis("Strategy")


def in_words(strategies: list[str]) -> str:
    names = list(map(title_of, strategies))
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
