"""The accuracy and the classes' shares of each file that a project's table is made of."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from active_labeller.learning.files import File
from active_labeller.reports.report import Report
from active_labeller.reports.share_estimate import ShareEstimate
from active_labeller.wording import counted, percent, range_in_words
from alcore.estimation.accuracy import Accuracy
from alcore.estimation.stopping import FIRST_LOOK


class FileFigures(NamedTuple):
    file: File
    labelled: int
    checks: int
    # The share of its rows that have the right class. If that is not known, `otherwise` says why.
    right: Accuracy | None
    otherwise: str


def file_figures(report: Report) -> list[FileFigures]:
    return [_figures(report, file) for file in report.data.files]


def _figures(report: Report, file: File) -> FileFigures:
    moment, labelled = report.moment, len(report.evidence.of_file(report.evidence.own, file))
    grades = moment.grades_of([file])
    checks = len(grades.truth) if grades else 0
    waiting = 0 if report.has_answer_key else len(moment.waiting_check_rows(file))
    if not report.evidence.unknown[file.slice].any():
        return FileFigures(file, labelled, checks, None, "every row has a label")
    if grades and (checks >= FIRST_LOOK or not waiting):
        return FileFigures(file, labelled, checks, grades.export, "")
    needs = f"needs {counted(min(FIRST_LOOK - checks, waiting), 'more check row')}"
    can_ask = waiting and report.has_model and report.goal.asks_check_rows
    return FileFigures(file, labelled, checks, None, needs if can_ask else "not measured")


def accuracy_table(report: Report) -> pd.DataFrame:
    """As text, with a line for each file."""
    lines = [
        {
            "file": file.name,
            "rows": f"{file.rows.start + 1:,} to {file.rows.stop:,}",
            "labelled": f"{labelled:,}",
            f"{report.goal.graded_row}s": f"{checks:,}",
            "rows with the right class": f"{percent(right.value)} (likely {range_in_words(right)})"
            if right
            else otherwise,
        }
        for file, labelled, checks, right, otherwise in file_figures(report)
    ]
    return pd.DataFrame(lines)


def shares_of(report: Report, file: File) -> pd.DataFrame:
    inside = np.zeros(report.rows, bool)
    inside[file.slice] = True
    return ShareEstimate(report, file).of(inside)


def share_table(report: Report) -> pd.DataFrame:
    """As text, with a line for each class, the largest first, and a column for each file."""
    found = {file.name: shares_of(report, file) for file in report.data.files}
    sizes = np.sum([one["value"].fillna(one["low"]) * one["rows"] for one in found.values()], axis=0)
    cells = {
        name: ["–" if np.isnan(line.value) else _in_words(line.value, line.low, line.high) for line in one.itertuples()]
        for name, one in found.items()
    }
    return pd.DataFrame(cells, next(iter(found.values())).index).iloc[np.argsort(-sizes, kind="stable")]


def _in_words(value: float, low: float, high: float) -> str:
    return f"{value:.1%}" + f" ({100 * low:.1f} to {100 * high:.1f})" * bool(high > low)
