"""Can the accuracy interval and the stopping advice be trusted?"""

import argparse
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from active_labeller import Project, read_table
from active_labeller.comparisons.dataset import Dataset
from active_labeller.project.project import report_of
from active_labeller.reports.report import Report
from alcore.arrays import Ints
from alcore.estimation.accuracy import Accuracy, interval
from alcore.estimation.grades import Grades
from alcore.estimation.stopping import checks_to_settle, passes, reached
from alcore.evaluation.paired import mean_interval
from benchmarks.harness import ROOT, arguments, by_kind, held_out, markdown, publish, resumable, simulated_project

ANSWERS, CHECKS, MANY_CHECKS, DRAWS = 100, 20, 300, 20
# The model, the strategy and the seeds.
SET_UPS = {
    "the defaults": ("auto", "uncertainty", range(100, 106)),
    "logistic regression": ("logistic", "uncertainty", range(110, 112)),
    "RBF SVM": ("svm", "uncertainty", [120]),
    "forest": ("forest", "uncertainty", [130]),
    "logistic, random rows": ("logistic", "random", [140]),
    "logistic, density": ("logistic", "density", [150]),
    "logistic, dqn": ("logistic", "dqn", [160]),
    "logistic, deal": ("logistic", "deal", [170]),
}
TEXTS, TEXT_ROWS, TEXT_SEEDS = ("banking77", "german_news", "sms_messages"), 2500, range(100, 106)
# How far a target that must not be reached is above the truth, and one that should be is below it.
JUST_ABOVE, WELL_BELOW = 0.001, 0.05
STOPPING_SEEDS, STOPPING_ANSWERS, TREND_AT = 2, 200, (60, 80, 100, 120)
SLIPS = 0.1


@cache
def table_named(data: Path, name: str) -> Dataset:
    if name not in TEXTS:
        return held_out(data)[name]
    sms = name == "sms_messages"
    frame = read_table(ROOT / "sample_data" / f"{name}.csv" if sms else data / "text" / f"{name}.csv.gz").frame
    frame = frame.sample(min(TEXT_ROWS, len(frame)), random_state=0).reset_index(drop=True)
    return Dataset.from_table(read_table(frame), "kind" if sms else "label")


def at_the_end(steps: Iterable[Project]) -> Report:
    return deque(map(report_of, steps), 1)[0]


def export_right(report: Report, dataset: Dataset) -> float:
    assert report.guesses is not None
    return 1 - np.delete(report.guesses[0] != dataset.labels, list(report.state.labels)).sum() / report.rows


def regraded(report: Report, dataset: Dataset, places: Ints) -> tuple[Grades, Ints]:
    """As if these places of the holdout had been the check rows, which never teach. Also the rows then unlabelled."""
    assert report.grades is not None and report.guesses is not None
    holdout = report.data.holdout
    rest = np.delete(np.arange(report.rows), [*report.state.training_rows, *holdout[places]])
    asked = np.isin(np.arange(len(holdout)), places)
    grades = replace(
        report.grades,
        labelled=report.rows - len(rest),
        holdout_truth=np.where(asked, dataset.labels[holdout], -1),
        unlabelled=~asked,
    )
    return grades, rest


def ends(found: Accuracy) -> list[float]:
    return [found.value, found.low, found.high]


def checking(data: Path, name: str, model: str, strategy: str, seed: int) -> dict[str, list]:
    """One project, whose check rows are then drawn again and again."""
    dataset, rng = table_named(data, name), np.random.default_rng(seed)
    report = at_the_end(simulated_project(dataset, seed, ANSWERS, strategy=strategy, model=model))
    found: dict[str, list] = {key: [] for key in ("few", "many", "baseline", "wrong", "price", "settled")}
    if report.guesses is None:
        return found
    right, holdout = report.guesses[0] == dataset.labels, report.data.holdout
    for draw in range(DRAWS):
        order = rng.permutation(len(holdout))
        for key, count in (("few", CHECKS), ("many", MANY_CHECKS)):
            if count <= len(order) and (key == "few" or draw < 4):
                grades, rest = regraded(report, dataset, order[:count])
                exact = interval(grades.right.sum(), count)
                found[key].append([right[rest].mean(), *ends(grades.accuracy), *map(float, exact)])
        grades, rest = regraded(report, dataset, order[:CHECKS])
        if draw < 4:
            commonest = (grades.labelled + np.bincount(dataset.labels[rest]).max()) / report.rows
            found["baseline"].append(grades.baseline - commonest)

        # Only check rows from here on, with a look after each. Each is right in the export once it is labelled.
        checks, hits = np.arange(1, len(order) + 1), right[holdout[order]].cumsum()
        unknown = report.rows - len(report.state.training_rows) - checks
        still_right = np.delete(right, list(report.state.training_rows)).sum() - hits
        export, sure = (report.rows - unknown + still_right) / report.rows, report.rows - unknown

        def first_reached(targets: Any, order: Ints = order, facts: tuple = (hits, checks, sure, unknown)) -> int:
            hits, checks, sure, unknown = facts
            looks = checks[passes(hits, checks, targets * report.rows - sure, unknown)]
            return next((n for n in looks if reached(regraded(report, dataset, order[:n])[0], targets[n - 1])), 0)

        low = interval(hits, checks)[0]
        found["wrong"].append(
            [first_reached(export + JUST_ABOVE) > 0, (low >= still_right / unknown + JUST_ABOVE).any()]
        )
        if draw < 2 and len(order) >= MANY_CHECKS:
            target = export[CHECKS - 1] - WELL_BELOW
            plain = checks[(sure + low * unknown) / report.rows >= target]
            at = first_reached(np.full(len(order), target))
            found["price"].append([at, plain[0] if len(plain) else 0])
            if at > CHECKS or not at:
                few, many = checks_to_settle(grades, target, len(order) - CHECKS)
                found["settled"].append([few or np.inf, many or np.inf, at - CHECKS if at else np.inf])
    return found


def labelling(data: Path, name: str, seed: int) -> dict[str, Any]:
    """The model learns on, with a look after every answer at a target that is always just above the truth."""
    dataset, wrong, states, history = held_out(data)[name], False, [], []
    for answers, project in enumerate(simulated_project(dataset, seed, STOPPING_ANSWERS, model="logistic"), 1):
        report = report_of(project)
        if report.grades and report.labelled < report.rows:
            wrong |= reached(report.grades, export_right(report, dataset) + JUST_ABOVE)
            accuracy = np.mean(report.grades.holdout_guesses == dataset.labels[report.data.holdout])
            if answers in TREND_AT and report.advice:
                states.append((report.advice.state, accuracy))
                history.append((report.steps[-1], export_right(report, dataset)))
    band = report.curve.drop_duplicates("labels").set_index("labels")
    # A check answer adds a label but no model, so the curve's point may be one label earlier.
    held = [bool(band["low"][at] <= truth <= band["high"][at]) for at, truth in history]
    return {"wrong": wrong, "gains": [(state, accuracy - then) for state, then in states], "band": held}


def correcting(data: Path, name: str, habit: str) -> list[float]:
    """How far corrections move the share of check rows that is right, as the app grades them and by the new labels."""
    dataset = held_out(data)[name]
    for answers, project in enumerate(simulated_project(dataset, 0, ANSWERS + 1, SLIPS, model="logistic"), 1):
        if answers == ANSWERS:
            before = report_of(project)
            assert before.guesses is not None
            guesses, rows = before.guesses[0], sorted(before.evidence.check_rows)
            for row in (row for row in rows if before.state.labels[row] != guesses[row]):
                label = {"fix": str(dataset.labels[row]), "defer": str(guesses[row]), "remove": None}[habit]
                project.set_label(row, label)
            after = report_of(project)
            break
    start = np.equal(*before.goal.graded).mean()
    by_new_labels = np.mean([after.state.labels[row] == guesses[row] for row in after.evidence.check_rows] or [start])
    return [np.equal(*after.goal.graded).mean() - start, by_new_labels - start]


def share(flags: Any) -> str:
    return f"{np.mean(flags):.1%} of {len(flags):,}"


def publish_advice(options: argparse.Namespace) -> None:
    sets = held_out(options.data)
    groups = {title: [(name, *one[:2], seed) for seed in one[2] for name in sets] for title, one in SET_UPS.items()}
    groups["text, by its words"] = [(name, "auto", "uncertainty", seed) for name in TEXTS for seed in TEXT_SEEDS]
    everything = [job for jobs in groups.values() for job in jobs]
    found = resumable(checking, everything, options)

    def pooled(jobs: list[tuple], key: str) -> np.ndarray:
        return np.array([one for job in jobs for one in found[job][key]], dtype=float)

    def holds(jobs: list[tuple], key: str) -> float:
        truth, _, low, high = pooled(jobs, key).T[:4]
        return float(np.mean((low <= truth) & (truth <= high)))

    def line(title: str, jobs: list[tuple], key: str = "few") -> list[Any]:
        jobs = [job for job in jobs if found[job][key]]
        truth, value, low, high, exact_low, exact_high = pooled(jobs, key).T
        worst, name = min((holds([job for job in jobs if job[0] == name], key), name) for name, *_ in jobs)
        width, exact = np.mean(high - low), np.mean(exact_high - exact_low)
        held = f"{holds(jobs, key):.1%}", f"{worst:.0%} ({name})"
        widths = 100 * width, 100 * exact, f"{1 - width / exact:.0%}"
        return [title, len(jobs), *held, *widths, f"{100 * np.mean(value - truth):+.1f}"]

    defaults = groups["the defaults"]
    rows = [line(title, jobs) for title, jobs in groups.items()]
    for kind, names in by_kind(sets).items():
        rows.append(line(f"all, {kind} tables", [job for job in everything if job[0] in names]))
    rows += [line("**all**", everything), line(f"all, with {MANY_CHECKS} check rows", everything, "many")]
    header = ["", "projects", "holds", "on the worst set", "points wide", "Clopper-Pearson", "narrower by", "bias"]
    publish("coverage", markdown(header, rows))

    live = resumable(labelling, [(name, seed) for name in sets for seed in range(STOPPING_SEEDS)], options).values()
    wrong, price, settled = (pooled(everything, key) for key in ("wrong", "price", "settled"))
    both = price[price.all(axis=1)]
    few, many, needed = settled.T
    rows = [
        ['"reached" too soon, asking only check rows', share(wrong[:, 0]), share(wrong[:, 1])],
        ['"reached" too soon, while the model learns', share([run["wrong"] for run in live]), ""],
        ["a target 5 points below the truth is reached", *(share(column > 0) for column in price.T)],
        ["median check rows for that, where both reach it", *(f"{one:.0f}" for one in np.median(both, axis=0))],
        ["the rows needed were in the range that was named", share((few <= needed) & (needed <= many)), ""],
        ["the curve's band holds an earlier export", share([one for run in live for one in run["band"]]), ""],
        ["the baseline's mean error, points", 100 * float(np.abs(pooled(defaults, "baseline")).mean()), ""],
    ]
    for state in ("too early", "still improving", "levelled off"):
        gains = [np.mean(some) for run in live if (some := [gain for one, gain in run["gains"] if one == state])]
        rows.append([f'points gained after "{state}"', f"{mean_interval(np.array(gains)).text('+.1f', 100)}", ""])
    publish("advice", markdown(["", "the app", "stopping on Clopper-Pearson"], rows))

    habits = {"fix": "gives the true class", "defer": "takes the model's guess", "remove": "takes the label off"}
    moves = resumable(correcting, [(name, habit) for name in sets for habit in habits], options)
    rows = [
        [title, *(f"{100 * move:+.1f}" for move in np.mean([moves[name, habit] for name in sets], axis=0))]
        for habit, title in habits.items()
    ]
    publish("corrections", markdown(["where the model disagrees, the person", "the app", "by the new labels"], rows))


if __name__ == "__main__":
    publish_advice(arguments(__doc__))
