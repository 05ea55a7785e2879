"""Builds the shell command that repeats a saved comparison from any folder."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import alcore
from active_labeller.added_strategies import strategy_files
from pages.ui.compare.study import Study


def command_for(study: Study, windows: bool = os.name == "nt") -> str:
    """The command reads the saved copies of the tables, and runs only as many trials as were finished."""
    assert study.folder is not None
    folder, first, policies = study.folder.absolute(), study.first, study.policy_files
    # `alcore` may not be on the PATH, so the command names the running Python.
    words = [
        sys.executable,
        str(Path(alcore.__file__).parent),
        "compare",
        *(str(folder / "tables" / file) for file in study.table_files),
    ]
    flags = [("label", one.dataset.origin[1]) for one in study.tables]
    flags += (
        [("strategies", ",".join(names))] if (names := [one for one in first.strategies if one not in policies]) else []
    )
    flags += [("policy", str(folder / file)) for file in policies.values()]
    flags += [("strategy-file", file) for file in strategy_files()]
    values = first.flags | {"trials": len(study.trials), "embeddings": study.settings.get("embeddings")}
    flags += [(flag, str(value)) for flag, value in values.items() if value is not None]
    for name, chosen in first.options.items():
        for option, value in {} if name in policies else chosen.items():
            flags.append(("set", f"{name}.{option}={','.join(value) if isinstance(value, tuple | list) else value}"))
    for number, one in enumerate(study.tables, 1):
        for option, value in one.dataset.overrides.items():
            table = f"{number}:" * (len(study.tables) > 1)
            flags.append(("read", f"{table}{option}={value if isinstance(value, str) else json.dumps(value)}"))
    for flag, value in flags:
        # A class or a column may start with a dash, and would then be read as a flag.
        words += [f"--{flag}={value}"] if value.startswith("-") else [f"--{flag}", value]
    words += [*["--names"] * bool(study.settings.get("names")), "--out", "results.csv"]
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    """Quotes a word for Windows shells, where & and commas are special. Python's own quoting misses those."""
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'
