"""A column of a machine's guesses: the export before any answer and after 150, beside the column and ignoring it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from active_labeller import Project, read_table
from active_labeller.features.embeddings import DEFAULT_MODEL
from active_labeller.project.project import report_of
from alcore.arrays import Ints
from benchmarks.harness import ROOT, RUNS, arguments, held_out, markdown, publish, resumable

ROWS, ANSWERS, SEEDS, SLIPS = 1500, 150, 2, 0.2
IGNORED, COLUMNS = "ignored", ("random slips", "a weak model", "useless")
BANKING, BANKING_WORDS, SMS, SEVERAL = "banking77", "banking77 by words", "sms_messages", "GoEmotions"
REVIEW, RECALL = "kitchenham_2010", 0.95
# The weak model is taught on rows that the project never sees. Tables must be big enough to spare them.
TEACHING_ROWS, TEACHING_A_CLASS, LEAST_ROWS, TABLES = 300, 12, 1300, 6


@cache
def labelled(data: Path, name: str) -> tuple[pd.DataFrame, Ints, list[str]]:
    """The features, the labels and the classes. With several classes a row, a label has a bit for each."""
    if name == SEVERAL:
        frame = read_table(data / "several_codes" / "goemotions_ekman.csv.gz").frame
        flags = frame["label"].str.get_dummies(";")
        return frame[["text"]], flags.to_numpy() @ (1 << np.arange(flags.shape[1])), list(flags)
    files = dict.fromkeys((BANKING, BANKING_WORDS), data / "text" / "banking77.csv.gz")
    files |= {SMS: ROOT / "sample_data" / f"{SMS}.csv", REVIEW: data / "screening" / f"{REVIEW}.csv.gz"}
    if name not in files:
        table = held_out(data)[name]
        return table.frame, table.labels, [f"class {number}" for number in range(len(table.classes))]
    frame = read_table(files[name]).frame
    classes, labels = np.unique(frame.pop("kind" if name == SMS else "label").to_numpy(str), return_inverse=True)
    return frame[["title", "abstract"]] if name == REVIEW else frame, labels, classes.tolist()


def guessed(data: Path, name: str, column: str, seed: int) -> tuple[Ints, Ints]:
    """The project's rows, and their guesses. The rows are the same for every seed, and so are embedded once."""
    (frame, labels, classes), rng = labelled(data, name), np.random.default_rng(seed)
    order = np.random.default_rng(0).permutation(len(labels))
    taught, rest = np.split(order, [max(TEACHING_ROWS, TEACHING_A_CLASS * len(classes))])
    rows = rest[:ROWS]
    if column == "a weak model":
        if name in (BANKING, BANKING_WORDS, SMS, SEVERAL, REVIEW):
            texts = frame.iloc[np.r_[taught, rows]].fillna("").agg(" ".join, axis=1)
            features = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
            model = LogisticRegression(C=0.3 if name == REVIEW else 10, class_weight="balanced", max_iter=500)
        else:
            features = held_out(data)[name].arrays.matrix[np.r_[taught, rows]]
            model = DecisionTreeClassifier(max_leaf_nodes=max(6, 2 * len(classes)), random_state=seed)
        model.fit(features[: len(taught)], labels[taught])
        if name != REVIEW:
            return rows, model.predict(features[len(taught) :])
        # With so few wanted rows a model would guess none, so the likeliest twentieth are taken as its guesses.
        scores = model.decision_function(features[len(taught) :])
        return rows, 1 * (scores > np.quantile(scores, 0.95))
    if column == "useless":
        return rows, rng.permutation(labels[rows])
    slips = rng.integers(1, len(classes), len(rows))
    wrong = labels[rows] ^ (1 << rng.integers(len(classes), size=len(rows)))
    wrong = wrong if name == SEVERAL else (labels[rows] + slips) % len(classes)
    return rows, np.where(rng.random(len(rows)) < SLIPS, wrong, labels[rows])


def named(name: str, classes: list[str], label: int) -> list[str]:
    return [one for place, one in enumerate(classes) if label >> place & 1] if name == SEVERAL else [classes[label]]


@contextmanager
def opened(data: Path, name: str, column: str, seed: int, **settings: Any) -> Iterator[tuple[Project, Ints, Ints]]:
    """A project, its true labels and its guesses. The projects lie together, and so share the cache of embeddings."""
    (frame, labels, classes), (rows, guesses) = labelled(data, name), guessed(data, name, column, seed)
    frame, path = frame.iloc[rows].reset_index(drop=True), RUNS / f"guesses {name} {column} {seed}.alcore"
    if column != IGNORED:
        frame["guess"] = [";".join(named(name, classes, guess)) for guess in guesses]
        settings["guesses"] = "guess"
    RUNS.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    model = DEFAULT_MODEL if name in (BANKING, SMS, SEVERAL) else None
    yield Project.create(path, frame, classes, seed=seed, embeddings=model, **settings), labels[rows], guesses
    path.unlink()


def sorting_with_guesses(data: Path, name: str, column: str, seed: int) -> dict[str, float | None]:
    """The share of wrong rows in the column, and in the export at the start and at the end."""
    classes = labelled(data, name)[2]
    with opened(data, name, column, seed, strategy="uncertainty", several=name == SEVERAL) as (project, truth, guesses):

        def wrong() -> float:
            made = report_of(project).guesses
            mistaken = made[0] != truth if made else np.ones(len(truth), bool)
            mistaken[list(project.labels)] = False
            return 100 * float(mistaken.mean())

        before = wrong()
        for _ in range(ANSWERS):
            question = project.ask()
            assert question is not None
            answer = named(name, classes, truth[question.row])
            project.answer(question, answer if name == SEVERAL else answer[0])
        grade, share = project.guess_accuracy(), float((guesses == truth).mean())
        held = None if grade is None else float(grade.low <= share <= grade.high)
        return {"column": 100 * (1 - share), "before": before, "after": wrong(), "held": held}


def finding_with_guesses(data: Path, column: str, seed: int) -> list[int]:
    """Rows read until the first find, half of the wanted rows, and RECALL of them."""
    classes = labelled(data, REVIEW)[2]
    read: list[int] = []
    with opened(data, REVIEW, column, seed, find=classes[1]) as (project, truth, _):
        while sum(read) < RECALL * truth.sum() and (question := project.ask()):
            project.answer(question, classes[truth[question.row]])
            read.append(truth[question.row])
    return (1 + np.cumsum(read).searchsorted([1, truth.sum() / 2, RECALL * truth.sum()])).tolist()


def main() -> None:
    options, seeds, everything = arguments(__doc__), range(SEEDS), (IGNORED, *COLUMNS)
    big = sorted(name for name, one in held_out(options.data).items() if len(one.labels) >= LEAST_ROWS)
    names = [*big[:TABLES], BANKING, BANKING_WORDS, SMS, SEVERAL]
    jobs = [(name, column, seed) for name in names for column in everything for seed in seeds]
    runs = resumable(sorting_with_guesses, jobs, options)

    def mean(name: str, column: str, key: str) -> float:
        return float(np.mean([runs[name, column, seed][key] for seed in seeds]))

    lines = []
    for name in names:
        for column in COLUMNS:
            alone, before, after = (mean(name, column, key) for key in ("column", "before", "after"))
            ignoring = mean(name, IGNORED, "after")
            saved = 100 * (1 - after / best) if (best := min(alone, ignoring)) else 0
            lines.append([name, column, alone, before, ignoring, after, f"{saved:+.0f}%"])
    header = ["wrong rows, %", "guesses", "the column", "no answers", f"{ANSWERS} answers, ignoring it", "using it"]
    table = markdown([*header, "fewer than the better of the column and ignoring it"], lines)
    held = [run["held"] for run in runs.values() if run["held"] is not None]
    said = f"The interval of the column's accuracy held in {sum(held):.0f} of {len(held)} projects."

    searches = resumable(finding_with_guesses, [(column, seed) for column in everything for seed in seeds], options)
    read = [[column, *np.mean([searches[column, seed] for seed in seeds], axis=0).tolist()] for column in everything]
    found = markdown([f"rows read in {REVIEW}", "first find", "half", f"{RECALL:.0%}"], read)
    publish("guesses", f"{table}\n\n{said}\n\n{found}")


if __name__ == "__main__":
    main()
