"""Does a project stay quick as its labels grow, and when it is opened again? Times are the processor's, on one core."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from active_labeller import Project, read_table
from active_labeller.project.project import report_of
from alcore.evaluation.paired import mean_interval
from benchmarks.harness import arguments, markdown, publish, resumable

FEW, MANY = 300, 3000
# More than the labels between two refits at MANY.
STEPS = 120
ACCURACY_TRIALS, ACCURACY_STEPS = 6, 150


def labelled_table(data: Path, name: str) -> tuple[pd.DataFrame, np.ndarray]:
    if name == "2,000 numbers":
        numbers, classes = make_classification(6000, 2000, n_informative=30, n_classes=3, random_state=0)
        return pd.DataFrame(numbers.round(2)).add_prefix("x"), classes.astype(str)
    folder = "corpus" if name == "magic" else "text"
    frame = read_table(data / folder / f"{name}.csv.gz").frame
    return frame.drop(columns="label"), frame["label"].to_numpy(str)


def project_with(folder: str, frame: pd.DataFrame, truth: np.ndarray, labels: int, seed: int = 0) -> Project:
    known = np.random.default_rng(seed).permutation(len(frame)) < labels
    table = read_table(frame.assign(known=np.where(known, truth, "")))
    return Project.create(Path(folder) / "long.alcore", table, None, "known", check_every=0, seed=seed, unlabelled=[])


def step(project: Project, truth: np.ndarray) -> None:
    question = project.ask()
    assert question is not None
    project.answer(question, truth[question.row])


def timed(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def step_costs(data: Path, name: str, labels: int) -> list[float]:
    """The mean, median and slowest step, and the time to rank the doubtful labels."""
    frame, truth = labelled_table(data, name)
    with TemporaryDirectory() as folder:
        project = project_with(folder, frame, truth, labels)
        costs = [timed(lambda: step(project, truth)) for _ in range(STEPS)]
        return [float(np.mean(costs)), float(np.median(costs)), max(costs), timed(lambda: report_of(project).doubts)]


def schedule_trial(data: Path, name: str, seed: int) -> list[float]:
    """Mean accuracy on the unlabelled rows over answers from FEW on: by the schedule, and refitting at every label."""
    (frame, truth), means = labelled_table(data, name), []
    for every_label in (150, 10**6):
        with TemporaryDirectory() as folder, patch("alcore.pool.EVERY_LABEL", every_label):
            project, scores = project_with(folder, frame, truth, FEW, seed), []
            for count in range(1, ACCURACY_STEPS + 1):
                step(project, truth)
                if count % 10 == 0 and (guesses := report_of(project).guesses):
                    right = np.array(project.classes)[guesses[0]] == truth
                    scores.append(100 * np.delete(right, list(project.labels)).mean())
            means.append(float(np.mean(scores)))
    return means


def reopening(data: Path, name: str, rows: int) -> list[float]:
    """Creating and reopening, each up to the first question. The texts are repeated, with a number each."""
    texts = labelled_table(data, name)[0].iloc[:, -1]
    table = read_table(pd.DataFrame({"text": [f"{row} {text}" for row, text in enumerate(np.resize(texts, rows))]}))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "text.alcore"
        return [
            timed(lambda: Project.create(path, table, ["card", "transfer"]).ask()),
            timed(lambda: Project.open(path).ask()),
        ]


def audit_reopening(data: Path, rows: int) -> list[float]:
    """Opening a check of labels, up to its first question: the first time, and again."""
    frame = read_table(data / "text" / "banking77.csv.gz").frame.sample(rows, random_state=0, ignore_index=True)
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder) / "check.alcore", frame, label_column="label")
        project.set_goal("check")
        return [timed(lambda: Project.open(project.path).ask()) for _ in range(2)]


def main() -> None:
    options, tables, big = arguments(__doc__), ("banking77", "2,000 numbers"), ("banking77", "german_news")
    costs = resumable(step_costs, [(name, labels) for name in tables for labels in (FEW, MANY)], options)
    steps = [
        [
            name,
            f"{labels:,}",
            f"{1000 * mean:.0f} (**{mean / costs[name, FEW][0]:.1f}x**)",
            f"{1000 * median:.0f}",
            *rest,
        ]
        for (name, labels), (mean, median, *rest) in costs.items()
    ]
    opened = resumable(reopening, list(zip(big, (500_000, 5000), strict=True)), options)
    opens = [
        [f"{rows:,} texts of {name}", *times, f"**{times[1] / times[0]:.0%}**"]
        for (name, rows), times in opened.items()
    ]
    [(first, again)] = resumable(audit_reopening, [(5000,)], options).values()
    opens.append(["a check of 5,000 labels of banking77", first, again, f"**{again / first:.0%}**"])
    sets = ("banking77", "magic")
    trials = resumable(schedule_trial, [(name, seed) for name in sets for seed in range(ACCURACY_TRIALS)], options)
    changes = [
        [name, mean_interval([np.subtract(*trials[name, seed]) for seed in range(ACCURACY_TRIALS)]).text("+.2f")]
        for name in sets
    ]
    parts = [
        markdown(["table", "labels", "mean step, ms", "median, ms", "slowest, s", "doubtful labels, s"], steps),
        markdown(["table", "the schedule's change in mean accuracy, points"], changes),
        markdown(["table", "creating, s", "reopening, s", "ratio"], opens),
    ]
    publish("long-project", "\n\n".join(parts))


if __name__ == "__main__":
    main()
