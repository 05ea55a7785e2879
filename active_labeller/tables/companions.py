"""Makes a table of a folder's pictures, and gives a table the pictures and vectors that come with it."""

import os
import posixpath
import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from active_labeller.features.cells import Progress
from active_labeller.features.kinds.picture import FILE
from active_labeller.features.pictures import ENDING
from active_labeller.labels.likely_column import SUBFOLDERS
from active_labeller.tables.album import Album, in_words
from active_labeller.tables.bundles import VECTORS, Bundle, bundled, vector_cells
from active_labeller.tables.folders import Archive, Folder
from active_labeller.tables.table import Table
from active_labeller.tables.typed import typed_parquet
from active_labeller.wording import counted, encodable, free_name, listed, were
from alcore.errors import InputError

VECTOR = "vector"


def picture_table(place: Folder | Archive, name: str, progress: Progress | None) -> Table:
    """A row for each picture that can be read."""
    album, names = Album(place), [one for one in place.names if re.search(ENDING, one)]
    if not names:
        raise InputError(f"There are no pictures in {name}. Choose a folder of JPEG, PNG, WebP or TIFF files.")
    album.pictures(names, progress)
    problems = album.problems(names) | {one: "has a name that is not text" for one in names if encodable(one) != one}
    if not (good := [one for one in names if one not in problems]):
        raise InputError(f"None of the pictures could be read: {in_words(problems)}.")
    frame, notes = pd.DataFrame({FILE: good}, dtype="str"), []
    if len(set(parents := list(map(posixpath.dirname, good)))) > 1:
        shared = posixpath.commonpath(parents)
        frame[SUBFOLDERS] = pd.array(["" if one == shared else posixpath.basename(one) for one in parents], "str")
        notes.append(
            f'The column "{SUBFOLDERS}" holds the name of each picture\'s subfolder, which you can use as its label.'
        )
    if others := len(place.names) - len(names):
        notes.append(f"{were(others, 'other file')} left out.")
    doubts = {f"{were(len(problems), 'picture')} left out: {in_words(problems)}.": ""} if problems else {}
    source = place.data if isinstance(place, Archive) else typed_parquet(frame, frame)
    return with_album(Table(frame, notes, name, source, {}, [], doubts), album)


def bundle_table(bundle: Bundle, name: str, read: Callable[[bytes], Table], progress: Progress | None) -> Table:
    """Its one table, if that has to do with its other files, and otherwise a table of its pictures."""
    table = None
    if len(bundle.tables) == 1:
        # A stray file among pictures need not be a table at all.
        with suppress(InputError) if bundle.pictures and not bundle.vectors else nullcontext():
            table = read(bundle.read(bundle.tables[0]))
    if table is not None:
        within = posixpath.dirname(bundle.tables[0])
        for file in bundle.vectors:
            table = _with_vectors(table, bundle.read(file), file)
        if bundle.vectors or "picture" in table.kinds.values():
            return with_album(replace(table, name=name, source=bundle.archive.data), Album(bundle.archive, within))
    if not bundle.pictures:
        raise InputError(
            f'The vectors in "{bundle.vectors[0]}" need one table with a row for each, and there are '
            f"{len(bundle.tables)} tables. Load the vectors together with just their own table."
        )
    table = picture_table(bundle.archive, name, progress)
    if bundle.tables or bundle.vectors:
        unused = listed([f'"{one}"' for one in (*bundle.tables, *bundle.vectors)], 5)
        doubt = f"Only the pictures were read, not {unused}. To use a table, include just one, which lists their paths."
        table.doubts[doubt] = ""
    return table


def with_album(table: Table, album: Album | None) -> Table:
    if album is None:
        return table
    # Mark only a frame that names pictures, since pandas copies its attributes at every operation.
    firsts = (
        cells[cells != ""].head(20) if cells.iat[0] == "" else cells.head(20)
        for _, cells in table.frame.items()
        if len(cells)
    )
    if any(re.search(ENDING, cell[-9:]) for cells in firsts for cell in cells):
        album.mark(table.frame)
    return replace(table, album=album)


def is_folder(path: object) -> bool:
    """Unlike pathlib's test, this never raises."""
    return isinstance(path, str | os.PathLike) and bool(path) and os.path.isdir(Path(path).expanduser())  # noqa: PTH112


def with_vector_file(table: Table, data: bytes, name: str) -> Table:
    """Adds the vectors as a column. The table's `source` becomes a zip archive of both files."""
    source = bundled([("table.txt", table.source), (f"vectors{VECTORS}", data)])
    return replace(_with_vectors(table, data, name), source=source)


def _with_vectors(table: Table, data: bytes, name: str) -> Table:
    cells, column = vector_cells(data, name, len(table.frame)), free_name(VECTOR, table.frame.columns)
    note = f'The {counted(len(cells), "vector")} in "{name}" became the column "{column}", in the order of the rows.'
    return replace(table, frame=table.frame.assign(**{column: cells}), notes=[*table.notes, note])
