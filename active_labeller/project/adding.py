"""Works out what adding another file's rows to a project would do. Nothing is changed here."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from active_labeller.features.kinds import used_columns
from active_labeller.features.matching import Matched, match_rows
from active_labeller.labels.export_columns import added_to_an_export, find_results
from active_labeller.labels.guess_cells import unusable_guesses
from active_labeller.labels.imported import names_of
from active_labeller.learning.data import ProjectData
from active_labeller.learning.guess_column import guess_labels
from active_labeller.project import creation
from active_labeller.project.added_labels import AddedLabels, usual_label_column
from active_labeller.reports.report import Report
from active_labeller.storage.events import AddRows
from active_labeller.storage.provenance import Source
from active_labeller.tables.album import Album
from active_labeller.tables.limits import check_shape
from active_labeller.tables.picture_columns import by_content, matched_pictures
from active_labeller.tables.table import Table
from active_labeller.wording import counted, free_name, listed
from alcore.errors import InputError

# The model may always learn from at least this many of a new file's labels.
LEAST_ROOM = 1000


@dataclass(frozen=True, eq=False)
class Addition:
    # None if there is no row to add.
    event: AddRows | None
    cells: pd.DataFrame
    # The pictures that the cells name, and where they were read.
    pictures: pd.DataFrame
    album: Album | None
    # For each of the file's rows, whether the project has it already.
    repeated: NDArray[np.bool_]
    label_column: str | list[str] | None
    # The file's columns that could be chosen as its labels.
    spare_columns: list[str]
    notes: list[str]
    warnings: list[str]


def plan(report: Report, table: Table, label_column: str | Sequence[str] | None, keep_repeats: bool) -> Addition:
    """With no `label_column` it takes the usual one, and with a blank one none."""
    data, frame = report.data, table.frame
    if report.is_sample:
        raise InputError("This is a sample for a second opinion, so no rows can be added to it.")
    if not len(frame):
        raise InputError("The file has no rows to add.")
    results = find_results(frame)
    written = added_to_an_export(frame, results)
    matched = _matched(data, frame.drop(columns=written))
    taken = {matched.names.get(name) for name in _meaningful(data)}
    spare = [
        name for name in frame if name not in taken and (name not in written or (results and name == results.label))
    ]
    column = usual_label_column(report, frame, matched.names, spare) if label_column is None else label_column or None
    if wrong := [name for name in names_of(column) if name not in spare]:
        raise InputError(
            f"The file has no column {wrong[0]!r} that could hold labels. It has: {listed(spare) or 'none'}."
        )

    pictures = matched_pictures(matched, data.settings.columns, table.album)
    repeated = _repeated(by_content(data.frame, data.pictures, False), by_content(matched.frame, pictures, False), data)
    kept = np.flatnonzero(~repeated | keep_repeats)
    extra = [name for name in frame if name not in (*matched.names.values(), *written, *names_of(column))]
    in_use = [*matched.frame, *data.settings.results]
    cells = matched.frame.assign(**{free_name(name, in_use): frame[name] for name in extra})
    cells = cells.iloc[kept].reset_index(drop=True)
    pictures = pictures.iloc[kept].reset_index(drop=True)
    check_shape(report.rows + len(cells), len({*data.frame, *cells}))
    labels = AddedLabels(report, frame, column, spare if label_column is None else [], kept)
    key_labels = labels.key_labels(cells)
    notes, warnings = [*matched.notes, *labels.notes], [*matched.warnings, *labels.warnings]
    if extra:
        names = listed([f"“{name}”" for name in extra], 5)
        notes.append(
            f"The project has no column {names}. The export will include that data, but the model will not use it and "
            "the Label page will not show it."
        )
    if repeated.any() and not keep_repeats:
        are = "is already in the project, and is" if repeated.sum() == 1 else "are already in the project, and are"
        warnings.append(f"{counted(int(repeated.sum()), 'row')} of the file {are} left out.{labels.left_out}")
    for name in pictures:
        if same := int((cells[name].isin(data.frame[name]) & (cells[name] != "") & ~repeated[kept]).sum()):
            warnings.append(
                f"In “{name}”, {counted(same, 'new row')} will have the path of a row that the project has. The "
                "project keeps them apart, but in the export only their order tells which is which."
            )
    if (guesses := data.settings.guesses) is not None and guesses not in cells:
        warnings.append(f"The file has no column “{guesses}”, so its rows come with no guess.")
    elif guesses is not None and (odd := unusable_guesses(cells[guesses], guess_labels(cells[guesses], report.state))):
        warnings.append(
            odd
            + " If one of those should be a class, use “Add a class” on the Label page afterwards."
            * ("no class" in odd)
        )
    if report.goal.needs_labels and report.state.audited_rows and len(cells):
        warnings.append("The check of labels will start again, with a new count. Your corrections so far stay.")
    event = _event(report, table.name, cells, labels, key_labels) if len(cells) else None
    chosen = column if isinstance(column, str | None) else list(column)
    return Addition(event, cells, pictures, table.album, repeated, chosen, spare, notes, warnings)


def _meaningful(data: ProjectData) -> list[str]:
    """The project's columns that cannot hold labels."""
    return [*used_columns(data.settings.columns), *names_of(data.settings.answer_key), *names_of(data.settings.guesses)]


def _matched(data: ProjectData, frame: pd.DataFrame) -> Matched:
    own = data.frame.drop(columns=data.settings.results)
    matched = match_rows(frame, own, data.settings.columns)
    if missing := [name for name in names_of(data.settings.answer_key) if name not in matched.names]:
        raise InputError(f"The file lacks the column “{missing[0]}”, which is this project's answer key.")
    return matched


def _repeated(own: pd.DataFrame, cells: pd.DataFrame, data: ProjectData) -> NDArray[np.bool_]:
    """The same in every column that the card shows. A row that the file has twice and the project once is new once."""
    shown = [name for name in data.settings.columns if name in cells]
    names = [name for name in shown if not _counts_rows(cells[name], own[name])] or shown
    known = len(own)
    rows, groups = np.arange(known + len(cells)), np.zeros(known + len(cells), np.int64)
    # After each column, only the rows that are still like one of the other table's are compared further.
    for name in names:
        before = rows < known
        both = pd.concat([own[name].take(rows[before]), cells[name].take(rows[~before] - known)])
        codes, values = both.str.strip().factorize()
        groups = pd.factorize(groups * len(values) + codes)[0]
        alike = np.isin(groups, groups[before]) & np.isin(groups, groups[~before])
        rows, groups = rows[alike], groups[alike]
        if not len(rows):
            break
    before, repeated = rows < known, np.zeros(len(cells), bool)
    theirs, copies = pd.Series(groups[~before]), np.bincount(groups[before])
    repeated[rows[~before] - known] = theirs.groupby(theirs).cumcount() < copies[theirs]
    return repeated


def _counts_rows(theirs: pd.Series, ours: pd.Series) -> bool:
    """Whether both columns merely number their rows, in which case they cannot identify a row."""
    return any(
        all(
            cells.head(50).tolist() == list(map(str, range(first, first + len(cells))[:50])) for cells in (theirs, ours)
        )
        for first in (0, 1)
    )


def _event(report: Report, name: str, cells: pd.DataFrame, labels: AddedLabels, key_labels: dict[str, int]) -> AddRows:
    settings, start = report.data.settings, report.rows
    rng, own = np.random.default_rng((settings.seed, start)), labels.given[labels.sources != Source.MODEL]
    free = creation.in_the_key(cells, settings.answer_key, settings.key_labels | key_labels)
    candidates = np.setdiff1d(np.flatnonzero(free), own.index)
    every = creation.HELD_OUT if settings.answer_key else settings.check_every
    holdout = rng.permutation(candidates)[: min(-(-len(candidates) // every), creation.MAX_HOLDOUT) if every else 0]
    room = max(creation.MAX_IMPORTED - len(report.state.training_rows), LEAST_ROOM)
    return AddRows(
        part=f"cells {uuid.uuid4().hex}",
        file_name=free_name(name, report.file_names),
        start=start,
        stop=start + len(cells),
        holdout=(start + holdout).tolist(),
        key_labels=key_labels or None,
        rows=(start + labels.given.index).tolist(),
        labels=labels.given.tolist(),
        sources=labels.sources.tolist(),
        taught=[start + row for row in creation.to_teach(own, rng, report.state.wanted, room)],
        new_classes=labels.new_classes,
    )
