"""The shipped policies, by the DQN paper's protocol and on full pools, on tables that they never saw."""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_iris

from active_labeller import read_table
from active_labeller.comparisons.dataset import Dataset
from alcore.evaluation.paired import mean_interval
from alcore.evaluation.protocols import deal_paper_task, dqn_paper_task
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy
from benchmarks.harness import ROOT, arguments, by_kind, datasets, markdown, publish, resumable

STRATEGIES = ("random", "uncertainty", "dqn-paper", "evolved", "dqn")
TRIALS, FULL_TRIALS, BUDGET = 500, 20, 100


def many_class_sets(data: Path) -> dict[str, Dataset]:
    bundled = {"digits": load_digits, "iris": load_iris}
    sets = {name: Dataset.from_table(read_table(load(as_frame=True).frame), "target") for name, load in bundled.items()}
    sets["penguins"] = Dataset.from_table(read_table(ROOT / "sample_data" / "penguins.csv"), "species")
    return sets | {name: datasets(data / "deal_paper")[name] for name in ("wine", "letter")}


def shipped_durations(data: Path, name: str, strategy: str) -> list[int]:
    dataset, player = datasets(data / "dqn_paper")[name], make_strategy(strategy)
    return [dqn_paper_task(dataset.arrays, make_estimator("logistic"), seed).duration(player) for seed in range(TRIALS)]


def full_pool(data: Path, name: str, strategy: str) -> list[float]:
    dataset = datasets(data / "dqn_paper").get(name) or many_class_sets(data)[name]
    tasks = (deal_paper_task(dataset.arrays, make_estimator("logistic"), seed, 4000) for seed in range(FULL_TRIALS))
    return [100 * float(task.curve(make_strategy(strategy), BUDGET).mean()) for task in tasks]


def main() -> None:
    options = arguments(__doc__)
    binary, many = datasets(options.data / "dqn_paper"), many_class_sets(options.data)
    found = resumable(shipped_durations, [(name, one) for name in binary for one in STRATEGIES], options)
    rows = []
    for strategy in STRATEGIES:
        saved = []
        for names in (list(binary), *by_kind(binary).values()):
            ours, random = (np.mean([found[name, one] for name in names], axis=0) for one in (strategy, "random"))
            saved.append("" if strategy == "random" else mean_interval((random - ours) / random.mean()).text(scale=100))
        means = [float(np.mean(found[name, strategy])) for name in binary]
        rows.append([strategy, *means, f"**{np.mean(means):.1f}**", *saved])
    header = ["labels to target", *binary, "mean", "% fewer than random", "real sets", "generated"]
    publish("policy-protocol", markdown(header, rows))

    found = resumable(full_pool, [(name, one) for name in (*binary, *many) for one in STRATEGIES], options)
    groups = {name: [name] for name in (*binary, *many)}
    groups |= {f"**two classes, {kind}**": names for kind, names in by_kind(binary).items()}
    rows = []
    for title, names in (groups | {"**more classes, real**": list(many)}).items():
        areas = {one: np.mean([found[name, one] for name in names], axis=0) for one in STRATEGIES}
        leads = [mean_interval(areas["dqn"] - areas[other]).text("+.1f") for other in ("uncertainty", "random")]
        rows.append([title, *(float(area.mean()) for area in areas.values()), *leads])
    publish("policy-pools", markdown(["mean accuracy, %", *STRATEGIES, "dqn - uncertainty", "dqn - random"], rows))


if __name__ == "__main__":
    main()
