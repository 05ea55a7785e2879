"""Reproduces Tables II and III of the DEAL paper, and its test of which sets are non-stationary."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from active_labeller.comparisons.results import stage_winners
from alcore.evaluation.paired import outcome
from alcore.evaluation.protocols import deal_paper_task
from alcore.evaluation.trial import record
from alcore.models import make_estimator
from alcore.strategies.registry import PAPER_EXPERTS, make_strategy
from benchmarks.harness import arguments, datasets, markdown, publish, resumable

TRIALS, ORACLE_TRIALS = 20, 5
# Only letter has a bigger pool, and it is cut to this.
POOL = 600
STAGES = range(5, 55, 5)
# Name -> strategy and options. The last is the app's, with the evolved scorer in place of dqn.
DEALS: dict[str, tuple[str, dict[str, Any]]] = {
    "deal-paper": ("deal-paper", {}),
    "deal, paper's reward": ("deal", {"reward": "accuracy", "experts": PAPER_EXPERTS}),
    "deal with evolved": ("deal", {"experts": (*PAPER_EXPERTS, "evolved")}),
}
RIVALS = ("albl", "comb", "dual")
PUBLISHED_II = ["0/30/100", "50/45/35", "72/49/9", "127/3/0", "249/127/144"]
PUBLISHED_III = {
    "non-stationary": ["66/141/53", "16/136/108", "73/97/70", "106/124/30"],
    "stationary": ["56/39/15", "12/31/67", "37/28/25", "37/38/35"],
}


def deal_trial(data: Path, name: str, seed: int) -> dict[str, Any]:
    dataset = datasets(data / "deal_paper")[name]
    task = deal_paper_task(dataset.arrays, make_estimator("linear-svm"), seed, POOL)
    methods: dict[str, tuple[str, dict]] = DEALS | {
        one: (one, {}) for one in (*PAPER_EXPERTS, *RIVALS) if one != "dual" or len(dataset.classes) == 2
    }
    found: dict[str, Any] = {}
    for title, (strategy, options) in methods.items():
        oracle = title == "deal-paper" and seed < ORACLE_TRIALS
        run = record(task, make_strategy(strategy, options), len(task.truth) // 2, oracle=oracle)
        found[title] = [np.mean(run.scores[: stage * len(task.truth) // 100 + 1]) for stage in STAGES]
        if oracle:
            found["gains"] = run.gains
    return found


def tally(outcomes: Iterable[str]) -> str:
    counts = Counter(outcomes)
    return "/".join(str(counts[word]) for word in ("win", "tie", "loss"))


def main() -> None:
    options = arguments(__doc__)
    names = list(datasets(options.data / "deal_paper"))
    trials = {name: range(TRIALS // 4 if name == "letter" else TRIALS) for name in names}
    jobs = sorted(((name, seed) for name in names for seed in trials[name]), key=lambda job: job[1])
    found = resumable(deal_trial, jobs, options)

    def areas(name: str, method: str, stage: int) -> np.ndarray:
        return np.array([found[name, seed][method][stage] for seed in trials[name]])

    def against_rank(deal: str, rank: int, stage: int) -> list[str]:
        ranked = {name: sorted(PAPER_EXPERTS, key=lambda one: -areas(name, one, stage).mean()) for name in names}
        return [outcome(areas(name, deal, stage), areas(name, ranked[name][rank], stage)) for name in names]

    rows = []
    for deal in DEALS:
        table = [[against_rank(deal, rank, stage) for stage in range(len(STAGES))] for rank in range(4)]
        table.append([list(np.concatenate(column)) for column in zip(*table, strict=True)])
        for rank, cells, published in zip(("1st", "2nd", "3rd", "4th", "all"), table, PUBLISHED_II, strict=True):
            rows.append([deal, rank, *map(tally, cells), f"**{tally(np.concatenate(cells))}**", published])
    publish("deal-table-2", markdown(["method", "against", *(f"{at}%" for at in STAGES), "total", "paper"], rows))

    wins = {}
    for name in names:
        gains = pd.concat(pd.DataFrame(found[name, seed]["gains"]) for seed in range(ORACLE_TRIALS))
        wins[name] = stage_winners(gains).mean().sort_values(ascending=False)
    groups = {"non-stationary": [name for name in names if wins[name].iloc[1] > 0.1]}
    groups["stationary"] = [name for name in names if name not in groups["non-stationary"]]
    shares = ([name, ", ".join(f"{one} {share:.0%}" for one, share in wins[name].items())] for name in names)
    rows = [[name, "no" if name in groups["stationary"] else "yes", text] for name, text in shares]
    publish("deal-stationarity", markdown(["set", "non-stationary", "stages won"], rows))

    rows = []
    for group, members in groups.items():
        for deal in DEALS if members else ():
            totals = []
            for method in (*RIVALS, deal):
                pairs = [(name, other) for name in members for other in (*RIVALS, deal) if other != method]
                pairs = [(name, other) for name, other in pairs if {method, other} <= set(found[name, 0])]
                stages = range(len(STAGES))
                totals.append(tally(outcome(areas(n, method, at), areas(n, o, at)) for n, o in pairs for at in stages))
            rows.append([f"{group} ({len(members)})", deal, *totals])
        rows.append([group, "*paper*", *PUBLISHED_III[group]])
    publish("deal-table-3", markdown(["sets", "DEAL is", "ALBL", "COMB", "DUAL", "DEAL"], rows))


if __name__ == "__main__":
    main()
