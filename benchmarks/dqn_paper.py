"""Reproduces Tables 1 and 2 of the DQN paper."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from active_labeller.comparisons.dataset import Dataset
from alcore.evaluation.protocols import dqn_paper_task
from alcore.models import make_estimator
from alcore.strategies.base import Strategy
from alcore.strategies.policy import Policy
from alcore.strategies.registry import make_strategy
from alcore.training.schedule import PRESETS
from benchmarks.harness import arguments, datasets, markdown, publish, result_path, resumable

SETS = "adult australian breast_cancer diabetes flare_solar german heart mushrooms waveform wdbc".split()  # noqa: SIM905
# Table 1. Its columns 5 and 6 are german and heart, though the text says the reverse.
PUBLISHED: dict[str, list] = {
    "random": [50.78, 25.31, 25.65, 30.33, 15.57, 44.83, 20.80, 42.81, 45.28, 19.36],
    "uncertainty": [41.83, 13.53, 27.07, 27.84, 15.50, 37.10, 15.60, 15.60, 23.83, 7.25],
    "quire": [58.33, 30.02, 33.33, 37.12, 9.02, 57.58, 20.30, 42.9, 36.49, 15.45],
    "albl": [55.66, 29.79, 31.84, 33.62, 10.91, 50.71, 21.02, 39.12, 41.23, 16.16],
    "lal-ind": [59.39, 20.88, 20.85, 26.63, 15.31, 44.14, 18.16, 24.15, 39.13, 11.22],
    "lal-iter": [63.29, 20.24, 21.79, 28.03, 14.84, 40.38, 19.90, 25.2, 36.97, 10.39],
    "leave-one-out": [37.52, 14.15, 18.79, 26.77, 14.67, 32.16, 15.06, 21.94, 20.91, 7.09],
    "no-transfer": [None, 15.01, 16.14, 24.40, None, 23.26, 14.65, 16.47, 18.06, 7.14],
}
TRIALS = {"lal-ind": 50, "lal-iter": 50, "quire": 200, "albl": 200}
NO_TRANSFER = [name for name, value in zip(SETS, PUBLISHED["no-transfer"], strict=True) if value]
# Table 2: (model, pool, our trials) -> random's labels, and the change in percent by uncertainty and the DQN.
TABLE_2 = {
    ("logistic", 100, 500): (32.07, -28.80, -34.71),
    ("logistic", 200, 200): (80.06, -29.61, -39.96),
    ("logistic", 500, 200): (51.59, -31.49, -37.75),
    ("svm", 100, 100): (30.87, -7.81, -28.35),
}


def half(dataset: Dataset, which: int) -> Dataset:
    rows = np.random.default_rng(0).permutation(len(dataset.labels))[which::2]
    return replace(dataset, frame=dataset.frame.iloc[rows], labels=dataset.labels[rows])


def policies(data: Path, scenario: str, name: str) -> str:
    """The set `name` picks no checkpoint: validation uses new splits of the training tables."""
    from alcore.training.dqn_paper import train

    sets = datasets(data / "dqn_paper")
    others = [sets[other] for other in SETS[1:] if other != name]
    training, preset = (others, "full") if scenario == "leave-one-out" else ([half(sets[name], 0)], "quick")
    schedule = replace(PRESETS[preset], regroup=False)
    arrays = [dataset.arrays for dataset in training]
    return Policy("paper", train(arrays, arrays, make_estimator("logistic"), schedule, 0), {}).to_json()


def strategies(method: str, name: str) -> list[Strategy]:
    if method in ("leave-one-out", "no-transfer"):
        # Adult is never trained on, and the nine policies take turns on it.
        paths = [result_path(policies, (method, one)) for one in (SETS[1:] if name == "adult" else [name])]
        return [Policy.from_json(json.loads(path.read_bytes())).strategy() for path in paths]
    options = {"experts": ["uncertainty", "random", "quire"]} if method == "albl" else {}
    return [make_strategy(method.removesuffix("-half"), options)]


def durations(data: Path, method: str, name: str, model: str, pool: int, trials: int) -> list[int]:
    dataset, players = datasets(data / "dqn_paper")[name], strategies(method, name)
    dataset = half(dataset, 1) if method in ("no-transfer", "random-half") else dataset
    tasks = (dqn_paper_task(dataset.arrays, make_estimator(model), seed, pool) for seed in range(trials))
    return [task.duration(players[seed % len(players)]) for seed, task in enumerate(tasks)]


def main() -> None:
    options = arguments(__doc__)

    def means(method: str, model: str = "logistic", pool: int = 100, trials: int = 500) -> list[float | None]:
        names = NO_TRANSFER if method in ("no-transfer", "random-half") else SETS
        jobs = [(method, name, model, pool, trials) for name in names]
        found = {job[1]: float(np.mean(one)) for job, one in resumable(durations, jobs, options).items()}
        return [found.get(name) for name in SETS]

    def row(title: str, trials: int | str, values: list) -> list:
        mean = float(np.mean([value for value in values if value]))
        return [title, trials, *(value or "" for value in values), f"**{mean:.1f}**"]

    resumable(policies, [("leave-one-out", name) for name in SETS[1:]], options)
    rows = []
    for (model, pool, trials), (labels, *changes) in TABLE_2.items():
        methods = ("random", "uncertainty", "leave-one-out")
        baseline, *ours = (np.array(means(method, model, pool, trials), float).mean() for method in methods)
        cells = [f"{100 * (a / baseline - 1):+.1f}% ({b:+.1f}%)" for a, b in zip(ours, changes, strict=True)]
        rows.append([f"{model}, pool of {pool}", trials, f"{baseline:.1f} ({labels:.1f})", *cells])
    publish("dqn-table-2", markdown(["ours (paper)", "trials", "random", "uncertainty", "DQN"], rows))

    rows = []
    for method, published in PUBLISHED.items():
        if method == "no-transfer":
            resumable(policies, [(method, name) for name in NO_TRANSFER], options)
        title, trials = (
            f"DQN, {method}" if method.count("-") and "lal" not in method else method,
            TRIALS.get(method, 500),
        )
        rows += [row(title, trials, means(method, trials=trials)), row("*paper*", 500, published)]
    rows.append(row("random, on no-transfer's halves", 500, means("random-half")))
    publish("dqn-table-1", markdown(["labels to target", "trials", *SETS, "mean"], rows))


if __name__ == "__main__":
    main()
