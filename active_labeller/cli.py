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

COMMANDS = {
    "export": "Save a project's table, with your labels and the model's guesses.",
    "predict": "Use a project's model to guess the classes of another table's rows.",
    "compare": "Compare strategies by simulating labelling on labelled tables.",
    "train": "Train a strategy of your own, called a policy, on labelled tables.",
}
HOME_HELP = "the folder that holds your projects (default: $ALCORE_HOME, or else your user data folder)"
SEED_HELP = "the random seed. The same seed gives the same result (default: 0)"
MODEL_NAMES = "auto, logistic, linear-svm, svm or forest"
READ_WORDS, READ_VALUES = (
    ("encoding", "separator", "sheet", "pictures", "vectors"),
    ("header", "first_row", "footer", "quotes", "verbatim"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may be unable to print a file name.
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
    others = "\n".join(f"  alcore {name:<9}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "alcore",
        description="Start Active Labeller and open it in your browser.",
        epilog=f"other commands (add --help to one to see its options):\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table to start a project from, or a project file to open")
    parser.add_argument("--home", type=Path, metavar="DIR", help=HOME_HELP)
    parser.add_argument("--port", type=int, help="the port to serve the app on (default: the first free one from 8501)")
    parser.add_argument("--no-browser", action="store_true", help="start the app without opening a browser")
    parser.add_argument("--share", action="store_true", help="let people on your network join, by an invitation link")
    hint = "with --share, listen on only this address of your computer (default: all of them)"
    parser.add_argument("--host", metavar="ADDRESS", help=hint)
    hint = "with --share, give yourself a new secret link, so that the old one stops working"
    parser.add_argument("--new-link", action="store_true", help=hint)
    _add_strategy_file(parser)
    _keep_abbreviations(parser, "--ho", dest="home", type=Path)
    _keep_abbreviations(parser, "--n", dest="no_browser", action="store_true")
    parser.set_defaults(
        run=lambda given: launch(given.file, given.port, not given.no_browser, given.share, given.host, given.new_link)
    )
    return parser


def _add_strategy_file(parser: argparse.ArgumentParser) -> None:
    hint = "a Python file that adds your own strategies with alcore.register_strategy (can be repeated)"
    parser.add_argument("--strategy-file", type=Path, action="append", metavar="FILE", help=hint)


def _keep_abbreviations(parser: argparse.ArgumentParser, *flags: str, **meaning: Any) -> None:
    """Keeps abbreviations working that scripts may use, and that a newer flag would make ambiguous."""
    parser.add_argument(*flags, default=argparse.SUPPRESS, help=argparse.SUPPRESS, **meaning)


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("alcore")
    commands = parser.add_subparsers(required=True)

    export, predict, compare, train = (commands.add_parser(name, description=text) for name, text in COMMANDS.items())
    for command, run in ((export, _export), (predict, _predict)):
        add = command.add_argument
        add("project", help="a project file, or the name of a project as the app shows it")
        if command is predict:
            add("file", type=Path, help="a table with the columns that the project's model reads")
        add("out", type=Path, help="the file to write, ending in .csv, .xlsx or .parquet")
        hint = "in a CSV, do not put an apostrophe before cells that a spreadsheet would run as formulas"
        add("--verbatim", action="store_true", help=hint)
        hint = "in an Excel or Parquet file, keep dates and numbers as they were instead of writing them as text"
        add("--keep-types", action="store_true", help=hint)
        add("--home", type=Path, metavar="DIR", help=HOME_HELP)
        command.set_defaults(run=run)
    hint = "add the columns final_label (your label, or else the model's guess) and needs_review"
    export.add_argument("--final", action="store_true", help=hint)
    _add_compare_arguments(compare)
    for command in (predict, compare):
        hint = "correct how a file is read, for example header=3 or separator=';' (can be repeated)"
        hint += ". Write 2:header=3 to correct only the second table" * (command is compare)
        command.add_argument("--read", action="append", default=[], metavar="OPTION=VALUE", help=hint)
    _add_train_arguments(train)
    return parser


def _add_compare_arguments(compare: argparse.ArgumentParser) -> None:
    add = compare.add_argument
    add("files", type=Path, nargs="+", metavar="file", help="a table in which the rows' true classes are known")
    hint = "the column that holds the true classes. Give it once for all tables, or once for each"
    add("--label", required=True, action="append", metavar="COLUMN", help=hint)
    hint = "the strategies to compare, such as uncertainty,dqn,deal,random. A policy file (.json) can be one of them"
    add("--strategies", default="", metavar="A,B", help=hint)
    hint = "a policy file from `alcore train` to compare as well (can be repeated)"
    add("--policy", action="append", default=[], metavar="FILE", help=hint)
    add("--out", required=True, type=Path, metavar="CSV", help="the file to write, with the score after each step")
    add("--find", metavar="CLASS", help="compare how many rows each strategy reads to find the rows of this class")
    add("--recall", type=float, metavar="SHARE", help="with --find, the share of those rows to find (default: 0.95)")
    hint = f"{MODEL_NAMES} (default: logistic, but auto with --find and linear-svm with --protocol deal-paper)"
    add("--model", help=f"the model that learns from the labels: {hint}")
    hint = "how the model is scored: accuracy (the default), balanced-accuracy, macro-f1 or auc"
    add("--metric", default="accuracy", help=hint)
    hint = "100, but every row with --find and half of the rows to choose from with --protocol deal-paper"
    add("--budget", type=int, help=f"the most labels that a strategy gets in one trial (default: {hint})")
    add("--batch", type=int, default=1, help="how many rows are labelled before the model learns again (default: 1)")
    add("--trials", type=int, default=20, help="how many random starts each strategy is run from (default: 20)")
    add("--seed", type=int, default=0, help=SEED_HELP)
    add("--jobs", type=int, help="how many processes to use (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="the address of a Dask scheduler, to run the trials on a cluster")
    hint = "how a trial is set up: standard (the default), or dqn-paper or deal-paper to follow one of those papers"
    add("--protocol", default="standard", help=hint)
    hint = "set an option of one strategy, for example deal.restart=20 (can be repeated)"
    add("--set", action="append", default=[], metavar="STRATEGY.OPTION=VALUE", help=hint)
    hint = "the name or folder of a pretrained model that turns the text or the pictures into numbers"
    add("--embeddings", metavar="MODEL", help=hint)
    add("--names", action="store_true", help="with --model auto, let the model use what the classes' names mean")
    _add_strategy_file(compare)
    _keep_abbreviations(compare, "--st", "--str", "--stra", "--strat", "--strate", "--strateg", dest="strategies")
    _keep_abbreviations(compare, "--b", dest="budget", type=int)
    compare.set_defaults(run=_compare)


def _add_train_arguments(train: argparse.ArgumentParser) -> None:
    add = train.add_argument
    add("--data", required=True, type=Path, metavar="DIR", help="a folder of tables whose true classes are known")
    add("--out", required=True, type=Path, metavar="FILE", help="the policy file to write, such as mine.policy.json")
    add("--label", default="label", metavar="COLUMN", help="the column that holds the true classes (default: label)")
    hint = f"the model that the presets full and quick practise with: {MODEL_NAMES} (default: logistic)"
    add("--model", default="logistic", help=hint)
    hint = (
        "what to train. full (the default) trains the DQN paper's network, and quick does so in less time. deep trains "
        "the same network as the built-in Learned DQN, uses every core, and takes about half an hour on two. evolved "
        "(also called dueling) tunes the weights of the Evolved scorer"
    )
    add("--preset", default="full", help=hint)
    add("--seed", type=int, default=0, help=SEED_HELP)
    add("--log", type=Path, metavar="FILE", help="a file to write progress to, as one line of JSON for each round")
    train.set_defaults(run=_train)


def _check_writable(out: Path) -> None:
    """Called before the work starts, so that a mistyped path does not waste a long run."""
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
            raise InputError(f"--read takes OPTION=VALUE, not {setting!r}. The options are: {options}.")
        overrides[option] = text if option in READ_WORDS else _value(text)
        if option in ("quotes", "verbatim") and not isinstance(overrides[option], bool):
            raise InputError(f"--read {option} must be true or false, not {text!r}.")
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
    from active_labeller.wording import counted

    export.save(given.out, given.verbatim)
    table = export.table
    print(f"Wrote {counted(len(table), 'row')} to {given.out}. {export.note}".strip())
    if given.out.suffix.lower() == ".csv" and not given.verbatim and (guarded := guarded_cells(table)):
        print(
            f"An apostrophe was put before {counted(guarded, 'cell')} that a spreadsheet would run as a formula. "
            "Use --verbatim to write the cells unchanged."
        )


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
    print("Each number above is an average over the trials, with its 95% interval in brackets.", end="\n\n")
    if len(results) > 1:
        whole = Standings(results)
        ranks = f"The strategies' ranks by average score, where 1 is best:\n{whole.summary().to_string()}"
        duels = f"Tables won / tied / lost by the strategy on the left:\n{whole.duels().to_string()}"
        print(ranks, duels, whole.verdict(), sep="\n\n", end="\n\n")
    save((whole if len(results) > 1 else found).lines().to_csv(index=False).encode(), given.out)
    print(f"Saved the score after each step to {given.out}.")


def _policy(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"The policy {path} could not be read: {error.strerror}.") from error


def _value(text: str) -> Any:
    """Parses a flag's value as JSON, or else as a comma-separated list, or else leaves it as text."""
    try:
        return json.loads(text)
    except ValueError:
        return text.split(",") if "," in text else text


def _train(given: argparse.Namespace) -> None:
    from active_labeller.training import train_policy

    train_policy(given.data, given.out, given.label, given.model, given.preset, given.seed, given.log)
    print(f"Saved the policy to {given.out}. To use it in the app, add that file on the Train page.")
