"""The tables that leave a project: its labelled rows, and predictions for another file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from alcore.arrays import Floats, Ints
from alcore.drafts import save
from alcore.errors import InputError
from alcore.features.cells import free_name
from alcore.features.columns import guess_columns
from alcore.features.matching import Matched, match_table
from alcore.features.results import CHANCE, find_results, probability_columns, with_results
from alcore.io.table import Table
from alcore.io.write import Format, write_table
from alcore.project.report import Report

FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}


def results(report: Report) -> pd.DataFrame:
    """label, source, prediction and confidence for every row, as text."""
    state, table = report.state, _guesses(report.state.names, len(report.data.frame), report.guesses)
    table.loc[list(state.skipped), "source"] = "skipped"
    table.loc[list(state.labels), "label"] = [state.names[label] for label in state.labels.values()]
    table.loc[list(state.sources), "source"] = list(state.sources.values())
    return table


def labelled_table(report: Report, ranked: bool = False) -> pd.DataFrame:
    table = _joined(report.data.frame.drop(columns=report.data.settings.results), results(report))
    return _ranked(table, report) if ranked else table


def _ranked(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The found rows, then the unlabelled ones by their chance of being wanted, then those labelled otherwise."""
    state, chances = report.state, report.learner.view.chances
    if state.wanted is None:
        raise InputError("Only a project that is finding the rows of one class can be ranked.")
    if chances is None:
        raise InputError("There is nothing to rank by yet. Label one row that you want and one that you do not.")
    rows, wanted = list(state.labels), np.fromiter(state.labels.values(), int) == state.wanted
    chances, places = chances.astype(float), np.ones(len(table))
    chances[rows], places[rows] = wanted, 2 * ~wanted
    table[free_name(CHANCE, table.columns)] = pd.array(np.char.mod("%.4f", chances), "str")
    return table.iloc[np.lexsort((-chances, places))].reset_index(drop=True)


def predicted_table(report: Report, table: Table) -> tuple[pd.DataFrame, Matched]:
    """The table with the model's predictions, and an account of how its columns were used."""
    if report.learner.view.model is None:
        raise InputError("There is no model yet. Label rows of at least two classes first.")
    frame, data = table.frame, report.data
    matched = match_table(frame, data.frame, data.settings.columns)
    features = (data.terms if report.reads_terms else report.features).transform(matched.frame)
    guesses = _guesses(report.state.names, len(frame), report.learner.view.model.guess(features))
    if (earlier := find_results(frame)) and earlier.label:
        # The file is an export: its labels stay, and its predictions are replaced.
        given = frame[earlier.label] != ""
        guesses["label"], guesses["source"] = frame[earlier.label], frame[earlier.source].where(given, "model")
    return _joined(frame.drop(columns=earlier.names if earlier else []), guesses), matched


def numeric_columns(report: Report) -> list[str]:
    """Cells go into a workbook as numbers only if they came from one."""
    settings = report.data.settings
    typed = "sheet" in settings.read_options
    return [name for name, column in settings.columns.items() if typed and column.kind == "number"]


def predicted_numeric_columns(table: Table) -> list[str]:
    guesses = guess_columns(table.frame) if table.sheets else {}
    return [name for name, column in guesses.items() if column.kind == "number"]


def table_bytes(table: pd.DataFrame, format: Format, verbatim: bool, numeric: Sequence[str]) -> bytes:
    """Our own probabilities are always numeric."""
    return write_table(table, format, verbatim=verbatim, numeric=[*numeric, *probability_columns(table)])


def save_table(table: pd.DataFrame, path: Path, verbatim: bool, numeric: Sequence[str]) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join(FORMATS)}.")
    save(table_bytes(table, FORMATS[path.suffix.lower()], verbatim, numeric), path)


def _guesses(names: list[str], rows: int, guesses: tuple[Ints, Floats] | None) -> pd.DataFrame:
    table = pd.DataFrame("", range(rows), ["label", "source", "prediction", "confidence"], dtype="str")
    if guesses is not None:
        thousandths = pd.array([f"{count / 1000:g}" for count in range(1001)], "str")
        table["source"], table["prediction"] = "model", pd.array(names, "str").take(guesses[0])
        table["confidence"] = thousandths.take(np.round(1000 * guesses[1]).astype(int))
    return table


def _joined(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return with_results(frame, added["label"], added["source"], added["prediction"], added["confidence"])
