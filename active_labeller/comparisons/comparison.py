"""A fair comparison of strategies on a labelled table."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from active_labeller.added_strategies import load_added_strategies
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.find_results import FindResults
from active_labeller.comparisons.finding import search_task
from active_labeller.comparisons.protocols import PROTOCOLS
from active_labeller.comparisons.results import Results, in_words
from active_labeller.features.cells import Progress
from active_labeller.features.model_choice import chosen_models
from active_labeller.features.term_features import reads_terms
from active_labeller.goals.find_rows import USUAL_RECALL
from active_labeller.labels.classes import class_key
from active_labeller.tables.read import as_table
from active_labeller.tables.table import Table
from active_labeller.titles import MODEL_TITLES, title_of
from active_labeller.wording import counted, free_name, listed
from alcore.errors import InputError, choice, number, whole_number
from alcore.evaluation.metrics import METRICS
from alcore.evaluation.parallel import run_jobs
from alcore.evaluation.protocols import MAX_POOL
from alcore.evaluation.trial import Run, Tick, no_tick, record
from alcore.models import compile_models, make_estimator
from alcore.strategies.ensemble import Ensemble
from alcore.strategies.registry import STRATEGIES, make_strategy

DEFAULT_BUDGET, MAX_BATCH = 100, 1000
# The oracle (see `alcore.evaluation.trial`) refits for each expert at each step, so it runs in only a few trials.
ORACLE_TRIALS = 8


@dataclass(eq=False)
class Comparison:
    """The settings of a comparison. Call it with a trial's number to run that trial, on any machine with the same
    result.
    """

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
    # An embedding model for the text or the pictures, and whether the automatic model is told the classes' names.
    embeddings: str | None = None
    names: bool = False
    # How many rows are asked between two fits of the model.
    batch: int = 1
    finding: ClassVar[bool] = False

    def __post_init__(self) -> None:
        load_added_strategies()
        whole_number("batch", self.batch, 1, MAX_BATCH)
        if isinstance(self.strategies, str):
            raise InputError(f"Give the strategies as a list, such as [{self.strategies!r}].")
        if not self.strategies:
            raise InputError("Choose at least one strategy to compare.")
        self._players = {name: self._player(name) for name in self.strategies}
        self.strategies = list(self._players)
        if strays := set(self.options) - set(self.strategies):
            raise InputError(f"There are options for {', '.join(sorted(strays))}, which is not being compared.")
        if self.model is None:
            self.model = "linear-svm" if self.protocol == "deal-paper" else "logistic"
        self._estimator, self._metric = make_estimator(self.model), choice("metric", self.metric, METRICS)
        choice("protocol", self.protocol, PROTOCOLS)
        whole_number("trials", self.trials, 1, 100_000)
        whole_number("seed", self.seed, 0, 2**32 - 1)
        if self.budget is not None:
            whole_number("budget", self.budget, 1, MAX_POOL)
        self._text_model, self._picture_model, for_names = chosen_models(self.embeddings, self.dataset.columns)
        if for_names:
            raise InputError(
                'A comparison of pictures cannot use the classes\' names. Leave "names" out of the embeddings.'
            )
        if (self._text_model or self.names) and not (self.dataset.texts and self.protocol == "standard"):
            raise InputError(
                "Text embeddings and class names work only on a table with a column of text, and with the standard "
                "protocol. Leave them out."
            )
        self._reads_terms, self._prepared = reads_terms(self.model, self.dataset.columns), False
        if self.names and self.model != "auto":
            raise InputError("Only the Automatic model can use the classes' names. Choose it, or leave the names out.")
        if self.names or self.dataset.named or self.dataset.embedder:
            self.dataset = replace(self.dataset, named=self.names, embedder=None)

    def prepare(self, cache: Path | None = None, progress: Progress | None = None) -> None:
        """Computes the embeddings that all trials share. `run` calls it if the caller has not."""
        if not self._prepared:
            dataset = self.dataset.embedded(self._text_model, cache, progress) if self._text_model else self.dataset
            self.dataset, self._prepared = dataset.with_vectors(self._picture_model, cache, progress), True

    def _player(self, name: str) -> Any:
        options = dict(self.options.get(name, {}))
        if name == "albl" and self.protocol == "dqn-paper":
            options.setdefault("experts", ["uncertainty", "random", "quire"])
        # A user's policy is listed under its own name, but is built like the DQN.
        kind = "dqn" if "policy" in options else name
        player = make_strategy(kind, options, self.finding)
        if STRATEGIES[kind].stand_in and len(self.dataset.classes) > 2 and not self.finding:
            raise InputError(
                f"{title_of(name)} works only for two classes, but {self.dataset.name} has "
                f"{len(self.dataset.classes)}. Remove it from the strategies."
            )
        return player

    def __call__(self, trial: int, tick: Tick = no_tick) -> dict[str, Run]:
        task = PROTOCOLS[self.protocol](self.dataset, self._estimator, self.seed * 100_000 + trial)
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
                tick=tick,
                batch=self.batch,
            )
            for name, player in self._players.items()
        }

    def results(self, trials: list[dict[str, Run]]) -> Results:
        return Results(trials, self.metric, batch=self.batch)

    @property
    def flags(self) -> dict[str, Any]:
        """The command's flags that take a value."""
        flags = {flag: getattr(self, flag) for flag in ("model", "metric", "budget", "trials", "seed", "embeddings")}
        return flags | ({"batch": self.batch} if self.batch > 1 else {})

    def describe(self, results: Results) -> str:
        """What was really run, which a small table or a cancel makes less than was asked for."""
        short = self.budget and results.queries < self.budget and self.protocol != "dqn-paper"
        labels = counted(results.queries, "label") + ", which is every row that it could choose" * bool(short)
        return f"Simulated on {self.dataset.describe()} {self._trials_run(results)} of up to {labels}. {self._setup()}"

    def _trials_run(self, results: Results) -> str:
        return f"Each strategy ran {counted(len(results.trials), 'trial')}"

    def _setup(self) -> str:
        model = MODEL_TITLES[self.model].title if isinstance(self.model, str) else self.model
        extras = {
            "sentence embeddings": self._text_model,
            "picture embeddings": self._picture_model,
            "the classes' names": self.names,
        }
        told = " and ".join(extra for extra, used in extras.items() if used)
        batches = f" Rows were asked {self.batch} at a time." * (self.batch > 1)
        return f"The model was {model}{f', with {told}' * bool(told)}.{batches}"

    def run(self, jobs: int | None = None, scheduler: str | None = None) -> Generator[dict[str, Run]]:
        if jobs not in (None, -1):
            whole_number("jobs", jobs, 1, 1024)
        self.prepare()
        return run_jobs(self, range(self.trials), jobs, scheduler)


@dataclass(eq=False)
class FindComparison(Comparison):
    """How many rows each strategy reads to find a share of one class. The other classes count as one."""

    find: str = ""
    recall: float = USUAL_RECALL
    finding: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.metric != "accuracy" or self.protocol != "standard":
            raise InputError(
                "A search for one class is always measured by the rows read. Leave out the metric and the protocol."
            )
        self.model = "auto" if self.model is None else self.model
        super().__post_init__()
        self.recall = number("recall", self.recall, 0.01, 1)
        if self.embeddings and self._reads_terms:
            raise InputError(
                "When it searches a text for one class, the Automatic model reads words and not embeddings. "
                "Choose another model, or leave the embeddings out."
            )
        classes = self.dataset.classes
        alike = [name for name in classes if class_key(name) == class_key(str(self.find))]
        if not alike:
            raise InputError(f"There is no class {self.find!r} to find. The classes: {listed(classes, 12)}.")
        self.find = self.find if self.find in alike else alike[0]
        self._wanted = self.dataset.labels == classes.index(self.find)

    def __call__(self, trial: int, tick: Tick = no_tick) -> dict[str, Run]:
        phrase = self.dataset.phrases[self.dataset.classes.index(self.find)] if self.names else ""
        task = search_task(
            self.dataset, self._wanted, self.model, self.seed * 100_000 + trial, phrase, self._reads_terms
        )
        budget = self.budget or len(self._wanted)
        return {
            name: task.record(player, self.recall, budget, tick, self.batch) for name, player in self._players.items()
        }

    def results(self, trials: list[dict[str, Run]]) -> FindResults:
        return FindResults(trials, "recall", len(self._wanted), int(self._wanted.sum()))

    @property
    def flags(self) -> dict[str, Any]:
        return {"find": self.find, "recall": self.recall} | super().flags | {"metric": None}

    def describe(self, results: Results) -> str:
        cut = list(filter(self.results(results.trials).cut, self.strategies))
        limit = f"the limit of {results.queries:,} rows"
        short = f" In at least one, {in_words(cut)} reached {limit} before finding enough." if cut else ""
        wanted = f"The class to find is “{self.find}”, with {counted(int(self._wanted.sum()), 'row')}."
        return f"Simulated on {self.dataset.describe()} {wanted} {self._trials_run(results)}.{short} {self._setup()}"


def make_comparison(*settings: Any, find: str | None, recall: float | None, **more: Any) -> Comparison:
    if find is not None:
        more |= {"find": find, "recall": USUAL_RECALL if recall is None else recall}
        return FindComparison(*settings, **more)
    if recall is not None:
        raise InputError("The option recall needs a class to find. Name one with the option find.")
    return Comparison(*settings, **more)


def make_comparisons(datasets: Sequence[Dataset], **settings: Any) -> dict[str, Comparison]:
    """One comparison for each table, by a unique name. Embeddings and names go to the tables that can use them."""
    if settings.get("find") is not None and len(datasets) > 1:
        raise InputError("A search for one class works on one table at a time. Give only one table.")
    comparisons: dict[str, Comparison] = {}
    model = settings.get("embeddings")
    for dataset in datasets:
        plain: dict[str, Any] = {"names": False} if any(one.texts for one in datasets) and not dataset.texts else {}
        if model and any(one.takes(model) for one in datasets) and not dataset.takes(model):
            plain["embeddings"] = None
        given: dict[str, Any] = {"find": None, "recall": None} | settings | plain
        comparisons[free_name(dataset.name, comparisons)] = make_comparison(dataset, **given)
    return comparisons


def compare(
    table: Table | pd.DataFrame,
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
    find: str | None = None,
    recall: float | None = None,
    batch: int = 1,
) -> pd.DataFrame:
    """Simulate labelling a table with each strategy, and return the learning curves.

    Each trial splits the table at random into rows to choose from and rows to test on. Every strategy gets the same
    splits and starting rows, and is answered from the `label` column. Pass the result to `plot` to draw it.

    Parameters
    ----------
    table : Table or DataFrame
        The rows, from `read_table` or pandas. Rows with a blank label are left out.
    label : str
        The column that holds each row's true class.
    strategies : sequence of str
        The names of built-in or registered strategies, such as "uncertainty", "dqn", "deal" and "random".
    model : str or scikit-learn classifier, optional
        "auto", "logistic", "linear-svm", "svm" or "forest". The default is "logistic", but "auto" with `find`, and
        "linear-svm" with the protocol "deal-paper".
    metric : str
        How the model is scored: "accuracy", "balanced-accuracy", "macro-f1" or "auc".
    budget : int, optional
        The most labels that a strategy may ask for in one trial. The default is 100, but every row with `find`, and
        half of the rows to choose from with the protocol "deal-paper".
    trials : int
        How many random splits to run.
    seed : int
        The same seed gives the same result.
    protocol : str
        How a trial is set up: "standard" (70% of the rows to choose from), or "dqn-paper" or "deal-paper" to follow
        one of those papers.
    options : dict, optional
        Options for single strategies, such as ``{"deal": {"restart": 20}}``.
    jobs : int, optional
        How many processes to use. The default is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, to run the trials on a cluster.
    embeddings : str, optional
        The name or folder of a pretrained model that turns the table's text or pictures into numbers.
    names : bool
        Whether the "auto" model may use what the classes' names mean. It needs a column of text.
    find : str, optional
        A class to search for. The strategies are then compared by how many rows they read to find it.
    recall : float, optional
        With `find`, the share of that class's rows at which a run stops. The default is 0.95.
    batch : int
        How many rows are asked before the model is fitted again.

    Returns
    -------
    DataFrame
        One row for each step of each run, with the columns strategy, trial, queries (the labels asked so far),
        accuracy, target, metric and score. The score and the target are in the chosen metric, and the target is 98%
        of the score with every label. With `find`, each step is one row read, the column found replaces accuracy,
        the score is the share found, and the target is `recall`.

    Examples
    --------
    >>> table = pd.DataFrame({"height": range(40), "size": ["small"] * 20 + ["large"] * 20})
    >>> lines = compare(table, "size", ["uncertainty", "random"], budget=5, trials=2, jobs=1)
    >>> lines.groupby("strategy")["queries"].max().to_dict()
    {'random': 5, 'uncertainty': 5}
    """
    dataset = Dataset.from_table(as_table(table), label)
    settings = (dataset, strategies, model, metric, budget, trials, seed, protocol, options or {})
    comparison = make_comparison(*settings, embeddings=embeddings, names=names, find=find, recall=recall, batch=batch)
    return comparison.results(list(comparison.run(jobs, scheduler))).lines()


def warm_up(worker: int) -> None:
    """Does a worker's imports and compiling ahead of its first trial."""
    import sklearn.mixture  # noqa: F401

    compile_models()
