"""TF-IDF against sentence embeddings. Needs the text extra, and downloads the model the first time."""

from pathlib import Path

import numpy as np

from alcore import read_table
from alcore.features.embeddings import DEFAULT_MODEL
from alcore.features.encoder import Encoder
from alcore.models import make_trainer
from alcore.simulation.dataset import Dataset
from alcore.simulation.paired import mean_interval
from alcore.simulation.task import Task
from alcore.strategies.registry import make_strategy
from alcore.view import SHORTLIST, STATE_SIZE, Pool
from benchmarks.harness import ROOT, RUNS, arguments, markdown, publish, resumable

# Table -> its class column, trials, and the numbers of queries at which to report.
PLANS = {"sms_messages": ("kind", 10, (20, 100)), "banking77": ("label", 3, (0, 150))}


def text_trials(data: Path, name: str, features: str) -> list[list[float]]:
    """Features are fitted on every row's text, as in a project. No label goes into them."""
    label, trials, stops = PLANS[name]
    path = data / "text" / f"{name}.csv.gz" if name == "banking77" else ROOT / "sample_data" / f"{name}.csv"
    dataset = Dataset.from_table(read_table(path), label)
    embeddings = DEFAULT_MODEL if features == "embeddings" else None
    matrix = Encoder(dataset.frame, dataset.columns, embeddings=embeddings, cache=RUNS / "embeddings").transform(
        dataset.frame
    )
    scores = []
    for seed in range(trials):
        order = np.random.default_rng(seed).permutation(len(matrix))
        test, pool = np.split(order, [min(2000, len(order) * 3 // 10)])
        rows = Pool(matrix[pool], seed, matrix[test[:STATE_SIZE]], SHORTLIST)
        task = Task(rows, dataset.labels[pool], matrix[test], dataset.labels[test], make_trainer("auto"))
        steps = zip(range(stops[-1] + 1), task.play(make_strategy("uncertainty")), strict=False)
        scores.append([100 * task.score(learner.view.fitted) for step, learner in steps if step in stops])
    return scores


def main() -> None:
    kinds = ("tfidf", "embeddings")
    found = resumable(text_trials, [(name, kind) for name in PLANS for kind in kinds], arguments(__doc__))
    rows = []
    for name, (_, trials, stops) in PLANS.items():
        for place, stop in enumerate(stops):
            words, embedded = (np.array(found[name, kind])[:, place] for kind in kinds)
            rows.append(
                [name, trials, stop, words.mean(), embedded.mean(), mean_interval(embedded - words).text("+.1f")]
            )
    publish("text", markdown(["accuracy, %", "trials", "queries", "TF-IDF", "embeddings", "difference"], rows))


if __name__ == "__main__":
    main()
