"""How often a search stops below its recall target, and how many rows it reads beyond need."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from active_labeller import read_table
from active_labeller.comparisons.dataset import Dataset
from active_labeller.comparisons.finding import search_task
from alcore.estimation.recall import most_missed
from alcore.strategies.registry import make_strategy
from benchmarks.harness import ROOT, arguments, markdown, publish, resumable

Hits = NDArray[np.bool_]
# (the answers so far, the rows unread, a count) -> whether it is ruled out that so many wanted rows are left.
Rule = Callable[[Hits, int, int], bool]

TARGETS = (0.8, 0.9, 0.95)
ROWS = 1500
# The bound is checked when these shares of the table are read.
LOOKS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
REVIEW = "screening/cohen_ace_inhibitors.csv.gz"
BANK, SMS, LETTER = "text/banking77.csv.gz", "sms_messages.csv", "deal_paper/letter.csv.gz"
TABLES = (LETTER, "dqn_paper/adult.csv.gz", "dqn_paper/mushrooms.csv.gz", "dqn_paper/waveform.csv.gz")
CASES = {
    "review": ("the review by Cohen and others", 20),
    "few": ("5 to 20 wanted", 100),
    "many": ("40 to 150 wanted", 100),
    "cluster": ("a second cluster", 100),
    "noisy": ("noisy labels", 100),
    "useless": ("a useless model", 60),
    "random-few": ("random order, 5 to 20 wanted", 500),
    "random-many": ("random order, 40 to 150 wanted", 500),
}


def ours(hits: Hits, unread: int, missed: int) -> bool:
    return most_missed(hits, unread) < missed


def published(hits: Hits, unread: int, missed: int) -> bool:
    """Callaghan and Müller-Hansen (2020). Of the last stretches with as many finds, the longest decides."""
    lengths = np.append(np.flatnonzero(hits[::-1]), len(hits))
    found = np.arange(len(lengths))
    return missed > unread or bool(hypergeom.cdf(found, lengths + unread, found + missed, lengths).min() < 0.05)


@cache
def _dataset(data: Path, file: str) -> Dataset:
    path, label = (ROOT / "sample_data" / file, "kind") if file == SMS else (data / file, "label")
    return Dataset.from_table(read_table(path), label)


def _made_rare(data: Path, case: str, rng: np.random.Generator) -> tuple[Dataset, Hits]:
    sources = {BANK: 0.8, LETTER: 0.2} if case == "cluster" else {BANK: 0.6, SMS: 0.2} | dict.fromkeys(TABLES, 0.05)
    whole = _dataset(data, str(rng.choice(list(sources), p=list(sources.values()))))
    labels, count = whole.labels, _count(case, rng)
    first, second = rng.permutation(len(whole.classes))[:2] if len(whole.classes) > 2 else np.bincount(labels).argsort()
    rare = rng.permutation(np.flatnonzero(labels == first))[:count]
    rest = labels != first
    if case == "cluster":
        hidden = rng.permutation(np.flatnonzero(labels == second))[: max(1, round(len(rare) * rng.uniform(0.06, 0.4)))]
        rare, rest = np.r_[rare, hidden], rest & (labels != second)
    rows = rng.permutation(np.r_[rare, rng.permutation(np.flatnonzero(rest))[: ROWS - len(rare)]])
    wanted = np.isin(rows, rare)
    if case == "noisy":
        noise, draws = rng.uniform(0.03, 0.2), rng.random(len(rows))
        wanted = np.where(wanted, draws > noise / 2, draws < noise * wanted.sum() / (~wanted).sum())
    dataset = replace(whole, frame=whole.frame.iloc[rows].reset_index(drop=True), labels=labels[rows])
    return dataset, rng.permutation(wanted) if case == "useless" else wanted


def _count(case: str, rng: np.random.Generator) -> int:
    low, high = (5, 20) if case.endswith("few") else (40, 150) if case.endswith("many") else (10, 150)
    return int(rng.integers(low, high + 1))


def reading_order(data: Path, case: str, seed: int) -> tuple[int, list[int]]:
    """The number of rows, and the places of the wanted ones."""
    rng = np.random.default_rng((list(CASES).index(case), seed))
    if case.startswith("random"):
        return ROWS, sorted(rng.choice(ROWS, _count(case, rng), replace=False).tolist())
    if case == "review":
        dataset = _dataset(data, REVIEW)
        wanted = dataset.labels == dataset.classes.index("include")
    else:
        dataset, wanted = _made_rare(data, case, rng)
    run = search_task(dataset, wanted, "auto", seed).record(make_strategy("likeliest", finding=True), 1, len(wanted))
    return len(wanted), np.flatnonzero(wanted[run.rows]).tolist()


def stop_at(hits: Hits, target: float, rule: Rule) -> int:
    """Rows read when the rule first says stop. Between two finds the evidence only grows."""
    for found, (start, end) in enumerate(pairwise([*np.flatnonzero(hits) + 1, len(hits) + 1]), 1):
        too_many = int(found / target + 1e-9) + 1 - found

        def stops(read: int, missed: int = too_many) -> bool:
            return rule(hits[:read], len(hits) - read, missed)

        if stops(end - 1):
            return int(start) + bisect_left(range(start, end), True, key=stops)
    return len(hits)


def holds(hits: Hits, read: int, rule: Rule) -> bool:
    missed = int(hits[read:].sum())
    return not (missed and rule(hits[:read], len(hits) - read, missed))


def measure(orders: list[Hits], rule: Rule) -> tuple[str, str, str]:
    stops = np.array([[stop_at(hits, target, rule) for target in TARGETS] for hits in orders])
    needs = np.array([(hits.cumsum() / hits.sum()).searchsorted(TARGETS) + 1 for hits in orders])
    held = np.array([[holds(hits, round(look * len(hits)), rule) for look in LOOKS] for hits in orders])
    return (
        " / ".join(f"{100 * share:.0f}" for share in (stops < needs).mean(axis=0)),
        " / ".join(f"{rows:,.0f}" for rows in np.maximum(stops - needs, 0).mean(axis=0)),
        f"{100 * held.mean(axis=0).min():.0f}",
    )


def main() -> None:
    jobs = [(case, seed) for case, (_, runs) in CASES.items() for seed in range(runs)]
    places = resumable(reading_order, jobs, arguments(__doc__))
    orders = {job: np.isin(np.arange(rows), found) for job, (rows, found) in places.items()}
    groups = {title: [orders[case, seed] for seed in range(runs)] for case, (title, runs) in CASES.items()}
    groups["**all but random order**"] = [hits for (case, _), hits in orders.items() if not case.startswith("random")]
    lines = [
        [title, len(group), *chain(*zip(measure(group, ours), measure(group, published), strict=True))]
        for title, group in groups.items()
    ]
    measures = ("stopped below the target, %", "rows read beyond need", "the bound held, %")
    header = ["searches", "runs", *(cell for name in measures for cell in (name, "the published test"))]
    publish("stopping", markdown(header, lines))


if __name__ == "__main__":
    main()
