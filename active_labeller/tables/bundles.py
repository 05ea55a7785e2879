"""Files that belong together, in one zip archive: pictures, a table that names them, or a table and its vectors."""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.pictures import ENDING
from active_labeller.tables.decoding import ABOUT, WORKBOOK_PARTS
from active_labeller.tables.folders import Archive
from active_labeller.tables.formats import SUFFIXES
from active_labeller.tables.limits import check_bytes
from active_labeller.wording import counted
from alcore.errors import InputError

VECTORS = ".npy"
_CHUNK_ROWS = 2000


@dataclass(frozen=True)
class Bundle:
    archive: Archive
    # The names of its files of each sort.
    pictures: list[str]
    vectors: list[str]
    tables: list[str]

    def read(self, name: str) -> bytes:
        try:
            return self.archive.read(name)
        except InputError as error:
            raise InputError(f'"{name}" {error}.') from error


def open_bundle(data: bytes) -> Bundle | None:
    """None for any other file, such as a workbook or a zipped table."""
    if not data.startswith(b"PK\x03\x04") or WORKBOOK_PARTS & set((archive := Archive(data)).names):
        return None
    pictures = [name for name in archive.names if re.search(ENDING, name)]
    vectors = [name for name in archive.names if name.lower().endswith(VECTORS)]
    endings = (*SUFFIXES, ".txt")
    tables = [name for name in archive.names if name.lower().endswith(endings) and not re.search(ABOUT, name)]
    return Bundle(archive, pictures, vectors, tables) if pictures or vectors else None


def belongs_in_a_bundle(name: str, content: bytes) -> bool:
    """Whether it is a picture, an array of vectors, or an archive of those with no table of its own."""
    if name.lower().endswith(VECTORS) or re.search(ENDING, name):
        return True
    return (bundle := open_bundle(content)) is not None and not bundle.tables


def bundled(files: Sequence[tuple[str, bytes]]) -> bytes:
    """A zip archive of these files, by name. Among several bundles, each one's files go in a folder with its name."""
    bundles = {place: bundle for place, (_, content) in enumerate(files) if (bundle := open_bundle(content))}
    first = next(iter(bundles)) if len(bundles) == 1 else None
    with zipfile.ZipFile(file := io.BytesIO(b"" if first is None else files[first][1]), "a") as archive:
        taken = set(archive.namelist())
        for place, (title, whole) in enumerate(files):
            inner = bundles[place].archive.names if place in bundles else [""]
            for member in inner if place != first else ():
                name = f"{posixpath.splitext(title)[0]}/{member}" if member else title
                content, (stem, ending) = bundles[place].read(member) if member else whole, posixpath.splitext(name)
                name = next(one for one in chain([name], (f"{stem}_{n}{ending}" for n in count(2))) if one not in taken)
                taken.add(name)
                check_bytes(file.tell() + len(content))
                # With no time in it, the same files always give the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def vector_cells(data: bytes, name: str, rows: int) -> pd.Series:
    """The lines of a .npy file, as JSON would write them."""
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError, OverflowError, SyntaxError) as error:
        raise InputError(
            f'"{name}" is damaged, or holds Python objects, such as vectors of different lengths. '
            "Save one array of numbers with numpy.save."
        ) from error
    if array.ndim != 2 or array.dtype.kind not in "biuf" or array.shape[1] < 2:
        raise InputError(
            f'"{name}" must hold numbers, with a line of several for each row. Its shape is {array.shape}.'
        )
    if len(array) != rows:
        raise InputError(
            f'"{name}" holds {counted(len(array), "vector")}, and the table has {counted(rows, "row")}. '
            "There must be one for each row, in the same order."
        )
    chunks = []
    for top in range(0, rows, _CHUNK_ROWS):
        numbers = array[top : top + _CHUNK_ROWS].astype(np.float64 if array.itemsize > 4 else np.float32).ravel()
        starts = np.arange(0, len(numbers) + 1, array.shape[1])
        lines = pc.binary_join(pa.ListArray.from_arrays(starts, pa.array(numbers).cast(pa.string())), ", ")
        chunks.append(pc.binary_join_element_wise("[", lines, "]", "").cast(pa.large_string()))
    return pd.Series(pd.array(pa.chunked_array(chunks), dtype="str"))
