"""Loads the user's own strategies: installed ones, and files named on the command line.

Projects and uploads are never a source of code.
"""

import os
import runpy
import sys
import warnings
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from alcore.errors import InputError

GROUP = "active_labeller.strategies"
# The command puts the files' paths here, where the pages find them.
FILES_VARIABLE = "ALCORE_STRATEGY_FILES"
# A file may itself call `compare`, which must not run the file again.
_running: set[str] = set()


def strategy_files() -> list[str]:
    return list(filter(None, os.environ.get(FILES_VARIABLE, "").split(os.pathsep)))


def load_added_strategies() -> None:
    _load_installed()
    for file in strategy_files():
        if file not in _running:
            _load_file(file)


@cache
def _load_installed() -> None:
    """A broken package must not stop the app."""
    for point in entry_points(group=GROUP):
        from alcore.strategies.registry import STRATEGIES, register_strategy

        if point.name in STRATEGIES and STRATEGIES[point.name].summary is not None:
            continue  # The running program has registered its own under this name.
        try:
            scorer = point.load()
            register_strategy(point.name, scorer, (scorer.__doc__ or "").strip().partition("\n")[0])
        except Exception as error:
            warnings.warn(f"The installed strategy {point.name} could not be loaded: {error}", stacklevel=1)


@cache
def _load_file(file: str) -> None:
    from alcore.strategies.registry import STRATEGIES

    if not Path(file).is_file():
        raise InputError(f"The strategy file {file} does not exist. Check the path given to --strategy-file.")
    before = dict(STRATEGIES)
    if (folder := str(Path(file).parent)) not in sys.path:
        sys.path.append(folder)  # As for a script, the modules beside it can be imported.
    _running.add(file)
    try:
        runpy.run_path(file)
    except Exception as error:
        raise InputError(f"The strategies in {file} could not be loaded. {type(error).__name__}: {error}") from error
    finally:
        _running.discard(file)
    if all(before.get(name) is entry for name, entry in STRATEGIES.items()):
        raise InputError(f"{file} adds no strategy. Make it call alcore.register_strategy(name, scorer).")
