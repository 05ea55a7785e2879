"""Does speed cost labels? Each shortcut against the slow way, on the same tasks."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.datasets import make_classification

from alcore.evaluation.paired import mean_interval
from alcore.evaluation.protocols import deal_paper_task
from alcore.evaluation.task import Task
from alcore.models import make_estimator
from alcore.models.kernel import MAX_ANCHORS
from alcore.pool import SHORTLIST, STATE_SIZE, Pool
from alcore.strategies.registry import make_strategy
from benchmarks.harness import arguments, held_out, markdown, publish, resumable

# Shortcut, strategy and model -> trials.
CASES = {
    ("shortlist", "uncertainty", "logistic"): 20,
    ("shortlist", "dqn", "logistic"): 10,
    ("shortlist", "deal", "logistic"): 6,
    ("shortlist", "uncertainty", "auto"): 6,
    ("reviews", "uncertainty", "auto"): 30,
    ("anchors", "uncertainty", "auto"): 10,
}
TITLES = {
    "shortlist": f"scoring {SHORTLIST:,} of 40,000 candidates (generated)",
    "reviews": "blend weights redone only as the labels grow by a fifth",
    "anchors": f"{MAX_ANCHORS} kernel anchors, from 1,000 labels on",
}
REAL = ("magic", "segment")


def shortcut_trial(data: Path, shortcut: str, strategy: str, model: str, seed: int) -> list[float]:
    """Mean accuracy with the shortcut, and without."""
    player, budget = make_strategy(strategy), 10 if shortcut == "anchors" else 60
    if shortcut == "shortlist":
        features, labels = make_classification(42_000, n_informative=8, class_sep=1.5, random_state=seed)
        features = (features / features.std(axis=0)).astype("float32")
        pool = Pool(features[2000:], seed, features[:STATE_SIZE], SHORTLIST)
        task = Task(pool, labels[2000:], features[:2000], labels[:2000], make_estimator(model))
    else:
        task = deal_paper_task(held_out(data)[REAL[seed % 2]].arrays, make_estimator(model), seed, 1300)
    if shortcut == "anchors":
        task.start = np.arange(1000)
    quick = task.curve(player, budget).mean()
    with ExitStack() as slow_way:
        if shortcut == "shortlist":
            task.pool = replace(task.pool, shortlist=None)
        elif shortcut == "reviews":
            slow_way.enter_context(patch("alcore.models.auto.last_review", lambda labels: labels * (labels >= 10)))
        else:
            slow_way.enter_context(patch("alcore.models.kernel.MAX_ANCHORS", 10_000))
        return [100 * float(quick), 100 * float(task.curve(player, budget).mean())]


def main() -> None:
    found = resumable(
        shortcut_trial, [(*case, seed) for case in CASES for seed in range(CASES[case])], arguments(__doc__)
    )
    rows = []
    for case, trials in CASES.items():
        changes = [found[*case, seed][0] - found[*case, seed][1] for seed in range(trials)]
        rows.append([TITLES[case[0]], *case[1:], trials, mean_interval(changes).text("+.2f")])
    publish("shortcuts", markdown(["shortcut", "strategy", "model", "trials", "change in mean accuracy, points"], rows))


if __name__ == "__main__":
    main()
