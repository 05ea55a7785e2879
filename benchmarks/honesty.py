"""Can the accuracy interval, the stopping advice and the list of doubtful labels be trusted?"""

from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from alcore import Project
from alcore.project.project import standing
from alcore.project.report import Standing
from alcore.simulation.dataset import Dataset
from alcore.simulation.paired import mean_interval
from alcore.strategies.registry import STRATEGIES
from benchmarks.harness import arguments, by_kind, held_out, markdown, publish, resumable, simulated_project

COVERAGE_SEEDS, COVERAGE_ANSWERS = 5, 60
STOPPING_SEEDS, STOPPING_ANSWERS = 6, 200
TARGETS = (0.6, 0.7, 0.8, 0.9)
DOUBT_SEEDS, DOUBT_ANSWERS, FLIPPED = 3, 150, 0.05


def at_the_end(steps: Iterable[Project]) -> Standing:
    return deque(map(standing, steps), 1)[0]


def true_accuracy(now: Standing, dataset: Dataset) -> float:
    """On every row that the model has not learned from."""
    assert now.guesses is not None
    return float(np.delete(now.guesses[0] == dataset.labels, list(now.ledger.taught)).mean())


def assisted_interval(now: Standing) -> list[float]:
    """Prediction-powered: the mean confidence on all rows, corrected by its error on the check rows."""
    assert now.guesses is not None
    confidence, (truth, guesses) = now.guesses[1], now.graded
    errors = (truth == guesses) - confidence[now.material.reserved[now.truth >= 0]]
    return list(np.clip(confidence.mean() + np.array(mean_interval(errors)[1:]), 0, 1))


def coverage(data: Path, name: str, strategy: str) -> list[list[float]]:
    dataset, found = held_out(data)[name], []
    for seed in range(COVERAGE_SEEDS):
        seed += 100 * list(STRATEGIES).index(strategy)
        now = at_the_end(simulated_project(dataset, seed, COVERAGE_ANSWERS, strategy=strategy, model="logistic"))
        if now.accuracy:
            found.append([true_accuracy(now, dataset), now.accuracy.low, now.accuracy.high, *assisted_interval(now)])
    return found


def stopping(data: Path, name: str, seed: int) -> dict[str, Any]:
    """The user looks after every label, and stops the first time that a target is called reached."""
    dataset, reached, levelled = held_out(data)[name], {}, None
    for project in simulated_project(dataset, seed, STOPPING_ANSWERS, model="logistic"):
        now = standing(project)
        for target in TARGETS:
            if now.accuracy and target not in reached and now.accuracy.low >= target:
                reached[target] = true_accuracy(now, dataset) < target
        if levelled is None and now.advice and now.advice.state == "levelled off":
            levelled = len(now.ledger.labels), reserved_accuracy(now, dataset)
    gain = levelled and [levelled[0], reserved_accuracy(now, dataset) - levelled[1]]
    return {"wrong": list(reached.values()), "levelled": gain}


def reserved_accuracy(now: Standing, dataset: Dataset) -> float:
    rows = now.material.reserved
    return float(np.mean(now.learner.view.fitted.predict(now.material.pool.features[rows]) == dataset.labels[rows]))


def doubts(data: Path, name: str, seed: int) -> list[int]:
    dataset = held_out(data)[name]
    now = at_the_end(simulated_project(dataset, seed, DOUBT_ANSWERS, FLIPPED))
    flipped = {row for row, label in now.ledger.labels.items() if label != dataset.labels[row]}
    return [len(flipped & set(now.doubts.index[: len(now.ledger.labels) // 10])), len(flipped)]


def main() -> None:
    options = arguments(__doc__)
    sets = held_out(options.data)
    kinds = by_kind(sets)
    found = resumable(coverage, [(name, strategy) for name in sets for strategy in STRATEGIES], options)

    def covered(strategies: list[str], names: list[str], first: int = 1) -> str:
        runs = np.concatenate([np.reshape(found[name, one], (-1, 5)) for name in names for one in strategies])
        truth, low, high = runs[:, [0, first, first + 1]].T
        share = np.mean((low <= truth) & (truth <= high))
        return f"{share:.1%} of {len(runs)}, {100 * np.mean(high - low):.0f} points wide"

    rows: list[list[Any]] = [[one, *(covered([one], names) for names in kinds.values())] for one in STRATEGIES]
    for title, first in (("**all**", 1), ("all, narrowed by the model's confidence (not used)", 3)):
        rows.append([title, *(covered(list(STRATEGIES), names, first) for names in kinds.values())])
    publish("coverage", markdown(["interval holds the truth", *kinds], rows))

    stops = resumable(stopping, [(name, seed) for name in sets for seed in range(STOPPING_SEEDS)], options)
    caught = resumable(doubts, [(name, seed) for name in sets for seed in range(DOUBT_SEEDS)], options)
    columns = []
    for names in kinds.values():
        runs = [run for (name, _), run in stops.items() if name in names]
        wrong = [one for run in runs for one in run["wrong"]]
        at, gains = np.array([run["levelled"] for run in runs if run["levelled"]]).T
        hits, flips = np.array([counts for (name, _), counts in caught.items() if name in names]).T
        columns.append(
            [
                f"{sum(wrong)} of {len(wrong)} ({np.mean(wrong):.1%})",
                f"{len(at)} of {len(runs)}, at a median of {np.median(at):.0f} answers",
                mean_interval(gains).text("+.1f", 100),
                f"{hits.sum()} of {flips.sum()} ({hits.sum() / flips.sum():.0%})",
            ]
        )
    titles = [
        '"reached" was wrong',
        'projects called "levelled off"',
        f"points gained from then to {STOPPING_ANSWERS} answers",
        "flipped labels in the most doubted tenth",
    ]
    publish("stopping", markdown(["", *kinds], zip(titles, *columns, strict=True)))


if __name__ == "__main__":
    main()
