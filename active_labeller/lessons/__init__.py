"""Small examples that the Learn page animates. The real learner computes all of them."""

from active_labeller.lessons import q_surface, switching
from active_labeller.lessons.runs import GRID, LessonRun, accuracy_on_picked, bounds, replay_picks, replay_strategy
from active_labeller.lessons.toys import TOYS, column_task, toy_task
from alcore.evaluation.task import Task
from alcore.models import make_estimator

# What the pages use.
__all__ = [
    "GRID",
    "TOYS",
    "LessonRun",
    "Task",
    "accuracy_on_picked",
    "bounds",
    "column_task",
    "make_estimator",
    "q_surface",
    "replay_picks",
    "replay_strategy",
    "switching",
    "toy_task",
]
