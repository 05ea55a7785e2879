"""A comparison on one or more tables, and how it is saved with everything needed to repeat it."""

import gzip
import json
import re
import shutil
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from active_labeller import InputError, read_table
from active_labeller.atomic_files import draft_of, write_durably
from active_labeller.comparisons import Comparison, Results, Run, Standings, make_comparisons
from active_labeller.storage import home
from active_labeller.wording import free_name
from alcore.strategies.registry import STRATEGIES
from pages.ui.labelled_tables import Labelled, labelled

FOLDER, ABOUT, TRIALS = "comparisons", "about.json", "trials.json.gz"


@dataclass(eq=False)
class Study:
    tables: list[Labelled]
    # Keywords for `make_comparisons`.
    settings: dict[str, Any]
    # trials[trial][table][strategy], for the trials that have finished on every table.
    trials: list[list[dict[str, Run]]] = field(default_factory=list)
    cancelled: bool = False
    folder: Path | None = None

    def __post_init__(self) -> None:
        self.comparisons: dict[str, Comparison] = make_comparisons(
            [one.dataset for one in self.tables], **self.settings
        )

    @property
    def first(self) -> Comparison:
        return next(iter(self.comparisons.values()))

    @property
    def failed(self) -> bool:
        """Whether an error ended it early. Meaningful only once it has stopped running."""
        return not self.cancelled and len(self.trials) < self.first.trials

    def results(self) -> dict[str, Results]:
        """The results by table name. Empty until a trial has finished."""
        by_table = map(list, zip(*list(self.trials), strict=True))
        return {
            name: one.results(trials) for (name, one), trials in zip(self.comparisons.items(), by_table, strict=False)
        }

    def verdict(self) -> str:
        results = self.results()
        return Standings(results).verdict() if len(results) > 1 else next(iter(results.values())).verdict()

    @property
    def table_files(self) -> list[str]:
        """Shell-safe names for the saved tables. Renaming is harmless, since formats are detected from content."""
        return _plain_names([one.dataset.origin[0] for one in self.tables])

    @property
    def policy_files(self) -> dict[str, str]:
        own = {name: one["name"] for name, one in self.first.options.items() if "policy" in one}
        return {name: file + home.POLICY for name, file in zip(own, _plain_names(list(own.values())), strict=True)}

    def keep(self) -> None:
        now, root = datetime.now(), home.folder() / FOLDER
        tables = [
            {
                "name": one.dataset.origin[0],
                "label": one.dataset.origin[1],
                "read": one.dataset.overrides,
                "sample": one.sample,
            }
            for one in self.tables
        ]
        about = {"tables": tables, "files": self.table_files, "settings": self.settings, "cancelled": self.cancelled}
        about["failed"] = self.failed
        runs = [[{name: asdict(run) for name, run in trial.items()} for trial in tables] for tables in self.trials]
        files = {ABOUT: json.dumps(about).encode(), TRIALS: gzip.compress(_json(runs), 1)}
        files |= {f"tables/{name}": one.source for name, one in zip(self.table_files, self.tables, strict=True)}
        files |= {file: self.first.options[name]["policy"].encode() for name, file in self.policy_files.items()}
        try:
            root.mkdir(parents=True, exist_ok=True)
            folder = root / free_name(f"{now:%Y%m%d-%H%M%S}", [path.name for path in root.iterdir()])
            with draft_of(folder) as draft:
                (draft / "tables").mkdir(parents=True)
                for name, content in files.items():
                    write_durably(content, draft / name)
                self.folder = draft.rename(folder)
        except OSError as error:
            raise InputError(f"This comparison could not be saved in {root}: {error.strerror}.") from error


def kept_studies() -> dict[str, str]:
    """Maps each saved comparison's folder name to its title in the menu, the latest first."""
    titles = {}
    for path in sorted((home.folder() / FOLDER).glob(f"[0-9]*/{ABOUT}"), reverse=True):
        try:
            about, time = json.loads(path.read_bytes()), datetime.strptime(path.parent.name[:15], "%Y%m%d-%H%M%S")
            first, *others = (table["sample"] or table["name"] for table in about["tables"])
            tables = f"{first[:60]}{'…' * (len(first) > 60)}" + f" and {len(others)} more" * bool(others)
            ended = "cancelled · " * about["cancelled"] + "failed · " * about.get("failed", False)
            titles[path.parent.name] = f"{time:%Y-%m-%d %H:%M:%S} · {ended}{tables}"
        except (OSError, ValueError, LookupError, TypeError):
            titles[path.parent.name] = f"{path.parent.name} (damaged)"
    return titles


def reopen(name: str) -> Study:
    folder = home.folder() / FOLDER / name
    try:
        about, runs = (
            json.loads((folder / ABOUT).read_bytes()),
            json.loads(gzip.decompress((folder / TRIALS).read_bytes())),
        )
        tables = [
            labelled(
                read_table(folder / "tables" / file, name=one["name"], **one["read"]),
                one["label"],
                one["read"],
                one["sample"],
            )
            for one, file in zip(about["tables"], about["files"], strict=True)
        ]
        names, options = about["settings"]["strategies"], about["settings"].get("options", {})
        if missing := [name for name in names if name not in STRATEGIES and "policy" not in options.get(name, {})]:
            raise InputError(
                f"That comparison used the strategy “{missing[0]}”, which is not installed here. "
                "To reopen it, install the strategy or start the app with --strategy-file."
            )
        trials = [[{name: Run(**run) for name, run in trial.items()} for trial in each] for each in runs]
        return Study(tables, about["settings"], trials, about["cancelled"], folder)
    except InputError:
        raise
    except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"That comparison cannot be reopened: its files in {folder} are damaged.") from error


def delete(name: str) -> None:
    shutil.rmtree(home.folder() / FOLDER / name, ignore_errors=True)


def _plain_names(names: list[str]) -> list[str]:
    plain: list[str] = []
    for name in names:
        name = re.sub(r"[^\w.-]", "_", home.tidy(name)) or "table"
        plain.append(name if name.lower() not in map(str.lower, plain) else f"{len(plain) + 1}-{name}")
    return plain


def _json(value: Any) -> bytes:
    return json.dumps(value, default=lambda array: array.tolist()).encode()
