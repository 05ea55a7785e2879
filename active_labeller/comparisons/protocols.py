"""The ways in which a comparison can split a table into a task."""

from collections.abc import Callable

from active_labeller.comparisons.dataset import Dataset
from alcore.evaluation.protocols import deal_paper_task, dqn_paper_task, first_probes, standard_split
from alcore.evaluation.task import Task
from alcore.models.base import Estimator
from alcore.models.text import informed
from alcore.pool import SHORTLIST, Pool


def standard_task(dataset: Dataset, estimator: Estimator, seed: int) -> Task:
    """A 70/30 split. The features are fitted on the pool alone, so nothing leaks from the test rows."""
    pool, test = standard_split(dataset.labels, seed)
    features = dataset.features(pool)
    matrix, text = features.matrix, features.text_columns
    names = features.place(dataset.phrases) if dataset.named and text is not None else None
    return Task(
        Pool(matrix, seed, first_probes(matrix), SHORTLIST, text),
        dataset.labels[pool],
        features.transform(dataset.frame.iloc[test]),
        dataset.labels[test],
        informed(estimator, matrix, text, names, features.only_text, seed),
    )


PROTOCOLS: dict[str, Callable[[Dataset, Estimator, int], Task]] = {
    "standard": standard_task,
    "dqn-paper": lambda dataset, estimator, seed: dqn_paper_task(dataset.arrays, estimator, seed),
    "deal-paper": lambda dataset, estimator, seed: deal_paper_task(dataset.arrays, estimator, seed),
}
