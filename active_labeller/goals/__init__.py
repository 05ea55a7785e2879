"""What the person is after, one file each."""

from active_labeller.errors import newer
from active_labeller.goals.base import Goal
from active_labeller.goals.find_rows import FindRows
from active_labeller.goals.label_audit import LabelAudit
from active_labeller.goals.sort_rows import SortRows

GOALS: dict[str, Goal] = {"sort": SortRows(), "find": FindRows(), "check": LabelAudit()}
DEFAULT_GOAL = GOALS["sort"]


def goal_named(name: str) -> Goal:
    if name not in GOALS:
        raise newer(f"a goal {name!r}")
    return GOALS[name]
