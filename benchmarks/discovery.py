"""How soon each strategy meets every class, when nobody has said how many there are."""

from pathlib import Path

import numpy as np

from alcore.evaluation.protocols import deal_paper_task
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy
from alcore.view import no_rows
from benchmarks.harness import arguments, held_out, markdown, publish, resumable
from benchmarks.model import change

STRATEGIES = ("random", "uncertainty", "furthest-first", "algd")
TRIALS, LIMIT, POOL = 20, 200, 2000


def labels_to_every_class(data: Path, name: str, strategy: str) -> list[int]:
    counts = []
    for seed in range(TRIALS):
        task = deal_paper_task(held_out(data)[name].arrays, make_estimator("logistic"), seed, POOL)
        learner = Learner(task.view(no_rows()), make_strategy(strategy))
        while len(set(learner.view.labels)) < len(task.start) and learner.view.step < LIMIT and learner.query:
            learner = learner.answer(task.truth[learner.query.row])
        counts.append(learner.view.step)
    return counts


def main() -> None:
    options = arguments(__doc__)
    sets = {name: one for name, one in held_out(options.data).items() if len(one.classes) > 2}
    found = resumable(labels_to_every_class, [(name, one) for name in sets for one in STRATEGIES], options)
    means = np.array([[np.mean(found[name, one]) for one in STRATEGIES] for name in sets])
    rows = [[name, len(sets[name].classes), *line] for name, line in zip(sets, means, strict=True)]
    rows.append(["**against random, %**", "", "", *(change(list(line / means[:, 0])) for line in means.T[1:])])
    publish("discovery", markdown(["labels to meet every class", "classes", *STRATEGIES], rows))


if __name__ == "__main__":
    main()
