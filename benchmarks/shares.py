"""Do the classes' shares hold, and how much narrower are they than the check rows' alone?"""

from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from alcore.estimation.shares import count_interval
from benchmarks.harness import arguments, held_out, markdown, publish, resumable, simulated_project
from benchmarks.honesty import TEXTS, at_the_end, table_named

ANSWERS, CHECKS, DRAWS, RARE, MOST_CLASSES = 100, (20, 60, 200), 40, 0.05, 12


def sharing(data: Path, name: str) -> list[list[float]]:
    """One project, whose check rows are then drawn again and again."""
    dataset, rng, lines = table_named(data, name), np.random.default_rng(0), []
    report = at_the_end(simulated_project(dataset, 0, ANSWERS))
    assert report.guesses is not None
    truth, guesses, holdout = dataset.labels, report.guesses[0], report.data.holdout
    # As in a project, the rows that the strategy took are cross-validated, and their classes taken off again.
    judged = report.data.label_quality(
        report.learner.view, {row: report.state.labels[row] for row in report.state.training_rows}
    )
    guesses = guesses.copy()
    guesses[judged.rows] = judged.guesses
    for count in (count for count in CHECKS if count <= len(holdout)):
        alone = [binomtest(hits, count).proportion_ci(method="wilson") for hits in range(count + 1)]
        for _ in range(DRAWS):
            checks = rng.permutation(holdout)[:count]
            known = np.isin(np.arange(len(truth)), [*report.state.training_rows, *checks])
            drawn_from = ~known
            drawn_from[judged.rows] = len(judged.rows) * count >= drawn_from.sum()
            for one in range(min(len(dataset.classes), MOST_CLASSES)):
                has, called = truth == one, guesses == one
                both = count_interval(called[drawn_from], np.ones(drawn_from.sum()), called[checks], has[checks])
                ends = np.array(both) - has[drawn_from & known].sum()
                low, high = (has[known].sum() + np.clip(ends, 0, (~known).sum())) / len(truth)
                width = float(np.ptp(alone[has[checks].sum()]))
                lines.append([count, has.mean(), low <= has.mean() <= high, high - low, width])
    return lines


def main() -> None:
    options = arguments(__doc__)
    runs = resumable(sharing, [(name,) for name in (*held_out(options.data), *TEXTS)], options)
    found, lines = np.concatenate(list(runs.values())), []
    for count in CHECKS:
        for title, chosen in (("all", found[:, 1] >= 0), (f"under {RARE:.0%}", found[:, 1] < RARE)):
            _, _, held, width, alone = (some := found[chosen & (found[:, 0] == count)]).mean(axis=0)
            lines.append(
                [count, title, len(some) // DRAWS, 100 * held, 100 * width, 100 * alone, f"{1 - width / alone:.0%}"]
            )
    header = ["check rows", "classes", "how many", "holds, %", "points wide", "check rows alone", "narrower by"]
    publish("shares", markdown(header, lines))


if __name__ == "__main__":
    main()
