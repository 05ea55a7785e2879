"""Times read_table beside pandas.read_csv. The two take turns, and the best time of each counts."""

import argparse
import csv
import io
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from active_labeller import read_table
from benchmarks.harness import ROOT, markdown, publish


def numbers(rows: int) -> bytes:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 10)).round(4)).add_prefix("x")
    return frame.to_csv(index=False).encode()


def quoted_text(rows: int) -> bytes:
    frame = pd.read_csv(ROOT / "sample_data" / "sms_messages.csv").sample(rows, replace=True, random_state=0)
    # pandas stores a repeated text once, and in a real table few messages repeat.
    frame["message"] += [f" ({row})" for row in range(rows)]
    return frame.to_csv(index=False, quoting=csv.QUOTE_ALL).encode()


def with_pandas(data: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(data))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5)
    turns, lines = parser.parse_args().turns, []
    for name, make in [("10 columns of numbers", numbers), ("quoted text", quoted_text)]:
        for rows in (100_000, 1_000_000):
            data = make(rows)
            assert read_table(data).frame.shape == with_pandas(data).shape
            times = [[seconds(partial(read, data)) for read in (read_table, with_pandas)] for _ in range(turns)]
            ours, theirs = np.min(times, axis=0)
            lines.append([name, f"{rows:,}", len(data) / 1e6, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])
    publish("reader", markdown(["table", "rows", "MB", "`read_table`, s", "`pandas.read_csv`, s", "ratio"], lines))


if __name__ == "__main__":
    main()
