"""How much of a text table's export is right, from the classes' names and a hundred answers."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from active_labeller import Project, read_table
from active_labeller.features.embeddings import DEFAULT_MODEL, STRONG_MODEL
from active_labeller.project.project import report_of
from alcore.evaluation.paired import mean_interval
from benchmarks.harness import ROOT, RUNS, arguments, markdown, publish, resumable

ROWS, STOPS = 5000, (0, 20, 100)
TRIALS = {"banking77": 5, "hwu64": 5, "snips": 5, "german_news": 5, "sms_messages": 10}
# How the text is read, what the classes are called, and the strategy.
DEFAULT = ("embeddings", "true", "uncertainty")
STRONG = ("strong", "true", "uncertainty")
MODELS = {"embeddings": DEFAULT_MODEL, "strong": STRONG_MODEL}
SET_UPS = {
    "all-mpnet-base-v2 and names (the app's default)": STRONG,
    "all-MiniLM-L6-v2 and names": DEFAULT,
    "words and names, as when offline": ("words", "true", "uncertainty"),
    "words, treated as any other features": ("plain", "true", "uncertainty"),
}
VARIED = ("banking77", "hwu64", "snips")
VARIANTS = {
    "names that say nothing": ("embeddings", "blank", "uncertainty"),
    "names shuffled among the classes": ("embeddings", "shuffled", "uncertainty"),
    "coverage": ("embeddings", "true", "coverage"),
    "deal": ("embeddings", "true", "deal"),
    "dqn": ("embeddings", "true", "dqn"),
    "random": ("embeddings", "true", "random"),
}


def text_trial(data: Path, name: str, reading: str, naming: str, strategy: str, seed: int) -> list[float]:
    """The share of the export that is right at each of STOPS, in a real project with check rows."""
    sms = name == "sms_messages"
    frame = read_table(ROOT / "sample_data" / f"{name}.csv" if sms else data / "text" / f"{name}.csv.gz").frame
    frame = frame.sample(min(ROWS, len(frame)), random_state=0).reset_index(drop=True)
    classes, truth = np.unique(frame.pop("kind" if sms else "label").to_numpy(str), return_inverse=True)
    # No class keeps its own name.
    moved = np.roll(classes, np.random.default_rng(seed).integers(1, len(classes)))
    blank = np.array([f"class {number}" for number in range(len(classes))])
    names = {"true": classes, "blank": blank, "shuffled": moved}[naming].tolist()
    with TemporaryDirectory() as folder, ExitStack() as patches:
        patches.enter_context(patch("active_labeller.project.project.cache_beside", lambda _: RUNS / "embeddings"))
        if reading == "plain":
            patches.enter_context(patch("active_labeller.features.matrix.Features.text_columns", None))
        embeddings, path = MODELS.get(reading), Path(folder) / "text.alcore"
        project = Project.create(path, read_table(frame), names, None, strategy, seed=seed, embeddings=embeddings)
        scores = []
        for answers in range(STOPS[-1] + 1):
            if answers in STOPS:
                guesses = report_of(project).guesses
                right = guesses[0] == truth if guesses else np.zeros(len(truth), dtype=bool)
                right[list(project.labels)] = True
                scores.append(100 * float(right.mean()))
            question = project.ask()
            assert question is not None
            project.answer(question, names[truth[question.row]])
    return scores


def main() -> None:
    cases = [(name, *one) for name in TRIALS for one in SET_UPS.values() if one != STRONG or name in VARIED]
    cases += [(name, *one) for name in VARIED for one in VARIANTS.values()]
    jobs = [(*case, seed) for case in cases for seed in range(TRIALS[case[0]])]
    found = resumable(text_trial, jobs, arguments(__doc__))

    def scores(name: str, set_up: tuple[str, ...]) -> np.ndarray:
        return np.array([found[name, *set_up, seed] for seed in range(TRIALS[name])])

    rows = [
        [
            name,
            title,
            *scores(name, one).mean(axis=0)[:-1].tolist(),
            mean_interval(scores(name, one)[:, -1]).text(".1f"),
        ]
        for name in TRIALS
        for title, one in SET_UPS.items()
        if (name, *one) in cases
    ]

    def change(name: str, set_up: tuple[str, ...], other: tuple[str, ...] = DEFAULT) -> str:
        return mean_interval(scores(name, set_up)[:, -1] - scores(name, other)[:, -1]).text("+.1f")

    changes = [[title, *(change(name, one) for name in VARIED)] for title, one in VARIANTS.items()]
    blank, shuffled = list(VARIANTS.values())[:2]
    changes.insert(2, ["shuffled, against names that say nothing", *(change(name, shuffled, blank) for name in VARIED)])
    first = markdown(["right in the export, %", "", *(f"{stop} answers" for stop in STOPS)], rows)
    publish("text", first + "\n\n" + markdown(["against MiniLM and names at 100 answers, points", *VARIED], changes))


if __name__ == "__main__":
    main()
