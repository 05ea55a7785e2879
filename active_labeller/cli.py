"""The `alcore` command. Each subcommand imports what it needs, so that the others start quickly."""

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from active_labeller.added_strategies import FILES_VARIABLE, load_added_strategies
from active_labeller.launcher import launch
from active_labeller.storage import home
from alcore.errors import InputError

COMMANDS = ("export", "predict", "compare", "train")
READ_WORDS, READ_VALUES = (
    ("encoding", "separator", "sheet", "pictures", "vectors"),
    ("header", "first_row", "footer", "quotes", "verbatim"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack the letters of a file's name.
    parser = _command_parser() if arguments and arguments[0] in COMMANDS else _app_parser()
    given = parser.parse_args(arguments)
    if getattr(given, "home", None):
        os.environ["ALCORE_HOME"] = str(given.home.expanduser().resolve())
    if files := getattr(given, "strategy_file", None):
        os.environ[FILES_VARIABLE] = os.pathsep.join(str(file.resolve()) for file in files)
    try:
        load_added_strategies()
        if hasattr(given, "out"):
            _check_writable(given.out)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
            given.run(given)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _app_parser() -> argparse.ArgumentParser:
    others = f"Other commands, each with its own --help: {', '.join(COMMANDS)}."
    parser = argparse.ArgumentParser("alcore", description="Open Active Labeller in the browser.", epilog=others)
    parser.add_argument("file", nargs="?", type=Path, help="a table to start a project from, or a project file to open")
    parser.add_argument("--home", type=Path, metavar="DIR", help="where projects are kept")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--share", action="store_true", help="let people on your network in, by invitation")
    parser.add_argument("--host", metavar="ADDRESS", help="with --share, the one address to listen on (default: all)")
    parser.add_argument("--new-link", action="store_true", help="with --share, replace your own secret link")
    _add_strategy_file(parser)
    _keep_abbreviations(parser, "--ho", dest="home", type=Path)
    _keep_abbreviations(parser, "--n", dest="no_browser", action="store_true")
    parser.set_defaults(
        run=lambda given: launch(given.file, given.port, not given.no_browser, given.share, given.host, given.new_link)
    )
    return parser


def _add_strategy_file(parser: argparse.ArgumentParser) -> None:
    hint = "a Python file to run first, which adds strategies with alcore.register_strategy"
    parser.add_argument("--strategy-file", type=Path, action="append", metavar="FILE", help=hint)


def _keep_abbreviations(parser: argparse.ArgumentParser, *flags: str, **meaning: Any) -> None:
    """Scripts may rely on these, and newer flags that begin alike would make them ambiguous."""
    parser.add_argument(*flags, default=argparse.SUPPRESS, help=argparse.SUPPRESS, **meaning)


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("alcore")
    commands = parser.add_subparsers(required=True)

    export = commands.add_parser("export", description="Write a project's table with its labels and predictions.")
    predict = commands.add_parser("predict", description="Apply a project's model to another file.")
    for command, run in ((export, _export), (predict, _predict)):
        command.add_argument("project", help="a project file, or the name of a project in the home folder")
        if command is predict:
            command.add_argument("file", type=Path, help="a table with the same columns")
        command.add_argument("out", type=Path, help="a .csv, .xlsx or .parquet file")
        command.add_argument("--verbatim", action="store_true", help="leave out the CSV guard against formulas")
        command.add_argument("--keep-types", action="store_true", help="keep dates and numbers in xlsx and Parquet")
        command.add_argument("--home", type=Path, metavar="DIR", help="where projects are kept")
        command.set_defaults(run=run)
    export.add_argument("--final", action="store_true", help="add the columns final_label and needs_review")

    compare = commands.add_parser("compare", description="Compare strategies on labelled tables.")
    compare.add_argument("files", type=Path, nargs="+", metavar="file")
    hint = "the column of true classes: once, or once for each table"
    compare.add_argument("--label", required=True, action="append", metavar="COLUMN", help=hint)
    compare.add_argument("--strategies", default="", metavar="A,B", help="names, or paths of policy files")
    compare.add_argument("--policy", action="append", default=[], metavar="FILE", help="one more, whatever its path")
    compare.add_argument("--out", required=True, type=Path, metavar="CSV", help="gets one line a step")
    compare.add_argument("--find", metavar="CLASS", help="compare the rows read to find this class")
    compare.add_argument("--recall", type=float, metavar="SHARE", help="how much of it to find (default: 0.95)")
    compare.add_argument("--model", help="default: logistic; auto for --find; linear-svm for --protocol deal-paper")
    compare.add_argument("--metric", default="accuracy", help="accuracy, balanced-accuracy, macro-f1 or auc")
    compare.add_argument("--budget", type=int, help="queries a trial (default: 100, or every row for --find)")
    compare.add_argument("--batch", type=int, default=1, help="rows asked between two fits of the model (default: 1)")
    compare.add_argument("--trials", type=int, default=20)
    compare.add_argument("--seed", type=int, default=0)
    compare.add_argument("--jobs", type=int, help="processes (default: every core)")
    compare.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to run the trials on")
    compare.add_argument("--protocol", default="standard", help="standard, dqn-paper or deal-paper")
    compare.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="STRATEGY.OPTION=VALUE",
        help="for example deal.restart=20",
    )
    compare.add_argument("--embeddings", metavar="MODEL", help="an embedding model's name or folder")
    compare.add_argument("--names", action="store_true", help="tell the automatic model the classes' names")
    _add_strategy_file(compare)
    _keep_abbreviations(compare, "--st", "--str", "--stra", "--strat", "--strate", "--strateg", dest="strategies")
    _keep_abbreviations(compare, "--b", dest="budget", type=int)
    compare.set_defaults(run=_compare)
    for command in (predict, compare):
        hint = "overrules a guess about the file, for example header=3, or 2:header=3 for the second of several"
        command.add_argument("--read", action="append", default=[], metavar="OPTION=VALUE", help=hint)

    train = commands.add_parser("train", description="Train a query policy on a folder of labelled tables.")
    train.add_argument("--data", required=True, type=Path, metavar="DIR")
    train.add_argument("--out", required=True, type=Path, metavar="FILE")
    train.add_argument("--label", default="label", metavar="COLUMN")
    train.add_argument("--model", default="logistic")
    train.add_argument(
        "--preset",
        default="full",
        help="full or quick (the network of dqn-paper), deep (that of dqn), or evolved (also called dueling)",
    )
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--log", type=Path, metavar="FILE", help="gets one line of JSON an iteration")
    train.set_defaults(run=_train)
    return parser


def _check_writable(out: Path) -> None:
    """Before the work, so that a typing slip does not cost a long run."""
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"{out} cannot be written. Name a file in a folder that exists.")


def _open(project: str) -> Any:
    from active_labeller.project.open_project import OpenProject

    named = project == home.tidy(project) and not Path(project).is_file() and home.path_of(project).exists()
    return OpenProject.open(home.path_of(project) if named else project)


def _read(file: Path, settings: list[str], number: int = 1) -> Any:
    from active_labeller.tables.read import read_table

    overrides: dict[str, Any] = {}
    for setting in settings:
        option, equals, text = setting.partition("=")
        which, _, option = option.rpartition(":")
        if which.isdecimal() and int(which) != number:
            continue
        if not equals or option not in READ_WORDS + READ_VALUES:
            options = ", ".join(READ_WORDS + READ_VALUES)
            raise InputError(f"--read takes OPTION=VALUE, not {setting!r}. The options: {options}.")
        overrides[option] = text if option in READ_WORDS else _value(text)
        if option in ("quotes", "verbatim") and not isinstance(overrides[option], bool):
            raise InputError(f"--read {option} is true or false, not {text!r}.")
    table = read_table(file, **overrides)
    for note in table.notes:
        print(f"{file.name}: {note}", file=sys.stderr)
    for warning in table.warnings:
        print(f"{file.name}: Warning: {warning}", file=sys.stderr)
    return table


def _export(given: argparse.Namespace) -> None:
    _write(_open(given.project).export_table(final=given.final, keep_types=given.keep_types), given)


def _predict(given: argparse.Namespace) -> None:
    from active_labeller.reports.export import of_predictions

    project, table = _open(given.project), _read(given.file, given.read)
    _write(of_predictions(project.predict(table), table, keep_types=given.keep_types), given)


def _write(export: Any, given: argparse.Namespace) -> None:
    from active_labeller.tables.write import guarded_cells

    export.save(given.out, given.verbatim)
    table = export.table
    print(f"Wrote {len(table):,} rows to {given.out}. {export.note}".strip())
    if given.out.suffix.lower() == ".csv" and not given.verbatim and (guarded := guarded_cells(table)):
        print(f"{guarded:,} cells that a spreadsheet would run got an apostrophe in front. --verbatim leaves it out.")


def _compare(given: argparse.Namespace) -> None:
    from tqdm import tqdm

    from active_labeller.atomic_files import save
    from active_labeller.comparisons.comparison import make_comparisons
    from active_labeller.comparisons.dataset import Dataset
    from active_labeller.comparisons.standings import Standings

    names = [name.strip() for name in given.strategies.split(",")] if given.strategies else []
    files = [*(name for name in names if name.endswith(".json")), *given.policy]
    options: dict[str, dict[str, Any]] = {name: {"policy": _policy(name)} for name in files}
    for setting in given.set:
        key, _, value = setting.partition("=")
        name, _, option = key.rpartition(".")
        if not (name and option and value):
            raise InputError(f"--set takes STRATEGY.OPTION=VALUE, such as deal.restart=20, not {setting!r}.")
        options.setdefault(name, {})[option] = _value(value)
    labels = given.label[-1:] * len(given.files) if 1 in (len(given.label), len(given.files)) else given.label
    if len(labels) != len(given.files):
        raise InputError(f"Give --label once, or once for each of the {len(given.files)} tables.")
    tables = enumerate(zip(given.files, labels, strict=True), 1)
    datasets = [Dataset.from_table(_read(file, given.read, number), label) for number, (file, label) in tables]
    flags = (
        "model",
        "metric",
        "budget",
        "trials",
        "seed",
        "protocol",
        "embeddings",
        "names",
        "find",
        "recall",
        "batch",
    )
    settings = {flag: getattr(given, flag) for flag in flags} | {"strategies": names + given.policy, "options": options}
    comparisons, results = make_comparisons(datasets, **settings), {}
    for name, comparison in comparisons.items():
        trials = tqdm(comparison.run(given.jobs, given.scheduler), name, given.trials, unit="trial", disable=None)
        results[name] = found = comparison.results(list(trials))
        verdict = [found.verdict()] * (len(comparisons) == 1)
        print(comparison.describe(found), found.summary().to_string(), *verdict, sep="\n\n", end="\n\n")
    if len(results) > 1:
        whole = Standings(results)
        print(whole.summary().to_string(), whole.duels().to_string(), whole.verdict(), sep="\n\n")
    save((whole if len(results) > 1 else found).lines().to_csv(index=False).encode(), given.out)


def _policy(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"The policy {path} could not be read: {error.strerror}.") from error


def _value(text: str) -> Any:
    """A number, a list with commas, or a word."""
    try:
        return json.loads(text)
    except ValueError:
        return text.split(",") if "," in text else text


def _train(given: argparse.Namespace) -> None:
    from active_labeller.training import train_policy

    train_policy(given.data, given.out, given.label, given.model, given.preset, given.seed, given.log)
    print(f"Saved the policy to {given.out}.")
