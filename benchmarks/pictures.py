"""How much of a set of pictures is right after some answers, and what many pictures cost in time and memory."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_images

from active_labeller import Project, read_table
from active_labeller.features.embeddings import NAMES_MODEL, PICTURE_MODEL
from active_labeller.features.picture_vectors import PictureEmbedder
from active_labeller.project.project import report_of
from alcore.evaluation.paired import mean_interval
from benchmarks.harness import ROOT, RUNS, arguments, markdown, publish, resumable

STOPS, TRIALS = (20, 50, 100), 10
# The pictures, what the model reads, and the strategy.
SET_UPS = [
    ("CIFAR-10", "DINOv2", "uncertainty"),
    ("CIFAR-10", "DINOv2", "random"),
    ("CIFAR-10", "DINOv2 and names by SigLIP", "uncertainty"),
    ("CIFAR-10", "pixels", "uncertainty"),
    ("digits", "pixels", "uncertainty"),
]
MODELS = {
    "DINOv2": {"picture": PICTURE_MODEL},
    "DINOv2 and names by SigLIP": {"picture": PICTURE_MODEL, "names": NAMES_MODEL},
}
COUNTS, PHOTO, EMBEDDED = (2000, 20_000), (1024, 768), 60


def picture_trial(data: Path, name: str, reading: str, strategy: str, seed: int) -> list[float]:
    """The share of the export that is right at each of STOPS, in a real project with check rows."""
    if name == "digits":
        frame = read_table(ROOT / "sample_data" / "digits.zip").frame
    else:
        frame = read_table(data / "pictures" / "cifar10.csv", pictures=data / "pictures" / "cifar10.zip").frame
    classes, truth = np.unique(frame.iloc[:, 1].to_numpy(str), return_inverse=True)
    model, scores = MODELS.get(reading), []
    with (
        TemporaryDirectory() as folder,
        patch("active_labeller.project.project.cache_beside", lambda _: RUNS / "embeddings"),
    ):
        path = Path(folder) / "pictures.alcore"
        project = Project.create(path, frame[["file"]], classes.tolist(), None, strategy, seed=seed, embeddings=model)
        for answers in range(1, STOPS[-1] + 1):
            question = project.ask()
            assert question is not None
            project.answer(question, classes[truth[question.row]])
            if answers in STOPS:
                export = project.to_frame(final=True)["final_label"]
                scores.append(100 * float((export == classes[truth]).mean()))
    return scores


def write_photos(folder: Path, count: int) -> None:
    """Different cuttings of scikit-learn's two photographs, with grain, so that they compress as photographs do."""
    rng, (width, height) = np.random.default_rng(0), PHOTO
    wholes = [np.asarray(Image.fromarray(one).resize((1600, 1068))) for one in load_sample_images().images]
    grainy = [Image.fromarray((one + rng.normal(0, 4, one.shape)).clip(0, 255).astype(np.uint8)) for one in wholes]
    for number in range(count):
        left, top = rng.integers((1600 - width, 1068 - height)).tolist()
        grainy[number % 2].crop((left, top, left + width, top + height)).save(folder / f"{number}.jpg", quality=85)


def first_use(folder: Path) -> list[float]:
    began = time.process_time()
    table = read_table(folder / "photos")
    read = time.process_time()
    project = Project.create(folder / "photos.alcore", table, ["temple", "flower"])
    project.ask()
    return [read - began, time.process_time() - read, project.path.stat().st_size / 1e6, _peak_gigabytes()]


def later_use(folder: Path) -> list[float]:
    began = time.process_time()
    project = Project.open(folder / "photos.alcore")
    project.ask()
    opened = time.process_time()
    for _ in range(20):
        question = project.ask()
        assert question is not None
        project.answer(question, "temple" if question.row % 2 else "flower")
    step, peak = (time.process_time() - opened) / 20, _peak_gigabytes()
    pictures, embed = report_of(project).data.pictures["file"], PictureEmbedder(PICTURE_MODEL)
    embed(pictures[:1], None, lambda *_: None)
    loaded = time.process_time()
    embed(pictures[:EMBEDDED], None, lambda *_: None)
    minutes = (time.process_time() - loaded) / EMBEDDED * len(pictures) / 60
    return [opened - began, 1000 * step, peak, minutes, _peak_gigabytes()]


def _peak_gigabytes() -> float:
    """On Linux. The peak that `getrusage` gives would include the parent's."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e9


def costs(data: Path, count: int) -> list[float]:
    """Each use has a process of its own, so that the peak of memory is its own too."""
    with TemporaryDirectory() as name, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (Path(name) / "photos").mkdir()
        write_photos(Path(name) / "photos", count)
        return [value for use in (first_use, later_use) for value in pool.submit(use, Path(name)).result()]


def main() -> None:
    options = arguments(__doc__)
    found = resumable(picture_trial, [(*one, seed) for one in SET_UPS for seed in range(TRIALS)], options)
    scores = {one: np.array([found[*one, seed] for seed in range(TRIALS)]) for one in SET_UPS}
    rows = [
        [*one, *each.mean(axis=0)[:-1].tolist(), mean_interval(each[:, -1]).text(".1f"), float(each[:, -1].min())]
        for one, each in scores.items()
    ]
    header = ["right in the export, %", "", "strategy", *(f"{stop} answers" for stop in STOPS), "worst trial"]
    publish("pictures", markdown(header, rows))
    options.jobs = 1
    measured = resumable(costs, [(count,) for count in COUNTS], options)
    titles = [
        "reading the folder, s",
        "creating the project, up to the first question, s",
        "the project file, MB",
        "peak memory until then, GB",
        "reopening, s",
        "an answer, ms",
        "peak memory after reopening, GB",
        f"DINOv2 in the background, minutes (from {EMBEDDED} pictures)",
        "peak memory with DINOv2 at work, GB",
    ]
    lines = zip(titles, *measured.values(), strict=True)
    publish("picture-costs", markdown(["", *(f"{count:,} pictures" for count in COUNTS)], lines))


if __name__ == "__main__":
    main()
