"""Makes LAL's training tables: on two Gaussians in the plane, how much did each extra row lower the error?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from alcore.arrays import Floats, Ints
from alcore.strategies.lal import bagged_forest, fit_regressor, lal_features, predicted_gain

TASKS, POOL, TEST, TRIES = 50, 400, 4000, 10
SIZES = range(2, 50)


@dataclass
class Toy:
    features: Floats
    labels: Ints
    labelled: list[int]

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Toy":
        labels = (rng.random(POOL + TEST) < rng.uniform(0.1, 0.9)).astype(np.int64)
        labels[:2] = 0, 1
        means, shapes = rng.random((2, 2)), rng.uniform(-0.5, 0.5, (2, 2, 2))
        noise = np.einsum("nij,nj->ni", shapes[labels], rng.normal(size=(len(labels), 2)))
        return cls((means[labels] + noise).astype(np.float32), labels, [0, 1])

    def error(self, rows: list[int], rng: np.random.Generator) -> float:
        forest, _ = bagged_forest(self.features[rows], self.labels[rows], rng)
        return float((forest(self.features[POOL:]).argmax(axis=1) != self.labels[POOL:]).mean())


def lal_rows(iterative: bool, tasks: int, seed: int) -> Iterator[Floats]:
    """For each size of labelled set, rows of eight features and the fall in error.

    The labelled sets grow at random, or, if `iterative`, by the regressor learned at the size before.
    """
    rng = np.random.default_rng(seed)
    toys = [Toy.draw(rng) for _ in range(tasks)]
    for _ in SIZES:
        rows, choices = [], []
        for toy in toys:
            candidates = np.setdiff1d(np.arange(POOL), toy.labelled)
            features = lal_features(toy.features[toy.labelled], toy.labels[toy.labelled], toy.features[candidates], rng)
            before = toy.error(toy.labelled, rng)
            for place in rng.choice(len(candidates), TRIES, replace=False):
                rows.append([*features[place], before - toy.error([*toy.labelled, candidates[place]], rng)])
            choices.append((candidates, features))
        table = np.array(rows, dtype=np.float32)
        yield table
        regressor = fit_regressor(table) if iterative else None
        for toy, (candidates, features) in zip(toys, choices, strict=True):
            scores = predicted_gain(regressor, features) if regressor else rng.random(len(candidates))
            toy.labelled.append(candidates[scores.argmax()])


if __name__ == "__main__":
    for name in ("lal-ind", "lal-iter"):
        sizes = tqdm(lal_rows(name == "lal-iter", TASKS, seed=0), desc=name, total=len(SIZES))
        np.savez_compressed(f"{name}.npz", table=np.concatenate(list(sizes)).astype(np.float16))
