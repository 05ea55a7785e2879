"""The command that repeats a kept comparison, from any folder."""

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
    """It reads the copies that were kept, and runs as many trials as ended."""
    assert study.folder is not None
    folder, first, policies = study.folder.absolute(), study.first, study.policy_files
    # Neither way to start the app puts `alcore` on the PATH, so the command names this very Python.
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
    """Its shells also give a meaning to the likes of & and commas, which Python's own quoting leaves bare."""
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'
