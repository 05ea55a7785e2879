"""Active learning for tables. The names here are the public interface, and every later release keeps them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alcore.errors import InputError

if TYPE_CHECKING:
    from alcore.io.read import read_table
    from alcore.project.project import Project
    from alcore.simulation.comparison import compare
    from alcore.strategies.registry import register_strategy

__all__ = ["InputError", "Project", "compare", "read_table", "register_strategy"]

# Imported on first use, so that the app's first page and `alcore --help` do not wait for them.
_HOMES = {
    "Project": "alcore.project.project",
    "compare": "alcore.simulation.comparison",
    "read_table": "alcore.io.read",
    "register_strategy": "alcore.strategies.registry",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'alcore' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
