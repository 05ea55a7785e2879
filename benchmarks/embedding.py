"""Install size, start and speed of three ways to run the default embedding model."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import metadata
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from packaging.requirements import Requirement

from active_labeller.features import bert, hub
from active_labeller.features.embeddings import DEFAULT_MODEL
from active_labeller.features.other_models import OtherModel
from active_labeller.features.windows import Network, Window, pooled, split
from alcore.arrays import unit
from benchmarks.harness import arguments, markdown, publish

ROWS = {"banking77": 1000, "german_news": 30}
ONNX_MODEL, ONNX_FILES = "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model.onnx")
# What the app needs in any case.
BASE = ("streamlit", "pandas", "scikit-learn", "numba", "tqdm")


class Onnx:
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        folder, options = hub.fetch(ONNX_MODEL, ONNX_FILES, lambda _: None), onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / ONNX_FILES[1], options)
        self.tokenizer = Tokenizer.from_file(str(folder / ONNX_FILES[0]))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def windows(self, texts: list[str]) -> list[list[Window]]:
        encoded = [one.ids for one in self.tokenizer.encode_batch_fast(texts)]
        return [[Window(len(part), [ids[0], *part, ids[-1]]) for part in split(ids[1:-1], 254)] for ids in encoded]

    def run(self, contents: list[Any]) -> np.ndarray:
        ids = np.array(contents)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self.session.run(None, inputs)[0].mean(axis=1))

    def workers(self) -> int:
        return 1


def ours() -> Network:
    return bert.Bert(hub.fetch(DEFAULT_MODEL, bert.FILES, lambda _: None))


def library() -> Network:
    return OtherModel(DEFAULT_MODEL)


RUNTIMES = {
    "sentence-transformers, with torch": (library, ("sentence-transformers",)),
    "onnxruntime": (Onnx, ("onnxruntime", "tokenizers", "huggingface-hub")),
    "NumPy (ours)": (ours, ("safetensors", "tokenizers", "huggingface-hub")),
}


def needed(packages: tuple[str, ...]) -> set[str]:
    found, waiting = set(), list(packages)
    while waiting:
        package = metadata.distribution(waiting.pop())
        if package.name not in found:
            found.add(package.name)
            requirements = map(Requirement, package.requires or [])
            waiting += [one.name for one in requirements if not one.marker or one.marker.evaluate({"extra": ""})]
    return found


def megabytes(packages: tuple[str, ...]) -> int:
    files = (file for name in needed(packages) - needed(BASE) for file in metadata.files(name) or [])
    return round(sum(file.size or 0 for file in files) / 1e6)


def measure(runtime: str, texts: list[list[str]]) -> tuple[float, list[float], np.ndarray]:
    """In processor time, which other work on the machine disturbs less."""
    began = time.process_time()
    network = RUNTIMES[runtime][0]()
    pooled(["a class name"], network, lambda _: None)
    start, rates, vectors = time.process_time() - began, [], []
    for some in texts:
        began = time.process_time()
        vectors.append(pooled(some, network, lambda _: None))
        rates.append(len(some) / (time.process_time() - began))
    return start, rates, vectors[0]


def main() -> None:
    folder = arguments(__doc__).data / "text"
    texts = [
        pd.read_csv(folder / f"{name}.csv.gz")["text"].sample(count, random_state=0).tolist()
        for name, count in ROWS.items()
    ]
    for make, _ in RUNTIMES.values():
        make()  # fetches the model, so that no start includes that
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = {name: pool.submit(measure, name, texts).result() for name in RUNTIMES}
    _, peer_rates, peer_vectors = next(iter(results.values()))
    rows = [
        [
            name,
            megabytes(RUNTIMES[name][1]),
            start,
            *(f"{rate:.3g} ({rate / peer:.2f}×)" for rate, peer in zip(rates, peer_rates, strict=True)),
            f"{np.vecdot(unit(vectors), unit(peer_vectors)).min():.5f}",
        ]
        for name, (start, rates, vectors) in results.items()
    ]
    header = ["on one core", "install, MB", "start, s", "short texts a second", "articles a second", "lowest cosine"]
    publish("embedding", markdown(header, rows))


if __name__ == "__main__":
    main()
