"""The goals that a project can have, one file each."""

from active_labeller.errors import newer
from active_labeller.goals.base import Goal, Tally
from active_labeller.goals.find_rows import USUAL_RECALL, FindRows
from active_labeller.goals.label_audit import LabelAudit
from active_labeller.goals.sort_rows import NO_MODEL, SortRows

__all__ = ["GOALS", "NO_MODEL", "USUAL_RECALL", "Goal", "Tally", "goal_named"]

GOALS: dict[str, type[Goal]] = {"sort": SortRows, "find": FindRows, "check": LabelAudit}


def goal_named(name: str) -> type[Goal]:
    if name not in GOALS:
        raise newer(f"a goal {name!r}")
    return GOALS[name]
