"""Active learning on arrays. The names here are public, and every later release keeps them.

`ActiveLearner` chooses which rows to label next and learns from the answers. `simulate` measures strategies on rows
whose classes are known, and `register_strategy` adds a strategy of your own.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alcore import _moved
from alcore.errors import InputError

if TYPE_CHECKING:
    from active_labeller import Project, compare, read_table
    from alcore.active_learner import ActiveLearner
    from alcore.evaluation.simulate import simulate
    from alcore.strategies.registry import register_strategy

__all__ = ["ActiveLearner", "InputError", "Project", "compare", "read_table", "register_strategy", "simulate"]

# Imported on first use, so that `alcore --help` does not wait for them, and the algorithms need no pandas.
_HOMES = {
    "ActiveLearner": "alcore.active_learner",
    "simulate": "alcore.evaluation.simulate",
    "register_strategy": "alcore.strategies.registry",
    # These work on tables and files. They belong to the application, and released programs import them from here.
    **dict.fromkeys(("Project", "compare", "read_table"), "active_labeller"),
}
_moved.install()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'alcore' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
