"""TF-IDF of words and word pairs, unreduced: what tells a few wanted rows from the rest is often one rare word."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from alcore.arrays import Floats, Ints
from alcore.features.cells import cells_of

_MAX_CHARACTERS = 10_000  # of each cell
_STEM = 6  # letters
_OTHER_COLUMN = 0.2  # a standardised column's weight, beside a text of length 1
_FEW_ROWS = 100
# In scripts without spaces each character counts as a word, so that pairs of them do the work of words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_MARKS = r"\s\x00-/:-@\[-`{-¿\u2000-\u206f\u3000-\u3004\u3008-\u3020\uff01-\uff0f\uff1a-\uff20।؟،"
# Unlike \w+, this keeps accents and the vowel signs of Indic scripts inside their words.
_WORD = re.compile(rf"[{_UNSPACED}][\u3099\u309a\uff9e\uff9f]?|[^{_MARKS}{_UNSPACED}]+|[$£]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def _stem(word: str) -> str:
    """What a word's forms share, in any language that changes words at their ends.

    >>> [_stem(word) for word in ("Randomised", "randomization", "Cafés", "trials", "12345678")]
    ['random', 'random', 'cafe', 'trial', '12345678']
    """
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word)))
    word = word.casefold()
    if not word.isalpha():
        return word
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]


@dataclass(frozen=True)
class _Words:
    """Every word of some cells, in order. Slow Python sees each distinct space-separated piece only once."""

    spellings: list[str]
    spelling: Ints
    cell: Ints

    @classmethod
    def of(cls, cells: pa.Array) -> "_Words":
        split = pc.utf8_split_whitespace(pc.utf8_slice_codeunits(cells, 0, _MAX_CHARACTERS))
        pieces = split.flatten().dictionary_encode()
        inside = pa.array(map(_WORD.findall, pieces.dictionary.to_pylist()), pa.large_list(pa.large_string()))
        words = inside.flatten().dictionary_encode()
        used = pa.LargeListArray.from_arrays(inside.offsets, words.indices).take(pieces.indices)
        ends = np.asarray(used.offsets)[np.asarray(split.offsets)]
        cell = np.repeat(np.arange(len(cells), dtype=np.int32), np.diff(ends))
        return cls(words.dictionary.to_pylist(), np.asarray(used.flatten()), cell)

    def stems(self, known: dict[str, int]) -> Ints:
        """Each word's stem by its number, or -1."""
        return np.array([known.get(_stem(word), -1) for word in self.spellings], np.int64)[self.spelling]

    def pairs(self, stems: Ints, count: int) -> Ints:
        """A number for each word with the one after it, or -1."""
        joined = (self.cell[:-1] == self.cell[1:]) & (stems[:-1] >= 0) & (stems[1:] >= 0)
        return np.where(joined, stems[:-1] * count + stems[1:], -1)


@dataclass(frozen=True, eq=False)
class Terms:
    """The matrix's columns are the stems, then their pairs, then the table's other columns."""

    texts: list[str]
    matrix: sparse.csr_matrix
    _stems: dict[str, int]
    _spellings: list[str]  # the commonest of each stem
    _pairs: Ints
    _rarity: Floats

    @classmethod
    def fit(cls, frame: pd.DataFrame, texts: list[str], others: Floats | None = None) -> "Terms":
        """`others` is the standardised matrix of the columns that hold no text."""
        words = _Words.of(_stacked(frame, texts))
        spelled: dict[str, str] = {}
        for place in np.argsort(-np.bincount(words.spelling), kind="stable"):
            spelled.setdefault(_stem(words.spellings[place]), words.spellings[place])
        known = {stem: place for place, stem in enumerate(spelled)}
        stems = words.stems(known)
        pairs = np.sort(words.pairs(stems, len(known)))
        # A pair that is used once links no two rows, but a small table needs every clue to match a description.
        pairs = pairs[1:][pairs[1:] == pairs[:-1]] if len(frame) >= _FEW_ROWS else pairs
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        terms = cls(texts, sparse.csr_matrix((0, 0)), known, list(spelled.values()), pairs, np.zeros(0))
        counts = terms._counts(words, stems, len(frame))
        rows_with = np.bincount(counts.indices, minlength=counts.shape[1])
        terms = replace(terms, _rarity=(1 + np.log((1 + len(frame)) / (1 + rows_with))).astype(np.float32))
        return replace(terms, matrix=_beside(terms._weighed(counts), others))

    def transform(self, frame: pd.DataFrame, others: Floats | None = None) -> sparse.csr_matrix:
        return _beside(self._rows(_stacked(frame, self.texts), len(frame)), others)

    def place(self, phrase: str) -> sparse.csr_matrix:
        """The row of a text that says just this. Zeros if the table has none of its words."""
        row = self._rows(pa.array([phrase], pa.large_string()), 1)
        row.resize(1, self.matrix.shape[1])
        return row

    def weighty(self, text: str, weights: Floats, count: int) -> list[tuple[int, int]]:
        """Where the `count` words stand that add most to the text's score: every use of them, from left to right."""
        spans = [match.span() for match in _WORD.finditer(text[:_MAX_CHARACTERS])]
        words = _Words([text[start:end] for start, end in spans], np.arange(len(spans)), np.zeros(len(spans), np.int32))
        stems = words.stems(self._stems)
        columns = self._columns(words, stems)
        uses = np.bincount(columns[columns >= 0], minlength=1)
        known = columns[columns >= 0]
        adds = np.zeros(len(columns))
        adds[columns >= 0] = weights[known] * self._rarity[known] * (1 + np.log(uses[known])) / uses[known]
        # A pair's part is shared by its two words.
        own, halves = adds[: len(spans)], adds[len(spans) :] / 2
        own[:-1] += halves
        own[1:] += halves
        totals = np.bincount(stems + 1, own)
        best = [stem - 1 for stem in np.argsort(-totals, kind="stable")[:count] if totals[stem] > 0]
        return [span for span, stem in zip(spans, stems, strict=True) if stem in best]

    def strongest(self, weights: Floats, count: int) -> list[str]:
        """The words and pairs that add most to a text's score, each stem in its commonest spelling."""
        adds = weights[: len(self._rarity)] * self._rarity
        return [self._name(column) for column in np.argsort(-adds, kind="stable")[:count] if adds[column] > 0]

    def _name(self, column: int) -> str:
        if column < len(self._stems):
            return self._spellings[column].lower()
        first, second = map(self._name, divmod(self._pairs[column - len(self._stems)], len(self._stems)))
        return first + ("" if re.match(f"[{_UNSPACED}]", second) else " ") + second

    def _rows(self, cells: pa.Array, rows: int) -> sparse.csr_matrix:
        words = _Words.of(cells)
        return self._weighed(self._counts(words, words.stems(self._stems), rows))

    def _columns(self, words: _Words, stems: Ints) -> Ints:
        """The matrix's column for each word and then for each pair, or -1."""
        pairs = pc.index_in(words.pairs(stems, len(self._stems)), pa.array(self._pairs))
        return np.concatenate([stems, pc.add(pairs, len(self._stems)).fill_null(-1)])

    def _counts(self, words: _Words, stems: Ints, rows: int) -> sparse.csr_matrix:
        columns = self._columns(words, stems)
        known = columns >= 0
        row = np.concatenate([words.cell, words.cell[:-1]])[known] % max(rows, 1)
        shape = rows, len(self._stems) + len(self._pairs)
        # Going by way of columns sorts each row in linear time.
        counts = sparse.csc_matrix((np.ones(len(row), np.float32), (row, columns[known])), shape)
        return counts.tocsr()

    def _weighed(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        values = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        values /= np.sqrt(np.bincount(row, values**2))[row]
        return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)


def _stacked(frame: pd.DataFrame, texts: Sequence[str]) -> pa.Array:
    """The cells of one column after those of another. They share one vocabulary."""
    return pa.concat_arrays(list(chain([pa.array([], pa.large_string())], (cells_of(frame[name]) for name in texts))))


def _beside(terms: sparse.csr_matrix, others: Floats | None) -> sparse.csr_matrix:
    if others is None or not others.shape[1]:
        return terms
    weight = min(_OTHER_COLUMN, others.shape[1] ** -0.5)
    return sparse.hstack([terms, sparse.csr_matrix(weight * others)], format="csr", dtype=np.float32)
