"""Each class's share of a project's table, or of each group of its rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.reports.export import with_class
from active_labeller.reports.report import Report
from active_labeller.storage.events import Start
from alcore.arrays import Ints
from alcore.errors import InputError
from alcore.estimation.shares import share
from alcore.view import no_rows

MAX_GROUPS = 30
WARNING = "Do not count the predictions: the model's mistakes do not cancel out, and a rare class suffers most."


def group_columns(report: Report) -> list[str]:
    frame = report.data.frame
    few = (name for name in report.data.settings.columns if frame[name].head(2000).nunique() <= MAX_GROUPS)
    return [name for name in few if 1 < frame[name].nunique() <= MAX_GROUPS]


def shares(report: Report, by: str | None = None) -> pd.DataFrame:
    """A group is corrected by its own check rows alone."""
    evidence = _evidence(report)
    if by is None:
        return _of_rows(report, evidence, np.ones(report.rows, bool))
    if by not in report.data.frame:
        raise InputError(f"The table has no column {by!r}.")
    codes, groups = report.data.frame[by].str.strip().factorize(sort=True)
    if len(groups) > MAX_GROUPS:
        raise InputError(f"{by!r} has {len(groups):,} different values. Choose a column with at most {MAX_GROUPS}.")
    tables = {group: _of_rows(report, evidence, codes == code) for code, group in enumerate(groups)}
    return pd.concat(tables, names=[by])


def counted_shares(report: Report) -> pd.Series:
    """What counting the export would give."""
    return pd.Series({name: with_class(report, one).mean() for one, name in report.classes.items()}, dtype=float)


def basis(report: Report) -> str:
    evidence, name = _evidence(report), report.measured_on
    if evidence.known.all():
        return "Every row has a label, or is a copy of one that has, so these are counts."
    if checks := len(evidence.checks):
        return (
            f"Labels are counted, and the predictions are corrected by {checks:,} {name}{'s' * (checks > 1)} "
            "(prediction-powered inference). More of those narrow the 95% intervals."
        )
    lacking = "check row from among the unlabelled ones" if report.has_model else "model"
    more = " Change the goal to “Sort every row” to get some." * (not report.goal.asks_check_rows)
    return f"With no {lacking} yet, the ranges are all that is possible.{more}"


class _Evidence(NamedTuple):
    # For every row: its label if that is known, and otherwise the model's guess now, or -1.
    labels: Ints
    known: NDArray[np.bool_]
    # The random rows that stand for the unknown ones, and what the model makes of them.
    checks: Ints
    guesses: Ints


def _evidence(report: Report) -> _Evidence:
    """Check rows and unknown rows must be split by the same guesses, so an accepted one counts as the model's now."""
    state, duplicates, known = report.state, report.data.duplicates, np.zeros(report.rows, bool)
    own = {row: label for row, label in state.labels.items() if row not in state.accepted}
    labels = report.guesses[0].copy() if report.guesses else np.full(report.rows, -1)
    if copies := duplicates.exist and duplicates.copies and not report.has_answer_key:
        votes, agreed = duplicates.votes(own)
        labels[agreed == 1], known = votes[agreed == 1], agreed == 1
    labels[list(own)], known[list(own)] = list(own.values()), True
    if (grades := report.grades) is None:
        return _Evidence(labels, known, no_rows(), no_rows())
    rows = report.data.holdout[grades.graded]
    # Whether the model was right is judged strictly, but a class is counted by the label as it now stands.
    labels[rows], known[rows] = np.where(known[rows], labels[rows], grades.truth), True
    # Imported labels that were set aside say nothing of the rows that came blank, which may be of another kind.
    start = state.active_events[0]
    assert isinstance(start, Start)
    fair = ~np.isin(rows, np.array(start.rows, int)[np.array(start.sources, str) == "imported"])
    if copies:
        # A row with so many copies was bound to be drawn, and stands for those alone.
        fair &= np.bincount(duplicates.groups)[duplicates.groups[rows]] <= max(1, report.rows / len(rows))
    return _Evidence(labels, known, rows[fair], grades.guesses[fair])


def _of_rows(report: Report, evidence: _Evidence, inside: NDArray[np.bool_]) -> pd.DataFrame:
    (labels, known, checks, guesses), has = evidence, report.state.label_type.has
    truth, guesses = labels[checks[inside[checks]]], guesses[inside[checks]]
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
