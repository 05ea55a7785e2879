"""A fair comparison of strategies on a labelled table."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from alcore.errors import InputError, choice, whole_number
from alcore.features.cells import Progress
from alcore.io.table import Table
from alcore.models import compile_models, make_trainer
from alcore.simulation.dataset import Dataset
from alcore.simulation.metrics import METRICS
from alcore.simulation.parallel import run_jobs
from alcore.simulation.protocols import MAX_POOL, PROTOCOLS
from alcore.simulation.results import Results
from alcore.simulation.trial import Run, record
from alcore.strategies.ensemble import Ensemble
from alcore.strategies.registry import STRATEGIES, make_strategy

DEFAULT_BUDGET = 100
# The oracle refits once for each expert at each step, so it follows only the first trials.
ORACLE_TRIALS = 8


@dataclass(eq=False)
class Comparison:
    """Calling it runs one trial. That depends on the trial's number alone, not on where it runs."""

    dataset: Dataset
    strategies: Sequence[str]
    model: Any = None
    metric: str = "accuracy"
    budget: int | None = None
    trials: int = 20
    seed: int = 0
    protocol: str = "standard"
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Whether to record what only the Compare page draws.
    charts: bool = False
    # For text: a sentence-embedding model, and whether the automatic model is told the classes' names.
    embeddings: str | None = None
    names: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.strategies, str) or not self.strategies:
            raise InputError("Choose a list of at least one strategy.")
        self._players = {name: self._player(name) for name in self.strategies}
        self.strategies = list(self._players)
        if strays := set(self.options) - set(self.strategies):
            raise InputError(f"There are options for {', '.join(sorted(strays))}, which is not being compared.")
        if self.model is None:
            self.model = "linear-svm" if self.protocol == "deal-paper" else "logistic"
        self._trainer, self._metric = make_trainer(self.model), choice("metric", self.metric, METRICS)
        self._protocol = choice("protocol", self.protocol, PROTOCOLS)
        whole_number("trials", self.trials, 1, 100_000)
        whole_number("seed", self.seed, 0, 2**32 - 1)
        if self.budget is not None:
            whole_number("budget", self.budget, 1, MAX_POOL)
        if (self.embeddings or self.names) and not (self.dataset.texts and self.protocol == "standard"):
            raise InputError("Embeddings and class names need a column of text, and the standard protocol.")
        if self.names and self.model != "auto":
            raise InputError("Only the automatic model reads the classes' names. Choose it, or leave them out.")
        if self.names or self.dataset.named or self.dataset.embedder:
            self.dataset = replace(self.dataset, named=self.names, embedder=None)

    def prepare(self, cache: Path | None = None, progress: Progress | None = None) -> None:
        """The slow work that all trials need. `run` does it if it has not been done."""
        if self.embeddings and self.dataset.embedder is None:
            self.dataset = self.dataset.embedded(self.embeddings, cache, progress)

    def _player(self, name: str) -> Any:
        options = dict(self.options.get(name, {}))
        if name == "albl" and self.protocol == "dqn-paper":
            options.setdefault("experts", ["uncertainty", "random", "quire"])
        # A trained policy goes by its own name.
        kind = "dqn" if "policy" in options else name
        player = make_strategy(kind, options)
        if STRATEGIES[kind].stand_in and len(self.dataset.classes) > 2:
            raise InputError(
                f"{name} is for two classes, and {self.dataset.name} has {len(self.dataset.classes)}. Leave it out."
            )
        return player

    def __call__(self, trial: int) -> dict[str, Run]:
        task = self._protocol(self.dataset, self._trainer, self.seed * 100_000 + trial)
        task.metric = self._metric
        budget = self.budget or (len(task.truth) // 2 if self.protocol == "deal-paper" else DEFAULT_BUDGET)
        watched = next((name for name, player in self._players.items() if isinstance(player, Ensemble)), None)
        return {
            name: record(
                task,
                player,
                budget,
                stop_at_target=self.protocol == "dqn-paper",
                states=self.charts and trial == 0,
                oracle=self.charts and name == watched and 0 < trial <= ORACLE_TRIALS,
            )
            for name, player in self._players.items()
        }

    def describe(self, results: Results) -> str:
        """What was really run: a small pool or a cancelled run gives less than was asked for."""
        trials = f"{len(results.trials)} of {self.trials} trials"
        short = self.budget and results.queries < self.budget and self.protocol != "dqn-paper"
        labels = f"{results.queries} labels" + (", all that the pool holds" if short else "")
        told = ", sentence embeddings" * bool(self.embeddings) + ", the classes' names" * self.names
        return f"{self.dataset.describe()} {trials} with the {self.model} model{told}, up to {labels}."

    def run(self, jobs: int | None = None, scheduler: str | None = None) -> Generator[dict[str, Run]]:
        if jobs not in (None, -1):
            whole_number("jobs", jobs, 1, 1024)
        self.prepare()
        return run_jobs(self, range(self.trials), jobs, scheduler)


def compare(
    table: Table,
    label: str,
    strategies: Sequence[str],
    *,
    model: Any = None,
    metric: str = "accuracy",
    budget: int | None = None,
    trials: int = 20,
    seed: int = 0,
    protocol: str = "standard",
    options: Mapping[str, Mapping[str, Any]] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    embeddings: str | None = None,
    names: bool = False,
) -> pd.DataFrame:
    """One line a step: strategy, trial, queries, accuracy, target, metric and score."""
    dataset = Dataset.from_table(table, label)
    comparison = Comparison(
        dataset, strategies, model, metric, budget, trials, seed, protocol, options or {}, False, embeddings, names
    )
    return Results(list(comparison.run(jobs, scheduler)), metric).lines()


def warm_up(worker: int) -> None:
    """Does a worker's imports and compiling ahead of its first trial."""
    import sklearn.mixture  # noqa: F401

    compile_models()
