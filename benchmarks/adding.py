"""How long does adding 5,000 rows to 50,000 take, beside creating a project of all 55,000?"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from active_labeller import Project, read_table
from benchmarks.harness import arguments, markdown, publish

OLD, NEW, ANSWERS, ROUNDS = 50_000, 5000, 50, 3


def texts(data: Path, rng: np.random.Generator) -> pd.DataFrame:
    """Each is two questions of one class. The last rows bring classes, and so words, that the others lack."""
    questions = read_table(data / "text" / "banking77.csv.gz").frame
    by_class = [some["text"].to_numpy() for _, some in questions.groupby("label")]
    classes = np.r_[rng.integers(20, size=OLD), rng.integers(25, size=NEW)]
    return pd.DataFrame({"text": [" ".join(rng.choice(by_class[one], 2)) for one in classes], "truth": classes})


def records(rng: np.random.Generator) -> pd.DataFrame:
    frame = pd.DataFrame(rng.normal(size=(OLD + NEW, 20)).round(3)).add_prefix("number ")
    for column in range(5):
        frame[f"category {column}"] = [
            f"value {one}" for one in np.r_[rng.integers(10, size=OLD), rng.integers(12, size=NEW)]
        ]
    return frame.assign(truth=1 * (frame["number 0"] + frame["number 1"] > 0))


def seconds(frame: pd.DataFrame, **settings: Any) -> tuple[float, float]:
    """Each until the first question is ready, with the file already read and nothing cached."""
    truth, classes = frame.pop("truth").astype(str), ["0", "1"]
    whole, old, new = (read_table(rows) for rows in (frame, frame[:OLD], frame[OLD:].reset_index(drop=True)))
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        project = Project.create(Path(one) / "grown.alcore", old, classes, **settings)
        for _ in range(ANSWERS):
            question = project.ask()
            assert question is not None
            project.answer(question, truth[question.row])
        began = time.perf_counter()
        project.add_rows(new, keep_repeats=True)
        project.ask()
        added = time.perf_counter()
        Project.create(Path(other) / "whole.alcore", whole, classes, **settings).ask()
        return added - began, time.perf_counter() - added


def main() -> None:
    rng, lines = np.random.default_rng(0), []
    text = texts(arguments(__doc__).data, rng)
    cases: dict[str, tuple[pd.DataFrame, dict]] = {
        "text": (text, {}),
        "text, when finding": (text.assign(truth=1 * (text["truth"] == 0)), {"find": "1"}),
        "20 numbers and 5 categories": (records(rng), {}),
    }
    for title, (frame, settings) in cases.items():
        adding, creating = np.median([seconds(frame.copy(), **settings) for _ in range(ROUNDS)], axis=0)
        lines.append([title, f"{adding:.2f}", f"{creating:.2f}", f"{adding / creating:.2f}"])
    publish("adding", markdown(["table", "adding, s", "creating the whole, s", "ratio"], lines))


if __name__ == "__main__":
    main()
