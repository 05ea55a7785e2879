"""How many more answers do three people need than one, for the same accuracy?"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from active_labeller import Project
from active_labeller.project.project import report_of
from active_labeller.tables import Table
from benchmarks.harness import arguments, datasets, markdown, publish, resumable

ANSWERS, SEEDS, ROWS, EVERY = 150, 16, 1500, 3
TEAMS: dict[int, list[str | None]] = {1: [None], 3: ["Ana", "Ben", "Chen"]}
# One person's accuracy after these many answers is what the team has to reach.
LEVELS = range(40, 121, 20)


def team_curve(data: Path, name: str, seed: int, size: int) -> list[float]:
    """The share of the table that is right after every third answer. Everyone always has a row in hand."""
    dataset, rng = datasets(data / "deal_paper")[name], np.random.default_rng(seed)
    rows = rng.permutation(len(dataset.labels))[:ROWS]
    truth, table = dataset.labels[rows], Table(dataset.frame.iloc[rows].reset_index(drop=True), [], name, b"", {}, [])
    with TemporaryDirectory() as folder:
        classes = list(map(str, range(len(dataset.classes))))
        project = Project.create(Path(folder) / "team.alcore", table, classes, seed=seed, columns=dataset.columns)
        people, curve = TEAMS[size], []
        in_hand = {person: project.ask(person) for person in people}
        for answers in range(1, ANSWERS + 1):
            question = in_hand[person := people[rng.integers(size)]]
            assert question is not None
            project.answer(question, str(truth[question.row]))
            in_hand[person] = project.ask(person)
            if answers % EVERY == 0:
                guesses = report_of(project).guesses
                right = guesses[0] == truth if guesses else np.zeros(len(truth), bool)
                right[list(project.labels)] = True
                curve.append(float(right.mean()))
    return curve


def extra_answers(alone: np.ndarray, team: np.ndarray) -> float:
    """In percent, from curves that are averaged over the runs and made to rise. A level never reached counts as all."""
    answers = EVERY * np.arange(1, alone.shape[-1] + 1)
    one, three = (np.sort(curves.reshape(-1, len(answers)).mean(axis=0)) for curves in (alone, team))
    needed = np.interp(np.interp(LEVELS, answers, one), three, answers)
    return float(100 * (needed.sum() / sum(LEVELS) - 1))


def main() -> None:
    options = arguments(__doc__)
    names = [name for name, one in datasets(options.data / "deal_paper").items() if len(one.labels) >= 2 * ANSWERS]
    found = resumable(
        team_curve, [(name, seed, size) for seed in range(SEEDS) for name in names for size in TEAMS], options
    )
    alone, team = (np.array([[found[name, seed, size] for seed in range(SEEDS)] for name in names]) for size in TEAMS)
    rng = np.random.default_rng(0)
    draws = ((np.arange(len(names))[:, None], rng.integers(SEEDS, size=(len(names), SEEDS))) for _ in range(2000))
    low, high = np.percentile([extra_answers(alone[draw], team[draw]) for draw in draws], [2.5, 97.5])
    right = [100 * float(curves[..., 99 // EVERY - 1].mean()) for curves in (alone, team)]
    line = [len(names), *right, f"{extra_answers(alone, team):.1f} ({low:.1f} to {high:.1f})"]
    header = ["tables", "right after 99 answers, one person, %", "three people, %", "more answers needed, %"]
    publish("teams", markdown(header, [line]))


if __name__ == "__main__":
    main()
