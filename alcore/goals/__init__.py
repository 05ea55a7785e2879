"""What the person is after, one file each."""

from alcore.goals.base import Goal
from alcore.goals.sort_rows import SortRows

GOALS: dict[str, Goal] = {"sort": SortRows()}
DEFAULT_GOAL = GOALS["sort"]
