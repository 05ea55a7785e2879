"""A step of ActiveLearner beside scikit-activeml and plain scikit-learn, in one run. Needs the bench extra."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.cluster import KMeans
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from active_labeller import read_table
from active_labeller.comparisons.comparison import Comparison
from active_labeller.comparisons.dataset import Dataset
from alcore import ActiveLearner
from alcore.arrays import Floats, Ints, k_means
from alcore.evaluation.parallel import use_one_thread
from alcore.evaluation.task import Task
from alcore.models import make_estimator
from alcore.pool import SHORTLIST, STATE_SIZE, Pool
from alcore.strategies.registry import make_strategy
from benchmarks.harness import ROOT, markdown, publish

QUERIES, REPEATS = 50, 7


def whole_pool(task: Task) -> None:
    """Every row of the pool is scored, as the peers do. The public class has no such setting."""
    for _ in zip(range(QUERIES + 1), task.play(make_strategy("uncertainty")), strict=False):
        pass


def public(task: Task, learners: list[ActiveLearner]) -> None:
    learner = learners.pop()
    learner.teach(task.start, task.truth[task.start])
    for _ in range(QUERIES):
        rows = learner.query()
        learner.teach(rows, task.truth[rows])


def through_the_class(task: Task) -> Callable[[], None]:
    """Making a learner scales the pool once and is no part of a step, so they are made beforehand."""
    make = partial(ActiveLearner, task.pool.features, estimator="logistic", strategy="uncertainty")
    return partial(public, task, [make() for _ in range(REPEATS + 1)])


def activeml(task: Task) -> None:
    labels = np.full(len(task.truth), np.nan)
    labels[task.start] = task.truth[task.start]
    model = SklearnClassifier(LogisticRegression(solver="liblinear"), classes=[0, 1])
    strategy = UncertaintySampling("margin_sampling", random_state=0)
    for _ in range(QUERIES):
        row = strategy.query(task.pool.features, labels, model)
        labels[row] = task.truth[row]


def plain(task: Task) -> None:
    features, known = task.pool.features, list(task.start)
    for _ in range(QUERIES):
        model = LogisticRegression(solver="liblinear").fit(features[known], task.truth[known])
        gaps = np.abs(model.predict_proba(features)[:, 0] - 0.5)
        gaps[known] = np.inf
        known.append(gaps.argmin())


def side_by_side(*works: Callable[[], object]) -> list[float]:
    """Median milliseconds of processor time. They take turns, so that a busy moment slows them all."""
    times = np.zeros((REPEATS + 1, len(works)))
    for repeat, place in np.ndindex(times.shape):
        start = time.process_time()
        works[place]()
        times[repeat, place] = time.process_time() - start
    return list(1000 * np.median(times[1:], axis=0))


def generated() -> tuple[Floats, Ints]:
    features, labels = make_classification(100_000, n_informative=8, random_state=0)
    return (features / features.std(axis=0)).astype(np.float32), labels


def steps(features: Floats, labels: Ints) -> None:
    rows: list[list] = []
    for size, whole in ((100, False), (1000, False), (100_000, False), (100_000, True)):
        pool = Pool(features[:size], 0, features[:STATE_SIZE])
        task = Task(pool, labels[:size], features[:1], labels[:1], make_estimator("logistic"))
        ours = partial(whole_pool, task) if whole else through_the_class(task)
        mine, *peers = (total / QUERIES for total in side_by_side(ours, partial(activeml, task), partial(plain, task)))
        scored = ", all scored by the inner loop" if whole else f", of which we score {SHORTLIST:,}"
        title = f"{size:,}" + scored * (size > SHORTLIST)
        rows.append([title, f"{mine:.2f}", *(f"{peer:.1f} (**{peer / mine:.0f}x**)" for peer in peers)])
    publish("step", markdown(["rows in the pool", "ours, ms a step", "scikit-activeml", "scikit-learn loop"], rows))


def main() -> None:
    use_one_thread()
    features, labels = generated()
    steps(features, labels)
    parts = {
        "100 trees: fit 150 rows, predict 4,000": side_by_side(
            lambda: make_estimator("forest")(features[:150], labels[:150], 2, 0)(features[:4000]),
            lambda: ExtraTreesClassifier().fit(features[:150], labels[:150]).predict_proba(features[:4000]),
        ),
        "k-means: 5 centres, 300 rows": side_by_side(
            lambda: k_means(features[:300], 5, np.random.default_rng(0)),
            lambda: KMeans(5, init="random", n_init=1, max_iter=5).fit(features[:300]),
        ),
    }
    rows = [[title, mine, f"{peer:.1f} (**{peer / mine:.0f}x**)"] for title, (mine, peer) in parts.items()]
    text = markdown(["our own code", "ms", "scikit-learn"], rows)

    dataset = Dataset.from_table(read_table(ROOT / "sample_data" / "breast_cancer.csv"), "diagnosis")
    comparison, rows = Comparison(dataset, ["uncertainty", "dqn", "deal", "random"], charts=True), []
    for title, jobs in (
        ("every core, workers not yet started", None),
        ("every core, workers ready", None),
        ("one core", 1),
    ):
        start = time.perf_counter()
        ends = [time.perf_counter() - start for _ in comparison.run(jobs)]
        rows.append([title, ends[0], ends[-1]])
    publish("speed", text + "\n\n" + markdown(["the default comparison", "first curve, s", "20 trials, s"], rows))


if __name__ == "__main__":
    main()
