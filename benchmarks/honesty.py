"""Can the accuracy interval, the stopping advice and the list of doubtful labels be trusted?"""

from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from alcore import Project
from alcore.project.project import report_of
from alcore.project.report import Report
from alcore.simulation.dataset import Dataset
from alcore.simulation.paired import mean_interval
from alcore.strategies.registry import STRATEGIES
from benchmarks.harness import arguments, by_kind, held_out, markdown, publish, resumable, simulated_project

COVERAGE_SEEDS, COVERAGE_ANSWERS = 5, 60
STOPPING_SEEDS, STOPPING_ANSWERS = 6, 200
TARGETS = (0.6, 0.7, 0.8, 0.9)
DOUBT_SEEDS, DOUBT_ANSWERS, FLIPPED = 3, 150, 0.05


def at_the_end(steps: Iterable[Project]) -> Report:
    return deque(map(report_of, steps), 1)[0]


def true_accuracy(report: Report, dataset: Dataset) -> float:
    """On every row that the model has not learned from."""
    assert report.guesses is not None
    return float(np.delete(report.guesses[0] == dataset.labels, list(report.state.training_rows)).mean())


def assisted_interval(report: Report) -> list[float]:
    """Prediction-powered: the mean confidence on all rows, corrected by its error on the check rows."""
    assert report.guesses is not None
    confidence, (truth, guesses) = report.guesses[1], report.graded
    errors = (truth == guesses) - confidence[report.data.holdout[report.truth >= 0]]
    return list(np.clip(confidence.mean() + np.array(mean_interval(errors)[1:]), 0, 1))


def coverage(data: Path, name: str, strategy: str) -> list[list[float]]:
    dataset, found = held_out(data)[name], []
    for seed in range(COVERAGE_SEEDS):
        seed += 100 * list(STRATEGIES).index(strategy)
        report = at_the_end(simulated_project(dataset, seed, COVERAGE_ANSWERS, strategy=strategy, model="logistic"))
        if report.accuracy:
            found.append(
                [true_accuracy(report, dataset), report.accuracy.low, report.accuracy.high, *assisted_interval(report)]
            )
    return found


def stopping(data: Path, name: str, seed: int) -> dict[str, Any]:
    """The user looks after every label, and stops the first time that a target is called reached."""
    dataset, reached, levelled = held_out(data)[name], {}, None
    for project in simulated_project(dataset, seed, STOPPING_ANSWERS, model="logistic"):
        report = report_of(project)
        for target in TARGETS:
            if report.accuracy and target not in reached and report.accuracy.low >= target:
                reached[target] = true_accuracy(report, dataset) < target
        if levelled is None and report.advice and report.advice.state == "levelled off":
            levelled = len(report.state.labels), reserved_accuracy(report, dataset)
    gain = levelled and [levelled[0], reserved_accuracy(report, dataset) - levelled[1]]
    return {"wrong": list(reached.values()), "levelled": gain}


def reserved_accuracy(report: Report, dataset: Dataset) -> float:
    rows = report.data.holdout
    return float(
        np.mean(report.learner.view.fitted.predict(report.learner.view.pool.features[rows]) == dataset.labels[rows])
    )


def doubts(data: Path, name: str, seed: int) -> list[int]:
    dataset = held_out(data)[name]
    report = at_the_end(simulated_project(dataset, seed, DOUBT_ANSWERS, FLIPPED))
    flipped = {row for row, label in report.state.labels.items() if label != dataset.labels[row]}
    return [len(flipped & set(report.doubts.index[: len(report.state.labels) // 10])), len(flipped)]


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
