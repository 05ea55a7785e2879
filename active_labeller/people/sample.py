"""A blind sample of the labelled rows, for a colleague: as a workbook, a CSV file or a project."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from active_labeller.atomic_files import save
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import kind_of, used_columns
from active_labeller.features.kinds.base import Display
from active_labeller.learning.data import ProjectData
from active_labeller.learning.evidence import RANDOM
from active_labeller.learning.moment import Moment
from active_labeller.storage.events import Start
from active_labeller.storage.store import Store, check_free
from active_labeller.tables.write import check_fits_sheet, write_table
from active_labeller.wording import free_name
from alcore.errors import InputError, whole_number

REFERENCE, ANSWER = "reference", "label"
MAX_ROWS = 2000
# A drop-down holds one class, so where a row can have several there are so many.
DROP_DOWNS = 4


def reference(identity: bytes, row: int) -> str:
    """It finds the row again however the sheet is sorted, and fits no other project. No spreadsheet retypes it."""
    return f"row-{row + 1}-{hashlib.sha256(identity + str(row).encode()).hexdigest()[:8]}"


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


def sample_file(moment: Moment, identity: bytes, suffix: str, count: int, only_random: bool) -> bytes:
    """Ignored columns are left out, since one may give the labels away."""
    columns = moment.data.settings.columns
    columns = used_columns(columns) or columns
    rows = sample_rows(moment, count, only_random)
    table = moment.data.frame.iloc[rows][list(columns)].reset_index(drop=True)
    # Ours keep their names, by which they are found again.
    taken = {REFERENCE, *answer_columns(DROP_DOWNS)}
    table.columns = [f"{name} (data)" if name.strip().lower() in taken else name for name in table]
    columns = dict(zip(table, columns.values(), strict=True))
    table.insert(0, REFERENCE, pd.array([reference(identity, row) for row in rows], "str"))
    if suffix == ".alcore":
        return _project(moment, table, columns | {REFERENCE: Column("ignored")})
    if suffix == ".csv":
        return write_table(table.assign(**{free_name(ANSWER, table.columns): ""}), "csv")
    if suffix != ".xlsx":
        raise InputError("The sample's name must end in .xlsx, .csv or .alcore.")
    return _workbook(moment, table, columns)


def save_sample(moment: Moment, identity: bytes, path: Path, count: int, only_random: bool) -> None:
    if path.suffix.lower() == ".alcore":
        check_free(path)  # It could be a project with work in it.
    save(sample_file(moment, identity, path.suffix.lower(), count, only_random), path)


def answer_columns(count: int) -> list[str]:
    return [ANSWER, *(f"{ANSWER} {number}" for number in range(2, count + 1))]


def _project(moment: Moment, table: pd.DataFrame, columns: dict[str, Column]) -> bytes:
    """Every row is asked as a check row, so no guess is ever shown."""
    rows, described = list(range(len(table))), moment.state.described_classes
    settings = replace(moment.data.settings, file_name="sample", read_options={}, rows=len(rows), columns=columns)
    settings = replace(settings, results=[], answer_key=None, key_labels={}, holdout=rows, embeddings=None)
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
        parts = ProjectData(table, settings, Path(folder)).parts(write_table(table, "csv"))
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
        sheet, classes = book.add_worksheet("Rows"), book.add_worksheet("Classes")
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
            20,
            *(70 if kind_of(one).display is Display.PROSE else 16 for one in columns.values()),
            *[26] * len(answers),
        ]
        for page, sizes in ((sheet, widths), (classes, [34, 90])):
            page.freeze_panes(1, 0)
            for column, width in enumerate(sizes):
                page.set_column(column, column, width)
        said = "\n".join(f"{name}: {text}" for name, text in choices.items() if text)
        # A cell's note holds at most 255 characters, and an emoji counts as two.
        fits = 0 < len(said.encode("utf-16-le")) <= 510
        rule = {
            "validate": "list",
            "source": f"=Classes!$A$2:$A${len(choices) + 1}",
            "show_error": not moment.state.label_type.several,
        }
        rule["input_title"] = "One class in each column" if moment.state.label_type.several else "Choose a class"
        rule["input_message"] = said if fits else "The sheet Classes lists them all, with any descriptions."
        sheet.data_validation(1, first, len(table), first + len(answers) - 1, rule)
    return file.getvalue()
