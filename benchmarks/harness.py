"""What the measurements share: their arguments, resumable jobs, and writing into the results pages."""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from tqdm import tqdm

from active_labeller import Project
from active_labeller.atomic_files import save
from active_labeller.comparisons.dataset import Dataset, load_folder
from active_labeller.tables.table import Table
from alcore.evaluation.parallel import run_jobs

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "docs" / "results"
RUNS = ROOT / "runs"


def arguments(description: str | None, **paths: str) -> argparse.Namespace:
    """`paths` are further options that this command needs, each with its help."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that docs/results/README.md describes")
    parser.add_argument("--jobs", type=int, help="processes (default: every core)")
    for name, text in paths.items():
        parser.add_argument(f"--{name}", type=Path, required=True, help=text)
    return parser.parse_args()


@cache
def datasets(folder: Path) -> dict[str, Dataset]:
    return {dataset.name: dataset for dataset in load_folder(folder)}


def held_out(data: Path) -> dict[str, Dataset]:
    """Tables that no default was tuned on: every third family of the corpus, and the DEAL paper's sets."""
    corpus = datasets(data / "corpus")
    families = sorted({dataset.family for dataset in corpus.values()})[1::3]
    return {name: one for name, one in corpus.items() if one.family in families} | datasets(data / "deal_paper")


def tuning(data: Path) -> list[Dataset]:
    """Tables that defaults may be tuned and trained on: the rest of the corpus, and two sets of text."""
    corpus = [one for name, one in datasets(data / "corpus").items() if name not in held_out(data)]
    return [*corpus, *(datasets(data / "text")[name] for name in ("hwu64", "snips"))]


def simulated_project(dataset: Dataset, seed: int, answers: int, flip: float = 0, **settings: Any) -> Iterator[Project]:
    """A real project after each answer. Class names are ids, and a share `flip` of the answers is wrong."""
    rng, count = np.random.default_rng(seed), len(dataset.classes)
    table = Table(dataset.frame, [], dataset.name, b"", {}, [])
    with TemporaryDirectory() as folder:
        path, classes = Path(folder) / "project.alcore", list(map(str, range(count)))
        project = Project.create(path, table, classes, seed=seed, columns=dataset.columns, **settings)
        for _ in range(answers):
            if (question := project.ask()) is None:
                return
            slip = rng.integers(1, count) if rng.random() < flip else 0
            project.answer(question, str((dataset.labels[question.row] + slip) % count))
            yield project


def by_kind(sets: dict[str, Dataset]) -> dict[str, list[str]]:
    """The sets' names, real and generated apart. Of the papers' sets, fourclass and waveform are generated."""
    made = [name for name, one in sets.items() if one.generated or name in ("fourclass", "waveform")]
    return {"real": [name for name in sets if name not in made], "generated": made}


def resumable(
    work: Callable[..., Any], jobs: Sequence[tuple], options: argparse.Namespace, **given: Any
) -> dict[tuple, Any]:
    """`work(data, *job, **given)` for each job. Results are kept in runs/, so a stopped command carries on."""
    # A worker cannot find a cached function in __main__, so it gets the work by its module's real name.
    work = getattr(import_module(work.__globals__["__spec__"].name), work.__name__)
    results = run_jobs(partial(_remembered, work, options.data, **given), jobs, options.jobs)
    return dict(zip(jobs, tqdm(results, total=len(jobs), desc=work.__name__), strict=True))


def result_path(work: Callable[..., Any], job: tuple) -> Path:
    return RUNS / work.__name__ / ("_".join(map(str, job)) + ".json")


def _remembered(work: Callable[..., Any], data: Path, job: tuple, **given: Any) -> Any:
    path = result_path(work, job)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        save(json.dumps(work(data, *job, **given), default=lambda array: array.tolist()).encode(), path)
    return json.loads(path.read_bytes())


def markdown(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Sequence[Any]) -> str:
        return "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def publish(section: str, text: str) -> None:
    """Replaces what stands between the section's two marks, on whichever page of docs/results/ has them."""
    print(text)
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    [path] = [path for path in RESULTS.glob("*.md") if start in path.read_text(encoding="utf-8")]
    page = path.read_text(encoding="utf-8")
    path.write_text(re.sub(f"{start}.*?{end}", lambda _: f"{start}\n{text}\n{end}", page, flags=re.DOTALL), "utf-8")
