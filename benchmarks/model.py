"""The automatic model against logistic regression, and the cold start against random rows."""

from pathlib import Path

import numpy as np

from active_labeller.project.project import report_of
from alcore.evaluation.paired import Interval, mean_interval
from alcore.evaluation.protocols import deal_paper_task
from alcore.learner import Learner
from alcore.models import make_estimator
from alcore.strategies.registry import make_strategy
from alcore.view import no_rows
from benchmarks.harness import arguments, by_kind, held_out, markdown, publish, resumable, simulated_project

ANSWERS = 150
# A small table has few test rows, so it gets more trials.
TRIALS, SMALL_TRIALS, SMALL_ROWS = 8, 24, 800
OPENING_TRIALS, OPENING_LIMIT = 30, 100


def model_trial(data: Path, name: str, model: str, seed: int) -> dict[str, float]:
    dataset, curve = held_out(data)[name], []
    for answers, project in enumerate(simulated_project(dataset, seed, ANSWERS, model=model), 1):
        if answers % 10 == 0:
            report = report_of(project)
            # The holdout rows are a test set, though only a few of them have been asked.
            rows, fitted = report.data.holdout, report.learner.view.model
            guesses = (
                fitted.predict(report.learner.view.pool.features[rows]) if fitted else report.learner.view.labels[0]
            )
            curve.append(np.mean(guesses == dataset.labels[rows]))
    assert report.guesses is not None
    wrong = np.delete(report.guesses[0] != dataset.labels, list(report.state.labels))
    return {"wrong": int(wrong.sum()), "accuracy": 100 * float(np.mean(curve))}


def cold_start_trials(data: Path, name: str) -> list[list[int]]:
    """Clicks until every class is seen: at random, by uncertainty once two are seen, and with the cold start."""
    trials = []
    for seed in range(OPENING_TRIALS):
        task = deal_paper_task(held_out(data)[name].arrays, make_estimator("logistic"), seed, 2000)
        classes = len(task.start)
        firsts = np.unique(np.random.default_rng(seed).permutation(task.truth), return_index=True)[1]
        clicks = [min(OPENING_LIMIT, int(firsts.max()) + 1)]
        for expected in (2, classes):
            learner = Learner(task.view(no_rows()), make_strategy("uncertainty"), {}, expected)
            while len(set(learner.view.labels)) < classes and learner.view.step < OPENING_LIMIT and learner.query:
                learner = learner.answer(task.truth[learner.query.row])
            clicks.append(learner.view.step)
        trials.append(clicks)
    return trials


def change(ratios: list[float]) -> str:
    """The geometric mean of ratios, as a change in percent."""
    found = mean_interval(np.log(ratios))
    return Interval(*np.expm1(found)).text("+.0f", 100) if len(ratios) > 1 else f"{100 * np.expm1(found.value):+.0f}"


def main() -> None:
    options = arguments(__doc__)
    sets = held_out(options.data)
    seeds = {name: range(SMALL_TRIALS if len(one.labels) < SMALL_ROWS else TRIALS) for name, one in sets.items()}
    jobs = [(name, model, seed) for name in sets for model in ("logistic", "auto") for seed in seeds[name]]
    found = resumable(model_trial, jobs, options)
    rows = []
    for kind, names in by_kind(sets).items():
        ratios, gains = [], []
        for name in names:
            wrong, accuracy = (
                np.array([[found[name, model, seed][key] for seed in seeds[name]] for model in ("logistic", "auto")])
                for key in ("wrong", "accuracy")
            )
            ratios.append((wrong[1].mean() + 1) / (wrong[0].mean() + 1))
            gains.append(mean_interval(accuracy[1] - accuracy[0]))
            rows.append([name, *wrong.mean(axis=1), f"{100 * (ratios[-1] - 1):+.0f}", gains[-1].text("+.1f")])
        overall = mean_interval([gain.value for gain in gains]).text("+.1f")
        rows.append([f"**{len(names)} {kind} sets**", "", "", f"**{change(ratios)}**", f"**{overall}**"])
        rows.append([f"**the median {kind} set**", "", "", f"**{100 * (np.median(ratios) - 1):+.0f}**", ""])
    header = ["set", "wrong rows, logistic", "wrong rows, auto", "change, %", "mean accuracy gained, points"]
    publish("model", markdown(header, rows))

    clicks = resumable(cold_start_trials, [(name,) for name in sets], options)
    rows = []
    for kind, names in by_kind(sets).items():
        for title, many in (("two classes", False), ("more classes", True)):
            chosen = [name for name in names if (len(sets[name].classes) > 2) == many]
            means = np.array([np.mean(clicks[name,], axis=0) for name in chosen])
            changes = [change(list(means[:, 2] / means[:, other])) for other in (0, 1)]
            rows.append([f"{kind}, {title} ({len(chosen)})", *means.mean(axis=0), *changes])
    header = ["sets", "random", "short cold start", "cold start", "against random, %", "against short, %"]
    publish("opening", markdown(header, rows))


if __name__ == "__main__":
    main()
