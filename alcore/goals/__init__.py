"""What the person is after, one file each."""

from alcore.errors import newer
from alcore.goals.base import Goal
from alcore.goals.check_labels import CheckLabels
from alcore.goals.find_rows import FindRows
from alcore.goals.sort_rows import SortRows

GOALS: dict[str, Goal] = {"sort": SortRows(), "find": FindRows(), "check": CheckLabels()}
DEFAULT_GOAL = GOALS["sort"]


def goal_named(name: str) -> Goal:
    if name not in GOALS:
        raise newer(f"a goal {name!r}")
    return GOALS[name]
