"""A table of cell text becomes the matrix that models learn from."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from pathlib import Path

import numpy as np
import pandas as pd

from active_labeller.features.cells import Progress, sample_of
from active_labeller.features.editions import LATEST
from active_labeller.features.guessing import Column
from active_labeller.features.kinds import BY_NAME
from active_labeller.features.kinds.base import Part, Room
from active_labeller.features.kinds.text import NewWords, TfIdf
from active_labeller.features.smoothed import Smoothed
from alcore.errors import InputError

_FIT_ROWS = 50_000
_CHUNK_ROWS = 25_000
_MATRIX_CELLS = 80_000_000  # 320 MB, beyond which categories and text get fewer features
_MAX_WIDTH = 4096
# However full the matrix is, an added file may add this many features for each column.
_LEAST_ROOM = 8


class JoinedParts:
    """A column's original features, followed by those that were fitted for added files."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts, self.width = parts, sum(part.width for part in parts)

    def __call__(self, series: pd.Series, progress: Progress) -> np.ndarray:
        return np.hstack([part(series, progress) for part in self.parts])


def _parts_of(part: Part | None) -> list[Part]:
    return part.parts if isinstance(part, JoinedParts) else [] if part is None else [part]


class Encoder:
    """Learns scales and vocabularies from `frame`, then encodes any table that has those columns.

    >>> frame = pd.DataFrame({"size": ["1", "3"], "colour": ["red", "blue"]})
    >>> encoder = Encoder(frame, {"size": Column("number"), "colour": Column("category")})
    >>> encoder.sources, encoder.transform(frame).tolist()
    (['size', 'colour', 'colour'], [[-1.0, -0.5, 0.5], [1.0, 0.5, -0.5]])
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        columns: Mapping[str, Column],
        *,
        cache: Path | None = None,
        edition: int = LATEST,
    ) -> None:
        used = {name: fit for name, column in columns.items() if (fit := BY_NAME[column.kind].part)}
        _require(frame, list(used))
        if not len(frame):
            raise InputError("The table has no rows to learn from.")
        rows = sample_of(pd.DataFrame(index=range(len(frame))), _FIT_ROWS).index

        def sample(name: str) -> pd.Series:
            """One column at a time, because a copy of a wide table may not fit in memory."""
            return frame[name] if len(rows) == len(frame) else frame[name].take(rows)

        parts: dict[str, Part] = {}
        wanted = {name: BY_NAME[columns[name].kind].wanted_width(sample(name)) for name in used}
        room = min(_MATRIX_CELLS // len(frame), _MAX_WIDTH)
        # Columns that need few features go first, so that the room they leave is shared among the rest.
        for done, name in enumerate(sorted(wanted, key=wanted.__getitem__)):
            share = min(wanted[name], room // (len(wanted) - done))
            parts[name] = used[name](sample(name), columns[name], Room(share, cache, edition))
            room -= parts[name].width
        self._parts = {name: parts[name] for name in used}
        # With nothing to learn from there is one nameless feature, always zero.
        self.sources: list[str] = [name for name in used for _ in range(parts[name].width)] or [""]

    def grown(
        self, matrix: np.ndarray, old: pd.DataFrame, new: pd.DataFrame, columns: Mapping[str, Column]
    ) -> tuple["Encoder", np.ndarray]:
        """An encoder that has also learned what is new in the `new` rows, and its matrix of the `old` and the new.

        `matrix` is this encoder's of the old rows. Their features stay, so little is worked out again.
        """
        room, novel = min(_MATRIX_CELLS // (len(old) + len(new)), _MAX_WIDTH) - len(self.sources), {}
        for name, part in self._parts.items():
            fit = BY_NAME[columns[name].kind].novelty
            if fit and (more := fit(new[name], old[name], _parts_of(part), Room(max(room, _LEAST_ROOM), None))):
                novel[name], room = more, room - more.width
        grown = copy(self)
        grown._parts = self._parts | {
            name: JoinedParts([*_parts_of(self._parts[name]), more]) for name, more in novel.items()
        }
        grown.sources = [name for name, part in grown._parts.items() for _ in range(part.width)] or [""]
        blocks, start, stop = list[np.ndarray](), 0, 0
        for name, part in self._parts.items():
            stop += part.width
            if more := novel.get(name):
                blocks, start = [*blocks, matrix[:, start:stop], more(old[name], lambda *_: None)], stop
        whole = np.empty((len(old) + len(new), len(grown.sources)), np.float32)
        np.concatenate([*blocks, matrix[:, start:]], axis=1, out=whole[: len(old)], casting="same_kind")
        whole[len(old) :] = grown.transform(new)
        # Refit these: a small first file gives too few axes for the many rows that may follow.
        for name, part in self.smoothed.items():
            cells = pd.concat([old[name], new[name]], ignore_index=True)
            grown, whole = grown.with_part(whole, cells, part.refitted(cells))
        return grown, whole

    @property
    def smoothed(self) -> dict[str, Smoothed]:
        """The parts of the columns of pictures and of long vectors."""
        return {name: part for name, part in self._parts.items() if isinstance(part, Smoothed)}

    def with_part(self, matrix: np.ndarray, cells: pd.Series, part: Part) -> tuple["Encoder", np.ndarray]:
        """A copy of the encoder in which this column uses `part`, and `matrix` updated to match."""
        other, left = copy(self), self.sources.index(name := str(cells.name))
        other._parts = self._parts | {name: part}
        other.sources = [name for name, part in other._parts.items() for _ in range(part.width)]
        right = left + self._parts[name].width
        return other, np.hstack([matrix[:, :left], part(cells, lambda *_: None), matrix[:, right:]], dtype=np.float32)

    def transform(self, frame: pd.DataFrame, progress: Progress | None = None) -> np.ndarray:
        """A finite, C-contiguous float32 matrix, with one column for each of `sources`."""
        _require(frame, list(self._parts))
        try:
            matrix = np.zeros((len(frame), len(self.sources)), np.float32)
        except MemoryError as error:
            raise InputError(
                f"There is not enough memory for {len(self.sources):,} features of {len(frame):,} rows. "
                "Close other programs, ignore some columns, or split the table."
            ) from error
        done = size = 0

        def report(share: float, doing: str) -> None:
            if progress:
                progress((done + share * size) / max(matrix.size, 1), doing)

        for top in range(0, len(frame), _CHUNK_ROWS):
            rows, left = frame.iloc[top : top + _CHUNK_ROWS], 0
            report(0, "Preparing the table for the model")
            for name, part in self._parts.items():
                size = len(rows) * part.width
                matrix[top : top + len(rows), left : left + part.width] = part(rows[name], report)
                left += part.width
                done += size
        if progress:
            progress(1.0, "The table is ready")
        return matrix

    @property
    def paired(self) -> bool:
        """Whether any text has no spaces between its words, and so is read in pairs of letters."""
        firsts = (_parts_of(part)[0] for part in self._parts.values())
        return any(isinstance(part, TfIdf) and part.vectors.paired for part in firsts)

    def place(self, column: str, phrases: pd.Series) -> np.ndarray:
        """A text column's features for these phrases."""
        return self._parts[column](phrases, lambda *_: None)

    def words(self, column: str, weights: np.ndarray, count: int = 30) -> list[tuple[str, float]]:
        """The words that `weights`, one for each feature of `column`, favour or oppose most strongly."""
        scores, left = defaultdict[str, float](float), 0
        for part in _parts_of(self._parts.get(column)):
            if isinstance(part, TfIdf | NewWords):
                for word, score in part.vectors.words(np.asarray(weights)[left : left + part.width], count):
                    scores[word] += score
            left += part.width
        return sorted(scores.items(), key=lambda pair: -abs(pair[1]))[:count]


def _require(frame: pd.DataFrame, names: list[str]) -> None:
    if missing := [f'"{name}"' for name in names if name not in frame]:
        raise InputError(f"The table lacks columns that the model uses: {', '.join(missing)}. Add or rename them.")
