"""Wrong labels found among as many rows as were flipped, beside cleanlab."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from active_labeller import Project, read_table
from active_labeller.comparisons.dataset import Dataset
from active_labeller.features.matrix import Features
from active_labeller.project.project import journal_of
from alcore.arrays import Floats, Ints, unit
from alcore.estimation.label_quality import cross_validated
from alcore.models.label_noise import label_quality
from benchmarks.harness import arguments, held_out, markdown, publish, resumable

TEXTS, TABLES = ("banking77", "german_news"), ("letter", "segment", "magic", "wdbc", "diabetes")
ROWS, FLIPPED, SEEDS = 3000, 0.1, range(2)
FLIPS = {"random": "to any class", "similar": "to the most similar class"}


def flipped(labels: Ints, features: Floats, how: str, rng: np.random.Generator) -> Ints:
    size = labels.max() + 1
    centres = unit(np.array([features[labels == label].mean(axis=0) for label in range(size)]) - features.mean(axis=0))
    nearest = (centres @ centres.T - 9 * np.eye(size)).argmax(axis=1)
    other = nearest[labels] if how == "similar" else (labels + rng.integers(1, size, len(labels))) % size
    return np.where(rng.permutation(len(labels)) < FLIPPED * len(labels), other, labels)


def judged(dataset: Dataset, how: str, seed: int) -> dict[str, Any]:
    """A real project's held-out probabilities and features. Class names are ids, so they tell the model nothing."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(dataset.labels))[:ROWS]
    frame, truth = (
        dataset.frame.iloc[rows].reset_index(drop=True),
        np.unique(dataset.labels[rows], return_inverse=True)[1],
    )
    features = Features.fit(frame, dataset.columns, None).matrix
    given = flipped(truth, features, how, rng)
    table, classes = read_table(frame.assign(given=given.astype(str))), list(map(str, range(truth.max() + 1)))
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder) / "p.alcore", table, classes, "given", seed=seed, columns=dataset.columns)
        journal, everything = journal_of(project), np.arange(len(rows))
        view, duplicates = journal.learner.view, journal.data.duplicates
        copies = duplicates.groups if duplicates.copies else everything
        probabilities = cross_validated(
            view.pool.inputs, view.estimator, everything, given, copies, seed, view.label_type
        )[0]
    return {"features": features, "given": given, "wrong": given != truth, "probabilities": probabilities}


def scores(features: Floats, given: Ints, wrong: np.ndarray, probabilities: Floats) -> dict[str, float]:
    def precision(quality: Floats) -> float:
        return float(wrong[np.argsort(quality, kind="stable")[: wrong.sum()]].mean())

    usual = cross_val_predict(LogisticRegression(max_iter=400), features, given, cv=5, method="predict_proba")
    quality = label_quality(probabilities, given)
    return {
        "ours": precision(quality),
        "same": precision(get_label_quality_scores(given, probabilities.astype(float))),
        "margin": precision(get_label_quality_scores(given, probabilities.astype(float), method="normalized_margin")),
        "usual": precision(get_label_quality_scores(given, usual)),
        "flipped": float(wrong.sum()),
    }


def beside_cleanlab(data: Path, name: str, how: str, seed: int) -> dict[str, float]:
    text = name in TEXTS
    dataset = (
        Dataset.from_table(read_table(data / "text" / f"{name}.csv.gz"), "label") if text else held_out(data)[name]
    )
    return scores(**judged(dataset, how, seed))


def main() -> None:
    options = arguments(__doc__)
    many = [name for name in TEXTS + TABLES if name in TEXTS or len(held_out(options.data)[name].classes) > 2]
    cases = [(name, how) for name in TEXTS + TABLES for how in FLIPS if how == "random" or name in many]
    runs = resumable(beside_cleanlab, [(*case, seed) for case in cases for seed in SEEDS], options)

    def line(*chosen: tuple[str, str]) -> list[Any]:
        found = [runs[(*case, seed)] for case in chosen for seed in SEEDS]
        mean = {key: float(np.mean([run[key] for run in found])) for key in found[0]}
        return [*(100 * mean[key] for key in ("ours", "same", "margin", "usual")), f"{mean['flipped']:.0f}"]

    lines = [[name, FLIPS[how], *line((name, how))] for name, how in cases]
    lines += [["**mean**", title, *line(*(case for case in cases if case[1] == how))] for how, title in FLIPS.items()]
    header = ["set", "flips", "precision, %", "cleanlab, same probabilities", "by margin", "its usual set-up"]
    publish("checking", markdown([*header, "flipped"], lines))


if __name__ == "__main__":
    main()
