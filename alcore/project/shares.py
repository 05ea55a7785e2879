"""Each class's share of a project's table, or of each group of its rows."""

import numpy as np
import pandas as pd

from alcore.errors import InputError
from alcore.goals.shares import share
from alcore.project.report import Report

MAX_GROUPS = 30
WARNING = "Do not count the predictions: the model's mistakes do not cancel out, and a rare class suffers most."


def group_columns(report: Report) -> list[str]:
    frame = report.data.frame
    few = (name for name in report.data.settings.columns if frame[name].head(2000).nunique() <= MAX_GROUPS)
    return [name for name in few if 1 < frame[name].nunique() <= MAX_GROUPS]


def shares(report: Report, by: str | None = None) -> pd.DataFrame:
    """A group is corrected by its own check rows alone."""
    if by is None:
        return _of_rows(report, np.ones(report.rows, bool))
    if by not in report.data.frame:
        raise InputError(f"The table has no column {by!r}.")
    codes, groups = report.data.frame[by].str.strip().factorize(sort=True)
    if len(groups) > MAX_GROUPS:
        raise InputError(f"{by!r} has {len(groups):,} different values. Choose a column with at most {MAX_GROUPS}.")
    return pd.concat({group: _of_rows(report, codes == code) for code, group in enumerate(groups)}, names=[by])


def counted_shares(report: Report) -> pd.Series:
    """What counting the export would give."""
    labels = _labels(report)[0]
    counts = {name: report.state.target.has(labels[labels >= 0], one).sum() for one, name in report.classes.items()}
    return pd.Series(counts, dtype=float) / report.rows


def basis(report: Report) -> str:
    if report.labelled - report.accepted == report.rows:
        return "Every row has a label, so these are counts."
    if report.grades is None:
        how = "Sort every row" if not report.goal.checks else ""
        more = f" Change the goal to “{how}” to get some." if how else ""
        return f"With no {'check row' if report.has_model else 'model'} yet, the ranges are all that is possible.{more}"
    checks = len(report.grades.truth)
    return (
        f"Labels are counted, and the predictions are corrected by {checks:,} {report.measured_on}{'s' * (checks > 1)} "
        "(prediction-powered inference). More of those narrow the 95% intervals."
    )


def _labels(report: Report) -> tuple[np.ndarray, np.ndarray]:
    """Every row's label, prediction or -1, and whether it is known."""
    state, known = report.state, np.zeros(report.rows, bool)
    labels = report.guesses[0].copy() if report.guesses else np.full(report.rows, -1)
    labels[list(state.labels)] = list(state.labels.values())
    known[list(state.labels)], known[list(state.accepted)] = True, False
    return labels, known


def _of_rows(report: Report, inside: np.ndarray) -> pd.DataFrame:
    (labels, known), has = _labels(report), report.state.target.has
    truth = guesses = np.zeros(0, np.int64)
    if grades := report.grades:
        rows = report.data.holdout[grades.graded]
        # Whether the model was right is judged strictly, but a class is counted by the label as it now stands.
        labels[rows] = np.where(known[rows], labels[rows], grades.truth)
        known[rows] = True
        truth, guesses = labels[rows][inside[rows]], grades.guesses[inside[rows]]
    sure, unknown = labels[inside & known], labels[inside & ~known]
    lines = [
        share(int(has(sure, one).sum()), int(inside.sum()), has(unknown, one), has(guesses, one), has(truth, one))
        for one in report.classes
    ]
    table = pd.DataFrame(lines, pd.Index(list(report.classes.values()), name="class"), ["value", "low", "high"], float)
    if not report.several and table["value"].sum() > 0:
        # Each class is corrected on its own, so the shares need not add up by themselves.
        counted = pd.Series([has(sure, one).sum() for one in report.classes], table.index) / inside.sum()
        if (rest := (table["value"] - counted).sum()) > 0:
            table["value"] = counted + (table["value"] - counted) * (1 - counted.sum()) / rest
        table["low"], table["high"] = table.min(axis=1), table.max(axis=1)
    return table
