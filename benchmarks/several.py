"""Several classes a row: F1 after 300 answers, beside one balanced logistic regression a class on random rows."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from active_labeller import Project, read_table
from active_labeller.features.embeddings import DEFAULT_MODEL, embed
from active_labeller.project.project import report_of
from alcore.evaluation.paired import mean_interval
from benchmarks.harness import RUNS, arguments, markdown, publish, resumable

ROWS, ANSWERS = 3000, 300
SETS = {"goemotions": "GoEmotions", "snips": "snips, joined"}
# Whether the text's meaning is read, the strategy, and the seeds.
SET_UPS = [(True, "uncertainty", 5), (False, "uncertainty", 5), (True, "dqn", 2), (True, "deal", 2)]


@cache
def coded(data: Path, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The texts, and a 0/1 column for each class."""
    if name == "goemotions":
        frame = read_table(data / "several_codes" / "goemotions_ekman.csv.gz").frame.head(ROWS)
    else:
        short, rng = read_table(data / "text" / "snips.csv.gz").frame, np.random.default_rng(0)
        parts = [short.iloc[rng.choice(len(short), rng.integers(1, 3), replace=False)] for _ in range(ROWS)]
        frame = pd.DataFrame(
            [(" ".join(one["text"]), ";".join(one["label"])) for one in parts], None, ["text", "label"]
        )
    return frame[["text"]], frame["label"].str.get_dummies(";")


def scores(truth: np.ndarray, guesses: np.ndarray) -> list[float]:
    return [f1_score(truth, guesses, average=average, zero_division=0) for average in ("micro", "macro")]


def baseline(features: Any, truth: np.ndarray, seed: int) -> list[float]:
    taught, rest = np.split(np.random.default_rng(seed).permutation(len(truth)), [ANSWERS])
    models = (
        LogisticRegression(class_weight="balanced", max_iter=500).fit(features[taught], one[taught]) for one in truth.T
    )
    return scores(truth[rest], np.column_stack([model.predict(features[rest]) for model in models]))


def coding(data: Path, name: str, meaning: bool, strategy: str, seed: int) -> dict[str, Any]:
    (frame, flags), model = coded(data, name), DEFAULT_MODEL if meaning else None
    truth, classes = flags.to_numpy(), list(flags)
    RUNS.mkdir(exist_ok=True)
    # The projects lie together, and so share the cache of embeddings.
    path = RUNS / f"{name} {meaning} {strategy} {seed}.alcore"
    path.unlink(missing_ok=True)
    project = Project.create(path, frame, classes, strategy=strategy, seed=seed, embeddings=model, several=True)
    for _ in range(ANSWERS):
        question = project.ask()
        assert question is not None
        project.answer(question, list(flags.columns[truth[question.row] > 0]))
    out, report = project.to_frame(indicators=True), report_of(project)
    guesses, rest = out[[f"label_is_{one}" for one in classes]].to_numpy(), (out["label_source"] == "model").to_numpy()
    texts, shares, accuracy = frame["text"].tolist(), project.shares(), report.accuracy
    assert accuracy is not None
    usual = (
        embed(texts, model, RUNS / ".embeddings", None)
        if model
        else TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    )
    exact = (guesses == truth)[rest].all(axis=1).mean()
    path.unlink()
    return {
        "ours": scores(truth[rest], guesses[rest]),
        "same": baseline(report.features.matrix, truth, seed),
        "usual": baseline(usual, truth, seed),
        "held": [float(accuracy.low <= exact <= accuracy.high)],
        "shares held": ((shares["low"] <= flags.mean()) & (flags.mean() <= shares["high"])).to_numpy(float),
    }


def main() -> None:
    groups = {
        (name, meaning, strategy): [(name, meaning, strategy, seed) for seed in range(seeds)]
        for name in SETS
        for meaning, strategy, seeds in SET_UPS
    }
    runs = resumable(coding, [job for jobs in groups.values() for job in jobs], arguments(__doc__))
    lines = []
    for (name, meaning, strategy), jobs in groups.items():
        found = {key: np.array([runs[job][key] for job in jobs]) for key in ("ours", "same", "usual")}
        cells = [" / ".join(f"{100 * one:.1f}" for one in side.mean(axis=0)) for side in found.values()]
        best = [max(found["same"][:, kind], found["usual"][:, kind], key=np.mean) for kind in (0, 1)]
        leads = [mean_interval(found["ours"][:, kind] - best[kind]).text("+.1f", 100) for kind in (0, 1)]
        lines.append([SETS[name], "embeddings" if meaning else "words", strategy, len(jobs), *cells, *leads])
    header = [
        "set",
        "read by",
        "strategy",
        "seeds",
        "F1, micro / macro",
        "baseline on our features",
        "on the usual ones",
    ]
    held = [np.concatenate([run[key] for run in runs.values()]) for key in ("held", "shares held")]
    said = "The interval of the accuracy held in {:.0f} of {} projects, and that of a share in {:.0f} of {} cases."
    table = markdown([*header, "micro, over the better", "macro, over the better"], lines)
    publish("several", f"{table}\n\n{said.format(*(number for one in held for number in (one.sum(), len(one))))}")


if __name__ == "__main__":
    main()
