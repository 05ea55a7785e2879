"""Lists of numbers, all of one length, such as embeddings that were made elsewhere."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from active_labeller.features.cache import cached, key_of
from active_labeller.features.cells import Progress, cells_of
from active_labeller.features.column import Column
from active_labeller.features.kinds.base import ColumnKind, Display, Foreign, Match, Part, Room, ZScores
from active_labeller.features.kinds.sample import ColumnSample, share
from active_labeller.features.smoothed import Smoothed
from active_labeller.wording import counted, listed
from alcore.errors import InputError

# A vector shorter than LONG is treated as ordinary number columns, since its magnitude may matter too.
LONG, MAX_LENGTH = 16, 8192
_NUMBER = r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|(?i:nan|inf|infinity))"
# As JSON, NumPy, PyTorch and PostgreSQL write them.
_LIST = r"""^(array|tensor)?[\[({]+\s*(np\.float\d+\(|["'])?[-+.\d][-+.\deE)"']*[\s,]"""
_WRAPPING = r"^\s*(array|tensor)|np\.float\d+\(|(dtype|device)=.*"
_UNBRACKETED = rf"^({_NUMBER}[\s,]+){{{LONG - 1}}}{_NUMBER}([\s,]|$)"
_CUT_SHORT = "Its lists were cut short with “...” when the file was saved. Save it as Parquet instead."
_RAGGED = "It holds lists of numbers of different lengths, which cannot be compared."
UNUSABLE = (_CUT_SHORT, _RAGGED)
_WORTH_CACHING, _CHUNK_ROWS, _SAMPLE_ROWS = 2_000_000, 2000, 200


def _lists(cells: pa.Array) -> pa.Array:
    """Each cell's numbers, or null if it holds anything else."""
    cells = pc.replace_substring_regex(cells, _WRAPPING, "")
    for written, meant in ((")", ""), ('"', ""), ("'", ""), (",", " "), ("null", "nan"), ("None", "nan")):
        cells = pc.replace_substring(cells, written, meant)
    cells = pc.ascii_trim(cells, "[]({} \t\r\n")
    valid = pc.match_substring_regex(cells, rf"^{_NUMBER}(\s+{_NUMBER})*$")
    return pc.ascii_split_whitespace(pc.if_else(valid, cells, None)).cast(pa.list_(pa.float64()))


def _lengths(lists: pa.Array) -> np.ndarray:
    return np.asarray(pc.list_value_length(lists).fill_null(0))


def _usual_length(series: pd.Series) -> int:
    if series.dtype == object:
        return len(series.iloc[0])
    filled = series[series != ""]
    lengths = _lengths(_lists(cells_of(filled.iloc[:: len(filled) // _SAMPLE_ROWS + 1])))
    return int(np.bincount(lengths[lengths > 0], minlength=1).argmax())


@dataclass(frozen=True)
class VectorReader:
    length: int

    def __call__(self, series: pd.Series, cache: Path | None, progress: Progress) -> np.ndarray:
        """In a comparison the cells are already arrays, parsed once before the trials."""
        if series.dtype == object:
            return np.stack(series.tolist())
        cells = cells_of(series)
        folder = cache if cells.nbytes >= _WORTH_CACHING else None
        return cached(folder, key_of("vectors", self.length, cells), lambda: {"rows": self.read(series)[0]})["rows"]

    def read(self, series: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """The vectors, and which rows have one. The others are zeros."""
        rows, cells = np.full((len(series), self.length), np.nan, np.float32), cells_of(series)
        for top in range(0, len(cells), _CHUNK_ROWS):
            lengths = _lengths(lists := _lists(cells[top : top + _CHUNK_ROWS]))
            if len(odd := np.flatnonzero((lengths > 0) & (lengths != self.length))):
                raise InputError(
                    f'In "{series.name}", the vector in row {series.index[top + odd[0]] + 1:,} has '
                    f"{counted(lengths[odd[0]], 'number')}, where {self.length:,} are expected. All must have one "
                    "length. Correct the rows that differ, or blank those cells."
                )
            # Beyond this, the square of a number overflows.
            numbers = np.asarray(lists.flatten()).clip(-1e15, 1e15)
            numbers[np.isinf(lists.flatten())] = np.nan
            rows[top + np.flatnonzero(lengths)] = numbers.reshape(-1, self.length)
        known = np.asarray(~np.isnan(rows).any(axis=1))
        rows[~known] = 0
        return rows, known


def _reader_for(series: pd.Series) -> VectorReader:
    if not (length := _usual_length(series)):
        raise InputError(f'"{series.name}" holds no vectors. Write each as a list of numbers, such as [0.1, -0.4].')
    if length > MAX_LENGTH:
        raise InputError(f'The vectors in "{series.name}" have more than the limit of {MAX_LENGTH:,} numbers.')
    return VectorReader(length)


class ShortVectors:
    def __init__(self, series: pd.Series, reader: VectorReader) -> None:
        self._reader, self.width = reader, reader.length
        self._scales = [ZScores(values) for values in self._read(series).T]

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        pairs = zip(self._scales, self._read(series).T, strict=True)
        return np.column_stack([scale(values) for scale, values in pairs])

    def _read(self, series: pd.Series) -> np.ndarray:
        rows, known = self._reader.read(series)
        return np.where(known[:, None], rows, np.nan)


def _part(series: pd.Series, column: Column, room: Room) -> Part:
    reader = _reader_for(series)
    return Smoothed(series, reader, room.cache) if reader.length >= LONG else ShortVectors(series, reader)


def _guess(sample: ColumnSample) -> Column | None:
    values = sample.values[:_SAMPLE_ROWS]
    if share(values, f"{_LIST}|{_UNBRACKETED}") <= 0.5:
        return None
    if share(values, r"\s\.\.\.,?\s") > 0.5:
        return Column("ignored", note=_CUT_SHORT)
    lengths = _lengths(_lists(values))
    # A short list of whole numbers is more likely a row's codes or classes.
    if (lengths > 1).mean() <= 0.5 or (np.median(lengths) < LONG / 2 and share(values, r"\d\.\d*[1-9]") <= 0.5):
        return None
    # Nor are amounts such as (1,234.50), places such as (40.7, 74.0), or short lists of any length.
    if np.median(lengths) < LONG / 2 and (share(values, r"^\(") > 0.5 or len(set(lengths[lengths > 0])) > 1):
        return None
    return Column("vector") if np.bincount(lengths).max() > len(lengths) / 2 else Column("ignored", note=_RAGGED)


def _match(theirs: Foreign, own: pd.Series, column: Column) -> Match:
    """A classifier keeps none of the project's cells, and its features refuse another length instead."""
    reader = VectorReader(_usual_length(own) or _usual_length(theirs.cells) or 1)
    known = reader.read(theirs.cells)[1]
    return Match(theirs.cells, np.ones(len(known), bool), _without_a_vector(theirs.cells, known))


def _without_a_vector(series: pd.Series, known: np.ndarray) -> str:
    if known.all():
        return ""
    rows = series.index[~known] + 1
    return (
        f"the vector is missing, or is not all numbers, in {counted(len(rows), 'row')} (number {listed(rows, 8)}). "
        "The model will use only the other columns for those rows."
    )


def vector_problem(series: pd.Series) -> str:
    """A warning about missing vectors, or "". Raises InputError if the vectors' lengths differ."""
    missing = _without_a_vector(series, _reader_for(series).read(series)[1])
    return missing and f'In "{series.name}", {missing}'


def _long_vectors(series: pd.Series, cache: Path | None, progress: Progress) -> np.ndarray:
    return _reader_for(series)(series, cache, progress)


VECTOR = ColumnKind(
    turn=1,
    guess=_guess,
    part=_part,
    match=_match,
    vectors=_long_vectors,
    display=Display.HIDDEN,
    method="its numbers",
)
