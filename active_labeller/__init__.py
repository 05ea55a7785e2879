"""The application behind Active Labeller's pages. The names here are public, and every later release keeps them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alcore.errors import InputError

if TYPE_CHECKING:
    from active_labeller.comparisons.comparison import compare
    from active_labeller.plotting import plot
    from active_labeller.project.project import Project
    from active_labeller.tables.read import read_table

__all__ = ["InputError", "Project", "compare", "plot", "read_table"]

# Imported on first use, so that the app's first page and `alcore --help` do not wait for them.
_HOMES = {
    "Project": "active_labeller.project.project",
    "compare": "active_labeller.comparisons.comparison",
    "plot": "active_labeller.plotting",
    "read_table": "active_labeller.tables.read",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'active_labeller' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
