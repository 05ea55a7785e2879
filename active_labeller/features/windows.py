"""A model reads a few hundred word pieces at once, so a longer text is read in windows, which are then averaged."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from joblib import cpu_count

# How much of a text is read. Time grows in step with it.
MAX_PIECES = 1024
# Far more than those pieces cover, so that a whole book is not split into pieces to read its first page.
MAX_CHARACTERS = 50 * MAX_PIECES
_BATCH_PIECES = 512
_BATCH_TEXTS = 32
Piece = TypeVar("Piece")


class Window(NamedTuple):
    pieces: int
    content: Any


class Network(Protocol):
    def windows(self, texts: list[str]) -> list[list[Window]]:
        """At least one for each text."""

    def run(self, contents: list[Any]) -> np.ndarray:
        """A vector for each of some windows, all of one length."""

    def workers(self) -> int:
        """How many threads should call `run`."""


def spare_cores() -> int:
    """How many cores to use, leaving one free for labelling."""
    return max(1, cpu_count() - 1)


def split(pieces: list[Piece], size: int) -> list[list[Piece]]:
    """Splits into windows of similar length, since a last window of a few words would say little.

    >>> split([1, 2, 3, 4, 5], 4), split([], 4)
    ([[1, 2], [3, 4, 5]], [[]])
    """
    length = min(len(pieces), MAX_PIECES)
    count = max(1, -(-length // size))
    return [pieces[start:end] for start, end in pairwise(length * part // count for part in range(count + 1))]


def pooled(texts: list[str], network: Network, report: Callable[[float], None]) -> np.ndarray:
    """A vector for each text. `report` is told the share that is done."""
    owners, windows = [], []
    for top in range(0, len(texts), _BATCH_TEXTS):
        report(0)
        for owner, own in enumerate(network.windows(texts[top : top + _BATCH_TEXTS]), top):
            owners += [owner] * len(own)
            windows += own
    vectors = _vectors(windows, network, report)
    starts = np.searchsorted(owners, range(len(texts)))
    sums, lengths = np.add.reduceat(vectors, starts), np.linalg.norm(vectors, axis=1, keepdims=True)
    # An average is shorter than its parts, which would set long texts apart.
    length = np.add.reduceat(lengths, starts) / np.bincount(owners)[:, None]
    return sums * (length / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12))


def _vectors(windows: Sequence[Window], network: Network, report: Callable[[float], None]) -> np.ndarray:
    sizes = np.array([window.pieces + 2 for window in windows])
    batches, results, done = list(_batches(sizes)), [], 0
    pool = ThreadPoolExecutor(network.workers())
    try:
        jobs = [pool.submit(network.run, [windows[place].content for place in batch]) for batch in batches]
        for batch, job in zip(batches, jobs, strict=True):
            results.append(job.result())
            done += sizes[batch].sum()
            report(float(done / sizes.sum()))
    finally:
        pool.shutdown(cancel_futures=True)
    return np.vstack(results, dtype=np.float32)[np.argsort(np.concatenate(batches))]


def _batches(sizes: np.ndarray) -> Iterator[list[int]]:
    """Batches of windows of equal length. They need no padding, so a result does not depend on its batch."""
    for size, group in groupby(np.argsort(sizes, kind="stable").tolist(), sizes.__getitem__):
        places, count = list(group), max(1, _BATCH_PIECES // size)
        yield from (places[top : top + count] for top in range(0, len(places), count))
