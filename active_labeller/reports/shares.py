"""Each class's share of a project's table, or of each group of its rows."""

import numpy as np
import pandas as pd

from active_labeller.reports.export import with_class
from active_labeller.reports.report import Report
from active_labeller.reports.share_estimate import ShareEstimate
from active_labeller.wording import counted
from alcore.errors import InputError

MAX_GROUPS = 30
WARNING = "Counting the classes in the exported table can mislead, because it includes the model's mistakes."


def group_columns(report: Report) -> list[str]:
    frame = report.data.frame
    few = (name for name in report.data.settings.columns if frame[name].head(2000).nunique() <= MAX_GROUPS)
    return [name for name in few if 1 < frame[name].nunique() <= MAX_GROUPS]


def shares(report: Report, by: str | None = None) -> pd.DataFrame:
    """In the order of the classes. A group is corrected by its own check rows alone."""
    table = _shares(report, by)
    return table.loc[~table.pop("none"), ["value", "low", "high"]]


def shares_to_show(report: Report, by: str | None = None) -> pd.DataFrame:
    """The largest first within each group, with "none of these", the group's `rows` and each share as a `count`."""
    table = _shares(report, by).drop(columns="none")
    groups = np.zeros(len(table)) if by is None else pd.factorize(table.index.get_level_values(0))[0]
    table = table.iloc[np.lexsort((-table["value"].fillna(table["low"]), groups))]
    return table.assign(count=(table["value"] * table["rows"]).round())


def counted_shares(report: Report) -> pd.Series:
    """Each class's share of the exported table, with no correction for the model's mistakes."""
    return pd.Series({name: with_class(report, one).mean() for one, name in report.classes.items()}, dtype=float)


def basis(report: Report) -> str:
    if not report.evidence.unknown.any():
        return "Every row has a label, or is a copy of one that has, so these are exact counts."
    if report.grades:
        checks = counted(len(report.grades.truth), report.goal.graded_row)
        return (
            "These are estimates. They count your labels and the model's guesses, and allow for how often the model "
            f"was wrong on {checks}. The true share is likely to lie in the range shown (a 95% interval)."
        )
    reason, step = _why_no_estimate(report)
    return f"{reason} The range shows only what is possible. {step}".strip()


def _why_no_estimate(report: Report) -> tuple[str, str]:
    """The reason, and the step that would bring an estimate, if there is one."""
    goal = report.goal
    if not len(report.data.holdout):
        return "There is no estimate, because this project sets no random rows aside to check the model.", ""
    if not report.has_model:
        return "There is no estimate yet, because there is no model until two rows have different labels.", ""
    if report.has_answer_key:
        return "There is no estimate, because none of the answer key's set-aside rows can test the model.", ""
    if goal.asks_check_rows:
        step = report.advice.step if goal.check_rows_left else "No check row is left to ask."
    else:
        step = "To get an estimate, change the goal to “Sort every row”."
    reason = goal.lapsed or "No check row (a random row that you answer) has measured the model."
    return f"There is no estimate. {reason}", step


def _shares(report: Report, by: str | None) -> pd.DataFrame:
    if by is not None and by not in report.data.frame:
        raise InputError(f"The table has no column {by!r}.")
    if by is None:
        return ShareEstimate(report).of(np.ones(report.rows, bool))
    codes, groups = report.data.frame[by].str.strip().factorize(sort=True)
    if len(groups) > MAX_GROUPS:
        raise InputError(f"{by!r} has {len(groups):,} different values. Choose a column with at most {MAX_GROUPS}.")
    estimate = ShareEstimate(report)
    return pd.concat({group: estimate.of(codes == code) for code, group in enumerate(groups)}, names=[by])
