"""Any ordinary file becomes a table of cell text."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from active_labeller.errors import within_memory
from active_labeller.features.cells import Progress
from active_labeller.features.pictures import ENDING
from active_labeller.tables import companions
from active_labeller.tables.album import Album, album_of
from active_labeller.tables.bundles import VECTORS, bundled, open_bundle
from active_labeller.tables.context import Auto, ReadContext
from active_labeller.tables.folders import Archive, Folder
from active_labeller.tables.formats import read_file
from active_labeller.tables.limits import MAX_BYTES, check_bytes
from active_labeller.tables.table import Table
from active_labeller.tables.typed import read_dataframe, typed_parquet
from active_labeller.wording import encodable
from alcore.errors import InputError


@within_memory()
def read_table(
    source: str | os.PathLike[str] | bytes | BinaryIO | pd.DataFrame,
    *,
    name: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | Auto | None = "auto",
    first_row: int | None = None,
    footer: int | Auto = "auto",
    sheet: str | None = None,
    quotes: bool | None = None,
    verbatim: bool = False,
    pictures: str | os.PathLike[str] | None = None,
    vectors: str | os.PathLike[str] | Auto | None = "auto",
    progress: Progress | None = None,
) -> Table:
    r"""Read a file, a folder of pictures or a DataFrame as a table in which every cell is text.

    It reads CSV and plain text, Excel and ODS workbooks, Parquet, JSON, and lists of references (RIS, PubMed and Web
    of Science), zipped or not. Whatever you do not specify is guessed. The table's `notes` say what was guessed, and
    its `warnings` say what you should check.

    Parameters
    ----------
    source : path, bytes, open binary file or DataFrame
        The table, or a folder or zip archive of pictures.
    name : str, optional
        What to call the table. By default, the file's name.
    encoding : str, optional
        How a text file stores its letters, such as "utf-8" or "cp1252".
    separator : str, optional
        The character between cells. With "", each line is one cell.
    header : int, "auto" or None, default "auto"
        The line that holds the column names, counted from 1. None means that there is no such line.
    first_row : int, optional
        The line on which the data starts, counted from 1.
    footer : int or "auto", default "auto"
        How many rows to leave out at the end, not counting blank ones.
    sheet : str, optional
        Which sheet of a workbook to read.
    quotes : bool, optional
        Whether double quotes enclose cells. With False, they are ordinary characters.
    verbatim : bool, default False
        Keep the marks that programs add so that Excel leaves a cell alone, as in `'=1+1` and `="007"`.
    pictures : path, optional
        The folder or zip archive with the pictures that a column of paths names. By default, the table's own.
    vectors : path, "auto" or None, default "auto"
        A .npy file with one vector for each row, which becomes a column. "auto" uses a .npy file that is beside the
        table and has the same name, if there is one.
    progress : callable, optional
        Called while pictures are read, with the share that is done (0 to 1) and a description of the step.

    Returns
    -------
    Table

    Raises
    ------
    InputError
        If the file cannot be read. The message says what to do about it.

    Examples
    --------
    The title above this table is left out, and its cells stay exactly as they were written.

    >>> table = read_table(b"Stock\n\ncode;price\n00292;1,10\n")
    >>> table.frame.to_dict("records")
    [{'code': '00292', 'price': '1,10'}]
    >>> table.options["separator"], table.options["header"]
    (';', 3)

    An argument overrules a guess.

    >>> read_table(b"red,green\nblue,black\n", header=None).frame.shape
    (2, 2)
    """
    _check_number("header", header, 1, ("auto", None))
    _check_number("first_row", first_row, 1, (None,))
    _check_number("footer", footer, 0, ("auto",))
    context = ReadContext(encoding, separator, header, first_row, footer, sheet, quotes, verbatim)
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    if path and companions.is_folder(source):
        if vectors not in ("auto", None):
            raise InputError("Vectors cannot be matched to a folder of pictures. Use a table that lists their paths.")
        return companions.picture_table(folder := Folder(path), name or encodable(folder.path.name), progress)
    bundle = None
    if isinstance(source, pd.DataFrame):
        table, album = _read(source, name or "table", context), album_of(source)
    else:
        data, found_name = _load(source)
        read, album = partial(_read, name=name or found_name, context=context), None
        data = bundled([(found_name, data)]) if re.search(ENDING, found_name) else data
        if bundle := open_bundle(data):
            table = companions.bundle_table(bundle, name or found_name, read, progress)
        else:
            table, album = read(data), Album(Folder(path.parent), search=False) if path else None
    table = companions.with_album(table, album if pictures is None else Album(picture_place(pictures)))
    if vectors == "auto":
        return _with_vectors_beside(table, path) if path and not (bundle and bundle.vectors) else table
    return table if vectors is None else companions.with_vector_file(table, *_load(vectors))


def picture_place(path: str | os.PathLike[str]) -> Folder | Archive:
    if not isinstance(path, str | os.PathLike):
        raise InputError("Give the pictures as the path of a folder or of a zip archive.")
    if companions.is_folder(path):
        return Folder(path)
    if not (data := _load(path)[0]).startswith(b"PK"):
        raise InputError(f"{path} is neither a folder nor a zip archive.")
    return Archive(data)


def _with_vectors_beside(table: Table, path: Path) -> Table:
    """Adds the .npy file of the same name, if any. The user did not ask for it, so a mismatch is only a warning."""
    try:
        if (beside := path.with_name(replace(table, name=path.name).stem + VECTORS)).is_file():
            return companions.with_vector_file(table, *_load(beside))
    except InputError as error:
        table.doubts[f"The .npy file of vectors beside the table was left out. {error}"] = ""
    return table


def _read(data: bytes | pd.DataFrame, name: str, context: ReadContext) -> Table:
    try:
        if isinstance(data, pd.DataFrame):
            frame = _filled(read_dataframe(data, context.notes))
            return Table(frame, context.notes, name, typed_parquet(data, frame), {}, [])
        frame = read_file(data, context)
    except UnicodeError as error:
        raise InputError(f"A cell holds broken Unicode text. Correct it, and try again. ({error})") from error
    return Table(_filled(frame), context.notes, name, data, context.options, context.sheets, context.doubts)


def as_table(table: Table | pd.DataFrame) -> Table:
    if not isinstance(table, Table | pd.DataFrame):
        raise InputError("The table must be a DataFrame, or come from read_table.")
    return table if isinstance(table, Table) else read_table(table)


def _check_number(option: str, value: object, least: int, others: tuple[object, ...]) -> None:
    if value not in others and not (type(value) is int and value >= least):
        choices = " or ".join(map(repr, others))
        raise InputError(f"{option} must be a whole number from {least}, or {choices}. It is {value!r}.")


def _load(source: str | os.PathLike[str] | bytes | BinaryIO) -> tuple[bytes, str]:
    if isinstance(source, bytes):
        check_bytes(len(source))
        return source, "table"
    if not isinstance(source, str | os.PathLike) and not (hasattr(source, "read") and hasattr(source, "seekable")):
        raise InputError(
            "read_table takes a path, bytes, an open file or a DataFrame, not a value of the type "
            f"{type(source).__name__}. Put an array or a list in a pandas DataFrame, or give it to ActiveLearner."
        )
    try:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                return (file.read(), path.name) if path.is_file() else _load(file)
        if source.seekable():
            source.seek(0)  # an upload is read again at every rerun of the page
        data = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{error.filename or source} could not be read: {error.strerror}. Check the path.") from error
    if not isinstance(data, bytes):
        raise InputError('The file is open as text. Open it with "rb", or give its path.')
    check_bytes(len(data))
    return data, Path(str(getattr(source, "name", "table"))).name


def _filled(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.empty:
        raise InputError("The table has no rows of data. Choose a file that has some.")
    return frame
