"""Rows read until 95% of the wanted ones are found, and the time it takes, beside ASReview and on big tables."""

import json
import math
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller import Project, read_table
from benchmarks.harness import arguments, markdown, publish, resumable

Wanted = NDArray[np.bool_]

RECALL = 0.95
SEEDS = range(5)
REVIEWS = ("kitchenham_2010", "cohen_ace_inhibitors")
STARTS = {"examples": "one row of each kind", "nothing": "no labels"}
OTHER_STRATEGIES = ("uncertainty", "deal")
BIG_ROWS, BIG_WANTED, BIG_BUDGET = 100_000, 100, 3000
BIG = {"text": "text", "classes": "text, labelled in 77 classes", "numbers": "numbers and categories"}


def _needed(wanted: Wanted) -> int:
    return math.ceil(RECALL * wanted.sum())


def _examples(wanted: Wanted, seed: int) -> list[int]:
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(side))) for side in (wanted, ~wanted)]


def search(frame: pd.DataFrame, names: np.ndarray, start: list[int], budget: int, **settings: Any) -> dict[str, Any]:
    """A real project that looks for the rows named "include". Times are CPU seconds."""
    table, wanted, rows, chances = read_table(frame), names == "include", list(start), []
    with TemporaryDirectory() as folder:
        began = time.process_time()
        project = Project.create(Path(folder) / "search.alcore", table, sorted(set(names)), find="include", **settings)
        creating = time.process_time() - began
        for row in start:
            project.set_label(row, names[row])
        began, needed = time.process_time(), _needed(wanted)
        while wanted[rows].sum() < needed and len(rows) < budget and (question := project.ask()):
            project.answer(question, names[question.row])
            rows.append(question.row)
            if "include" in question.probabilities:
                chances.append((question.probabilities["include"], wanted[question.row]))
        step = (time.process_time() - began) / (len(rows) - len(start))
    return {"rows": rows, "found": wanted[rows].sum(), "features": creating, "step": step, "chances": chances}


def _review(data: Path, name: str) -> tuple[pd.DataFrame, np.ndarray]:
    frame = read_table(data / "screening" / f"{name}.csv.gz").frame
    return frame[["title", "abstract"]], frame["label"].to_numpy(object)


@cache
def _warm_up(data: Path) -> None:
    """Loading the libraries and the compiled loops is timed on neither side."""
    frame = _review(data, REVIEWS[0])[0]
    search(frame[:200], np.resize(np.array(["include", "exclude"], object), 200), [0, 1], 5)


def beside_asreview(data: Path, review: str, start: str, seed: int, *, python: Path) -> dict[str, Any]:
    _warm_up(data)
    frame, names = _review(data, review)
    wanted = names == "include"
    ours = search(frame, names, _examples(wanted, seed) if start == "examples" else [], len(frame), seed=seed)
    # Both read the same rows until one of each kind is known.
    opening = ours["rows"][: 1 + np.argmax(wanted[ours["rows"]] != wanted[ours["rows"][0]])]
    job = {"texts": frame.to_dict("list"), "wanted": wanted.tolist(), "start": opening, "needed": _needed(wanted)}
    command, given = [python.absolute(), Path(__file__).with_name("asreview_side.py")], json.dumps(job | {"seed": seed})
    with TemporaryDirectory() as folder:  # it leaves a cache where it runs
        done = subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True, cwd=folder)
    return {"ours": ours | {"read": len(ours["rows"])}, "theirs": json.loads(done.stdout)}


def by_strategy(data: Path, strategy: str, seed: int) -> int:
    frame, names = _review(data, REVIEWS[0])
    start = _examples(names == "include", seed)
    return len(search(frame, names, start, len(frame), seed=seed, strategy=strategy)["rows"])


def _big_texts(data: Path, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Each row is two of banking77's texts, and has the class of the first."""
    bank = read_table(data / "text" / "banking77.csv.gz").frame
    texts, labels = bank["text"].to_numpy(object), bank["label"].to_numpy(object)
    rare = labels == rng.choice(sorted(set(labels)))
    first, second = rng.choice(np.flatnonzero(~rare), (2, BIG_ROWS))
    first[rng.choice(BIG_ROWS, BIG_WANTED, replace=False)] = rng.choice(np.flatnonzero(rare), BIG_WANTED, replace=False)
    return pd.DataFrame({"text": texts[first] + " " + texts[second]}), np.where(rare, "include", labels)[first]


def _big_numbers(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """The wanted rows lie 2.5 deviations out in three of eight numbers, and mostly in one of six categories."""
    wanted = rng.permutation(BIG_ROWS) < BIG_WANTED
    numbers, kinds = rng.normal(size=(BIG_ROWS, 8)), rng.choice(list("abcdef"), (BIG_ROWS, 3))
    numbers[wanted, :3] += 2.5
    kinds[wanted & (rng.random(BIG_ROWS) < 0.8), 0] = "a"
    frame = pd.DataFrame(numbers.round(3)).add_prefix("number ").join(pd.DataFrame(kinds).add_prefix("kind "))
    return frame, np.where(wanted, "include", "exclude").astype(object)


def big_search(data: Path, kind: str) -> dict[str, Any]:
    _warm_up(data)
    rng = np.random.default_rng(0)
    frame, names = _big_numbers(rng) if kind == "numbers" else _big_texts(data, rng)
    if kind == "text":
        names[names != "include"] = "exclude"
    return search(frame, names, _examples(names == "include", 0), BIG_BUDGET)


def _comparison(runs: dict[tuple, Any]) -> str:
    def sides(measure: str, *key: str) -> np.ndarray:
        chosen = [run for job, run in runs.items() if job[: len(key)] == key]
        return np.array([[run[side][measure] for run in chosen] for side in ("ours", "theirs")])

    other, reading, timing = f"ASReview {next(iter(runs.values()))['theirs']['version']}", [], []
    for review in REVIEWS:
        for start, title in STARTS.items():
            read = sides("read", review, start)
            change = f"**{100 * (read[0].mean() / read[1].mean() - 1):+.0f}**"
            reading.append([review, title, *map(_spread, read), change, f"{(read[0] < read[1]).sum()} of {len(SEEDS)}"])
        line = [review]
        for measure, unit in (("features", 1), ("step", 1000)):
            ours, theirs = unit * np.median(sides(measure, review), axis=1)
            line += [f"{ours:.2f}", f"{theirs:.2f}", f"**{ours / theirs:.1f}**"]
        timing.append(line)
    return "\n\n".join([
        markdown(["review", "start", "rows read", other, "change, %", "seeds with fewer"], reading),
        markdown(["review", "creating, s", "its features, s", "ratio", "a step, ms", "its step, ms", "ratio"], timing),
    ])  # fmt: skip


def _spread(counts: Any) -> str:
    return f"{np.mean(counts):,.0f} ({min(counts):,} to {max(counts):,})"


def _calibration(runs: dict[tuple, Any]) -> str:
    said, hits = np.concatenate([run["ours"]["chances"] for job, run in runs.items() if job[0] == REVIEWS[1]]).T
    bands = {"under 3": (0, 0.03), "3 to 10": (0.03, 0.1), "10 to 30": (0.1, 0.3), "30 and up": (0.3, 2)}
    inside = {name: (low <= said) & (said < high) for name, (low, high) in bands.items()}
    lines = [
        [name, f"{rows.sum():,}", 100 * said[rows].mean(), 100 * hits[rows].mean()] for name, rows in inside.items()
    ]
    return markdown([f"chance on the card in {REVIEWS[1]}, %", "rows", "mean chance, %", "were wanted, %"], lines)


def main() -> None:
    options = arguments(__doc__, asreview="the Python of an environment that has asreview")
    jobs = [(review, start, seed) for review in REVIEWS for start in STARTS for seed in SEEDS]
    runs = resumable(beside_asreview, jobs, options, python=options.asreview)
    publish("finding", _comparison(runs))
    publish("finding-chances", _calibration(runs))

    big = resumable(big_search, [(kind,) for kind in BIG], options)
    lines = [
        [BIG[kind], f"{len(run['rows']):,}", run["found"], run["features"], f"{1000 * run['step']:.0f}"]
        for (kind,), run in big.items()
    ]
    publish("finding-big", markdown(["100,000 rows of", "rows read", "found", "creating, s", "a step, ms"], lines))

    read = resumable(by_strategy, [(name, seed) for name in OTHER_STRATEGIES for seed in SEEDS], options)
    lines = [[name, _spread([read[name, seed] for seed in SEEDS])] for name in OTHER_STRATEGIES]
    publish("finding-strategies", markdown(["strategy", f"rows read in {REVIEWS[0]}"], lines))


if __name__ == "__main__":
    main()
