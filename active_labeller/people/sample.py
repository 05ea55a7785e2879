"""A blind sample of the labelled rows, for a colleague: as a workbook, a CSV file or a project."""

import io
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from active_labeller.atomic_files import save
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, picture_columns, shown_columns, used_columns
from active_labeller.features.kinds.base import Display
from active_labeller.features.pictures import file_name
from active_labeller.learning.data import ProjectData
from active_labeller.learning.evidence import RANDOM
from active_labeller.learning.moment import Moment
from active_labeller.people.references import ANSWER, DROP_DOWNS, REFERENCE, answer_columns, row_code, stamp_of
from active_labeller.people.returned import CLASS_SHEET, read_returned
from active_labeller.storage.events import Start
from active_labeller.storage.store import Store, check_free
from active_labeller.tables.write import check_fits_sheet, write_table
from alcore.errors import InputError, whole_number

MAX_ROWS = 2000


def sample_rows(moment: Moment, count: int, only_random: bool = False) -> list[int]:
    """Each row has a fixed place in the draw, so that several colleagues get the same rows."""
    count = whole_number("rows", count, 1, MAX_ROWS)
    origin = moment.evidence.origins
    rows = np.array(list(origin), np.int64)
    if only_random:
        rows = rows[[origin[row] == RANDOM for row in rows.tolist()]]
    if not len(rows):
        raise InputError(f"No row {'that was drawn at random ' * only_random}has a label yet. Label some first.")
    places = np.random.default_rng((moment.data.settings.seed, 1)).permutation(moment.rows)
    return rows[np.argsort(places[rows])][:count].tolist()


def shown_cells(moment: Moment) -> pd.DataFrame:
    """Every row as a sample would show it. Our columns keep their names, by which they are found again."""
    table, taken = moment.data.frame[list(_shown_columns(moment))], {REFERENCE, *answer_columns()}
    table = table.assign(**{name: table[name].map(file_name) for name in moment.data.pictures})
    return table.rename(columns=lambda name: f"{name} (data)" if name.strip().lower() in taken else name)


def _shown_columns(moment: Moment) -> dict[str, Column]:
    """Ignored columns are left out, since one may give the labels away."""
    columns = moment.data.settings.columns
    readable = shown_columns(columns)
    if len(used_columns(columns)) > len(used_columns(readable)):
        # Beside vectors, the text that they were made from is often ignored by choice, and is what a person reads.
        readable = {
            name: one for name, one in readable.items() if name in used_columns(columns) or not one.note
        } or readable
        return readable or columns
    return used_columns(readable) or readable or columns


def sample_file(moment: Moment, identity: bytes, suffix: str, count: int, only_random: bool) -> bytes:
    rows, stamp = sample_rows(moment, count, only_random), stamp_of(moment.state.classes)
    table = shown_cells(moment).iloc[rows].reset_index(drop=True)
    columns = dict(zip(table, _shown_columns(moment).values(), strict=True))
    table.insert(0, REFERENCE, pd.array([f"{row_code(identity, row)}-{stamp}" for row in rows], "str"))
    if suffix == ".alcore":
        pictures = pd.DataFrame({name: cells.array[rows] for name, cells in moment.data.pictures.items()})
        pictures = pictures.set_axis(picture_columns(columns), axis=1)
        return _project(moment, table, columns | {REFERENCE: Column("ignored")}, pictures)
    if picture_columns(columns):
        raise InputError("A spreadsheet would not show the pictures. Send the sample as a project file (.alcore).")
    if suffix == ".csv":
        return write_table(table.assign(**{ANSWER: ""}), "csv")
    if suffix != ".xlsx":
        raise InputError("The sample's name must end in .xlsx, .csv or .alcore.")
    return _workbook(moment, table, columns)


def save_sample(moment: Moment, identity: bytes, path: Path, count: int, only_random: bool) -> None:
    if path.suffix.lower() == ".alcore":
        check_free(path)  # It could be a project with work in it.
    elif path.is_file() and path.stat().st_size:
        _check_unanswered(path)
    save(sample_file(moment, identity, path.suffix.lower(), count, only_random), path)


def _check_unanswered(path: Path) -> None:
    try:
        sheets = read_returned(path).sheets
    except InputError as error:
        if path.suffix.lower() != ".xlsx":
            return
        # A colleague may have put a password on it.
        raise InputError(
            f"{path.name} exists and cannot be read, so it may hold answers. Choose another name."
        ) from error
    for sheet in sheets:
        # Notes to the right of the answers are somebody's work too.
        if ANSWER not in sheet or sheet.loc[:, ANSWER:].ne("").any(axis=None):
            raise InputError(
                f"{path.name} is a sample that somebody has worked on, so it was kept. Choose another name."
            )


def _project(moment: Moment, table: pd.DataFrame, columns: dict[str, Column], pictures: pd.DataFrame) -> bytes:
    """Every row is asked as a check row, so no guess is ever shown."""
    rows, described = list(range(len(table))), moment.state.described_classes
    settings = replace(moment.data.settings, file_name="sample", read_options={}, rows=len(rows), columns=columns)
    settings = replace(settings, results=[], answer_key=None, key_labels={}, holdout=rows)
    settings = replace(settings, embeddings=None, picture_model=None, names_model=None)
    start = Start(
        new_classes=list(described),
        descriptions=list(described.values()),
        choices={"strategy": "random", "model": "logistic"},
        rows=[],
        labels=[],
        sources=[],
        taught=[],
        checked=[],
        several=moment.state.label_type.several or None,
    )
    with TemporaryDirectory() as folder:
        parts = ProjectData(table, settings, Path(folder), pictures=pictures).parts(write_table(table, "csv"))
        return Store.create(Path(folder) / "sample.alcore", parts, [start]).copy()


def _workbook(moment: Moment, table: pd.DataFrame, columns: dict[str, Column]) -> bytes:
    from xlsxwriter import Workbook

    check_fits_sheet(table)
    choices = moment.state.described_classes | (
        {moment.state.label_type.blank: "No class fits."} if moment.state.label_type.several else {}
    )
    answers = answer_columns(min(DROP_DOWNS, len(moment.state.classes)) if moment.state.label_type.several else 1)
    first, file = table.shape[1], io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, classes = book.add_worksheet("Rows"), book.add_worksheet(CLASS_SHEET)
        # As text, or a spreadsheet would make the class 1/2 a date.
        look = {"text_wrap": True, "valign": "top", "num_format": "@"}
        plain, bold = book.add_format(look), book.add_format(look | {"bold": True, "bottom": 1})
        field = book.add_format(look | {"bg_color": "#FFF7DC", "border": 1, "border_color": "#D9D9D9"})
        lines = [[*table, *answers], *([*cells, *[""] * len(answers)] for cells in table.to_numpy().tolist())]
        for page, rows in ((sheet, lines), (classes, [["class", "description"], *choices.items()])):
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    style = bold if not row else field if page is sheet and column >= first else plain
                    page.write_string(row, column, cell, style) if cell else page.write_blank(row, column, None, style)
        widths = [
            27,
            *(70 if kind_of(one).display is Display.PROSE else 16 for one in columns.values()),
            *[26] * len(answers),
        ]
        for page, sizes in ((sheet, widths), (classes, [34, 90])):
            page.freeze_panes(1, 0)
            for column, width in enumerate(sizes):
                page.set_column(column, column, width)
        # The filter's arrows sort whole rows, so references stay with their cells.
        sheet.autofilter(0, 0, len(table), first + len(answers) - 1)
        said = "\n".join(f"{name}: {text}" for name, text in choices.items() if text)
        # XlsxWriter escapes these in a cell but not in its note, and XML cannot hold them.
        said = re.sub(r"[\x00-\x09\x0b-\x1f\ufffe\uffff]", " ", said)
        # A cell's note holds at most 255 characters, and an emoji counts as two.
        fits = 0 < len(said.encode("utf-16-le")) <= 510
        rule = {
            "validate": "list",
            "source": f"={CLASS_SHEET}!$A$2:$A${len(choices) + 1}",
            "show_error": not moment.state.label_type.several,
        }
        rule["input_title"] = "One class in each column" if moment.state.label_type.several else "Choose a class"
        rule["input_message"] = said if fits else f"The sheet {CLASS_SHEET} lists them all, with any descriptions."
        sheet.data_validation(1, first, len(table), first + len(answers) - 1, rule)
    return file.getvalue()
