"""Start, memory and speed of two ways to run the default embedding model."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import psutil

from active_labeller.features import bert, hub
from active_labeller.features.embeddings import DEFAULT_MODEL
from active_labeller.features.other_models import OtherModel
from active_labeller.features.windows import Network, pooled
from alcore.arrays import unit
from benchmarks.harness import arguments, markdown, publish

ROWS = {"banking77": 1000, "german_news": 30}


def ours() -> Network:
    return bert.Bert(hub.fetch(DEFAULT_MODEL, bert.FILES, lambda _: None))


def library() -> Network:
    return OtherModel(DEFAULT_MODEL)


RUNTIMES = {"sentence-transformers, with torch": library, "NumPy (ours)": ours}


def measure(runtime: str, texts: list[list[str]]) -> tuple[int, float, list[float], np.ndarray]:
    """In processor time, which other work on the machine disturbs less."""
    began, before = time.process_time(), psutil.Process().memory_info().rss
    network = RUNTIMES[runtime]()
    pooled(["a class name"], network, lambda _: None)
    start, rates, vectors = time.process_time() - began, [], []
    memory = round((psutil.Process().memory_info().rss - before) / 1e6)
    for some in texts:
        began = time.process_time()
        vectors.append(pooled(some, network, lambda _: None))
        rates.append(len(some) / (time.process_time() - began))
    return memory, start, rates, vectors[0]


def main() -> None:
    folder = arguments(__doc__).data / "text"
    texts = [
        pd.read_csv(folder / f"{name}.csv.gz")["text"].sample(count, random_state=0).tolist()
        for name, count in ROWS.items()
    ]
    for make in RUNTIMES.values():
        make()  # fetches the model, so that no start includes that
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = {name: pool.submit(measure, name, texts).result() for name in RUNTIMES}
    _, _, peer_rates, peer_vectors = next(iter(results.values()))
    rows = [
        [
            name,
            memory,
            start,
            *(f"{rate:.3g} ({rate / peer:.2f}×)" for rate, peer in zip(rates, peer_rates, strict=True)),
            f"{np.vecdot(unit(vectors), unit(peer_vectors)).min():.5f}",
        ]
        for name, (memory, start, rates, vectors) in results.items()
    ]
    header = ["on one core", "memory, MB", "start, s", "short texts a second", "articles a second", "lowest cosine"]
    publish("embedding", markdown(header, rows))


if __name__ == "__main__":
    main()
