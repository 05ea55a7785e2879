"""Do the figures hold, whatever the person did before?"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from active_labeller import read_table
from benchmarks.harness import ROOT, arguments, markdown, publish, resumable
from benchmarks.wanderer import HISTORIES, Look, Wanderer

ROWS, MOST_CLASSES, RARE_SHARE = 1200, 25, 0.04
# No default was tuned on these. Each comes with whether its smallest class is made rare.
TABLES = (
    ("deal_paper/german.csv", False),
    ("deal_paper/letter.csv.gz", False),
    ("dqn_paper/adult.csv.gz", False),
    ("dqn_paper/waveform.csv.gz", True),
    ("dqn_paper/mushrooms.csv.gz", True),
    ("text/banking77.csv.gz", False),
    ("sms_messages.csv", False),
)
# One walk in so many has the automatic model. The others have logistic regression, which is many times quicker.
WALKS, AUTOMATIC = 42, 3
INTERVALS: tuple[str, ...] = (
    "the export",
    "the model's rows",
    "the unflagged rows",
    "a class's share",
    "recall",
    "wrong labels left",
)
INTERVALS += ("a file", "a share of a file", "the column")


@cache
def _whole(data: Path, file: str) -> pd.DataFrame:
    sample = ROOT / "sample_data" / file
    return read_table(sample if sample.exists() else data / file).frame.rename(columns={"kind": "label"})


def some_rows(frame: pd.DataFrame, rare: bool, rng: np.random.Generator) -> pd.DataFrame:
    frame = frame[frame["label"].isin(rng.permutation(frame["label"].unique())[:MOST_CLASSES])]
    frame = frame.iloc[rng.permutation(len(frame))]
    if rare:
        few = frame["label"] == frame["label"].value_counts().index[-1]
        frame = pd.concat([frame[few][: round(RARE_SHARE * ROWS)], frame[~few]])
    return frame[:ROWS].sample(frac=1, random_state=rng).reset_index(drop=True)


def wander(data: Path, history: int, seed: int) -> list[Look]:
    file, rare = TABLES[seed % len(TABLES)]
    frame = some_rows(_whole(data, file), rare, np.random.default_rng((history, seed)))
    model = "logistic" if seed % AUTOMATIC else "auto"
    with TemporaryDirectory() as folder:
        given = frame.drop(columns="label"), frame["label"], list(HISTORIES)[history], 1000 * history + seed
        return list(Wanderer(*given, Path(folder), model=model).walk())


def as_frame(walks: dict[tuple, list]) -> pd.DataFrame:
    lines = [(list(HISTORIES)[history], seed, *look) for (history, seed), looks in walks.items() for look in looks]
    return pd.DataFrame(lines, columns=["history", "walk", *Look._fields]).astype({"held": float})


def intervals(looks: pd.DataFrame) -> str:
    """Each walk counts alike, however many classes it has."""
    lines = []
    for (history, figure), some in looks[looks["figure"].isin(INTERVALS)].groupby(["history", "figure"], sort=False):
        walks = some.assign(withheld=some["held"].isna()).groupby("walk")[["held", "withheld", "width"]].mean().mean()
        width = "" if np.isnan(walks["width"]) else 100 * walks["width"]
        lines.append([history, figure, 100 * walks["held"], 100 * walks["withheld"], width])
    return markdown(["history", "figure", "holds, %", "withheld, %", "points wide"], lines)


def verdicts(looks: pd.DataFrame) -> str:
    lines = []
    for history, some in looks[~looks["history"].str.contains("checking labels")].groupby("history", sort=False):
        wrong = 1 - some[some["figure"] == "reached"].groupby("walk")["held"].min().mean()
        errors = [some["error"][some["figure"] == f"misplaced by {how}"].mean() for how in ("the shares", "counting")]
        lines.append([history, 100 * wrong, *("" if np.isnan(error) else 100 * error for error in errors)])
    header = [
        "history",
        'walks with a wrong "reached", %',
        "rows in the wrong class's total, %",
        "by counting the export",
    ]
    return markdown(header, lines)


def main() -> None:
    jobs = [(history, seed) for seed in range(WALKS) for history in range(len(HISTORIES))]
    looks = as_frame(dict(sorted(resumable(wander, jobs, arguments(__doc__)).items())))
    publish("wandering", intervals(looks))
    publish("wandering-advice", verdicts(looks))


if __name__ == "__main__":
    main()
