"""The tables that a project exports: its labelled rows, and predictions for another file."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.atomic_files import save
from active_labeller.features.cells import Progress, cells_of
from active_labeller.features.guessing import Column, guess_columns
from active_labeller.features.kinds import number_columns
from active_labeller.features.matching import Matched, match_table
from active_labeller.labels.answers import Names
from active_labeller.labels.export_columns import (
    CHANCE,
    DIFFERS,
    FINAL,
    INDICATOR,
    LABELLED_SOURCES,
    OPINION,
    PEOPLE,
    REVIEW,
    added_columns,
    find_results,
    with_results,
)
from active_labeller.people.disagreements import first_answers
from active_labeller.people.members import labelled_by
from active_labeller.reports.report import Report
from active_labeller.storage.provenance import Source
from active_labeller.storage.store import Store
from active_labeller.tables.picture_columns import matched_pictures, with_pictures
from active_labeller.tables.source_types import Typed, Types, source_types, with_added_rows
from active_labeller.tables.table import Table
from active_labeller.tables.typed import read_dataframe
from active_labeller.tables.write import Format, arrow_table, write_table
from active_labeller.wording import free_name, listed
from alcore.arrays import Floats, Ints
from alcore.errors import InputError
from alcore.models.base import Model

FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}
_CHANCES = ("confidence", CHANCE)


def results(report: Report) -> pd.DataFrame:
    """label, source, prediction and confidence for every row, as text. "None of these" is still spelled out."""
    state, table = report.state, _guesses(report.state.naming, len(report.data.frame), report.guesses)
    table.loc[list(state.skipped), "source"] = "skipped"
    table.loc[list(state.labels), "label"] = state.naming.of_each(np.fromiter(state.labels.values(), np.int64))
    table.loc[list(state.provenance), "source"] = list(map(report.goal.label_source, state.provenance.values()))
    table.loc[report.moment.surplus_check_rows, "source"] = Source.PERSON.value
    return table


def final_labels(report: Report) -> Ints:
    labels = report.guesses[0].copy() if report.guesses else np.full(report.rows, -1)
    labels[list(report.state.labels)] = list(report.state.labels.values())
    return labels


def with_class(report: Report, one: int) -> np.ndarray:
    """For every row, whether its label or, if it has none, its prediction has this class."""
    found = report.state.label_type.has(report.guesses[0], one) if report.guesses else np.zeros(report.rows, bool)
    labels = report.state.labels
    found[list(labels)] = report.state.label_type.has(np.fromiter(labels.values(), np.int64), one)
    return found


def labelled_table(
    report: Report,
    ranked: bool = False,
    final: bool = False,
    indicators: bool = False,
    opinions: bool = False,
    people: bool = False,
) -> pd.DataFrame:
    added = results(report)
    added[FINAL] = added["label"].where(added["label"] != "", added["prediction"])
    known, added = added[FINAL] != "", _blanked(added, report)
    table, more = _joined(report.data.frame.drop(columns=report.data.settings.results), added), dict[str, Any]()
    if final:
        more = {FINAL: added[FINAL], REVIEW: pd.array(["false", "true"], "str").take(report.unsure.flagged * 1)}
    if report.guess_column is not None:
        differs = 1 * (final_labels(report) != report.guess_labels)
        more[DIFFERS + report.guess_column] = pd.array(["false", "true", ""], "str").take(np.where(known, differs, 2))
    for one, name in report.classes.items() if indicators else ():
        more[INDICATOR + name] = pd.array(["", "0", "1"], "str").take(known.to_numpy() * (1 + with_class(report, one)))
    for name, labels in first_answers(report.state).items() if opinions else ():
        answers = report.state.naming.of_each(np.fromiter(labels.values(), np.int64))
        more[OPINION + name] = pd.Series(answers, list(labels)).reindex(table.index, fill_value="")
    if people:
        more[PEOPLE] = pd.Series(labelled_by(report.state), dtype="str").reindex(table.index, fill_value="")
    for name, cells in more.items():
        table = table.assign(**{free_name(name, table.columns): cells})
    return _ranked(table, report) if ranked else table


def _ranked(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The found rows, then the unlabelled ones by their chance of being wanted, then those labelled otherwise."""
    state, probabilities = report.state, report.goal.wanted_probabilities
    ranking = report.learner.view.wanted_probabilities
    if state.wanted is None:
        raise InputError("Only a project that is finding the rows of one class can be ranked.")
    if probabilities is None or ranking is None:
        raise InputError(
            "The rows cannot be ranked yet. First label one row that you are looking for, and one that you are not."
        )
    known = report.evidence.known
    places = np.where(known < 0, 1, 2 * (known != state.wanted))
    table[free_name(CHANCE, table.columns)] = pd.array(
        np.where(np.isnan(probabilities), "", np.char.mod("%.4f", probabilities)), "str"
    )
    return table.iloc[np.lexsort((-ranking, places))]


def model_of(report: Report) -> Model:
    if (model := report.learner.view.model) is None:
        raise InputError("There is no model yet. Label rows of at least two classes first.")
    return model


def predicted_table(report: Report, table: Table, progress: Progress | None = None) -> tuple[pd.DataFrame, Matched]:
    """The table with the model's predictions, and an account of how its columns were used."""
    model, frame, data = model_of(report), table.frame, report.data
    matched = match_table(frame, data.frame, data.settings.columns)
    seen = with_pictures(matched.frame, matched_pictures(matched, data.settings.columns, table.album))
    features = (data.terms if report.reads_terms else report.features).transform(seen, progress)
    if reader := report.guess_reader:
        features = reader.extend(features, frame)
        matched.warnings.extend(reader.warnings(frame))
    guesses = _blanked(_guesses(report.state.naming, len(frame), model.guess(features)), report)
    if (earlier := find_results(frame)) and earlier.label:
        # The file is an export: its labels stay, and its predictions are replaced.
        given = (frame[earlier.label] != "") | (frame[earlier.source].isin(LABELLED_SOURCES) & report.several)
        guesses["label"], guesses["source"] = frame[earlier.label], frame[earlier.source].where(given, "model")
    return _joined(frame.drop(columns=earlier.names if earlier else []), guesses), matched


def beside(frame: pd.DataFrame, predicted: pd.DataFrame) -> pd.DataFrame:
    """The user's own DataFrame, with its index and types, and our columns from the prediction of its text."""
    ours = arrow_table(predicted.iloc[:, -4:], _our_types(predicted)).to_pandas().set_axis(frame.index)
    earlier = find_results(read_dataframe(frame, []))
    return pd.concat([frame.drop(columns=earlier.names if earlier else [], errors="ignore"), ours], axis=1)


class Export(NamedTuple):
    """A table that is ready to be written as a file or a DataFrame."""

    # Cell text. The index holds each row's number in the source.
    table: pd.DataFrame
    # The columns that become numbers in a workbook if all their cells can, each with its decimal mark.
    numeric: dict[str, str]
    types: Callable[[], Types] = dict
    # What a reader could otherwise get wrong about it.
    note: str = ""

    def to_bytes(self, format: Format, verbatim: bool = False) -> bytes:
        types = {} if format == "csv" else self.types()
        return write_table(self.table, format, verbatim=verbatim, numeric=self.numeric, types=types)

    def to_frame(self) -> pd.DataFrame:
        return arrow_table(self.table, self.types()).to_pandas().set_axis(self.table.index)

    def save(self, path: Path, verbatim: bool = False) -> None:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"The name {path.name!r} must end in one of: {', '.join(FORMATS)}.")
        save(self.to_bytes(FORMATS[path.suffix.lower()], verbatim), path)


def of_project(report: Report, store: Store, *, keep_types: bool = False, **columns: bool) -> Export:
    settings, table = report.data.settings, labelled_table(report, **columns)
    source = partial(store.part, "source") if keep_types else None
    first = report.data.frame.iloc[report.data.files[0].slice, : report.data.first_width]
    found = _export(table, report.data.frame, settings.columns, settings.read_options, source, first)
    return found._replace(note=mended_note(report, table))


def mended_note(report: Report, table: pd.DataFrame) -> str:
    """Says which columns hold the corrected labels, if the export also has the table's original labels."""
    state, settings = report.state, report.data.settings
    imports = (state.active_events[0], *state.added)
    came = state.current_labels({row: one for some in imports for row, one in zip(some.rows, some.labels, strict=True)})
    if not report.goal.needs_labels and came.items() <= state.labels.items():
        return ""
    ours, key = added_columns(table), settings.answer_key or []
    mended = " and ".join(f"“{ours[name]}”" for name in ("label", FINAL) if name in ours)
    note = f"The labels with your corrections are in the column{'s' * (FINAL in ours)} {mended}."
    others = {settings.guesses, *settings.columns, *settings.results, *([key] if isinstance(key, str) else key)}
    if old := [f"“{name}”" for name in report.data.frame.columns[: report.data.first_width] if name not in others]:
        note += f" Your table's own {listed(old, 5)} {'is' if len(old) == 1 else 'are'} unchanged, with no corrections."
    return note


def of_predictions(predicted: pd.DataFrame, table: Table, *, keep_types: bool = False) -> Export:
    columns = guess_columns(table.frame) if keep_types or table.sheets else {}
    return _export(predicted, table.frame, columns, table.options, (lambda: table.source) if keep_types else None)


def _export(
    table: pd.DataFrame,
    cells: pd.DataFrame,
    columns: Mapping[str, Column],
    options: Mapping[str, Any],
    source: Callable[[], bytes] | None,
    first: pd.DataFrame | None = None,
) -> Export:
    """`table` was made from `cells`. With their `source`, types are kept. If rows were added, it is of the `first`."""
    ours = added_columns(table)
    chances = {ours[name]: "." for name in ours if name in _CHANCES or name.startswith(INDICATOR)}
    numbers = {name: columns[name].decimal for name in number_columns(columns)}
    if "sheet" in options:
        # A workbook's own numbers are read with a point, which beside decimal commas would mark thousands.
        numbers = {
            name: mark for name, mark in numbers.items() if mark == "." or not cells[name].str.contains(r"\.").any()
        }
    if source is None:
        return Export(table, (numbers if "sheet" in options else {}) | chances)

    def types() -> Types:
        found, rows = source_types(cells if first is None else first, source(), options), table.index.to_numpy()
        if first is not None and len(first) < len(cells):
            found = with_added_rows(found, cells[len(first) :], columns)
        theirs = {name: found[name].take(rows) for name in table.columns[: -len(ours)] if name in found}
        return theirs | _our_types(table)

    return Export(table, numbers, types)


def _our_types(table: pd.DataFrame) -> Types:
    ours = added_columns(table)
    kinds = dict.fromkeys(_CHANCES, pa.float64()) | {REVIEW: pa.bool_()}
    kinds |= {name: pa.bool_() for name in ours if name.startswith(DIFFERS)}
    kinds |= {name: pa.int8() for name in ours if name.startswith(INDICATOR)}
    texts = {name: cells_of(table[ours[name]]) for name in kinds if name in ours}
    return {
        ours[name]: Typed(pc.if_else(pc.equal(text, ""), None, text).cast(kinds[name])) for name, text in texts.items()
    }


def _blanked(added: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Writes "none of these" as a blank cell. `label_source` still tells that from an unlabelled row."""
    return added.mask(added == report.state.label_type.blank, "") if report.several else added


def _guesses(names: Names, rows: int, guesses: tuple[Ints, Floats] | None) -> pd.DataFrame:
    table = pd.DataFrame("", range(rows), ["label", "source", "prediction", "confidence"], dtype="str")
    if guesses is not None:
        thousandths = pd.array([f"{count / 1000:g}" for count in range(1001)], "str")
        table["source"], table["prediction"] = "model", names.of_each(guesses[0])
        table["confidence"] = thousandths.take(np.round(1000 * guesses[1]).astype(int))
    return table


def _joined(frame: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return with_results(frame, added["label"], added["source"], added["prediction"], added["confidence"])
