"""TF-IDF of words, their stems and pairs of stems, unreduced: one rare word may be what marks the wanted rows."""

import re
import unicodedata
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from active_labeller.features.cells import cells_of
from active_labeller.features.long_texts import MAX_SEARCHED
from active_labeller.features.unspaced import UNSPACED
from alcore.arrays import Floats, Ints

_STEM = 6  # letters
_TITLE = 3  # the most that a word of a short column counts for, beside one of the longest
_TOPICS = 24
_TOPIC_ROWS = 4000
_TOPIC_LENGTH = 0.23  # beside the terms' length of 1
_OTHER_COLUMN = 0.2  # a standardised column's weight
_FEW_ROWS = 100
_MARKS = r"\s\x00-/:-@\[-`{-¿\u2000-\u206f\u3000-\u3004\u3008-\u3020\uff01-\uff0f\uff1a-\uff20।؟،"
# In scripts without spaces each character counts as a word, so that pairs of them do the work of words.
# Unlike \w+, this keeps accents and the vowel signs of Indic scripts inside their words.
_WORD = re.compile(rf"[{UNSPACED}][\u3099\u309a\uff9e\uff9f]?|[^{_MARKS}{UNSPACED}]+|[$£]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# The model reads these like any other word, but showing them explains nothing.
_STOP_WORD = re.compile(
    "[a-z]|an|the|this|that|these|those|and|or|but|if|so|than|as|at|by|for|from|in|into|of|on|to|with|about|me|my|we|us"
    "|our|you|your|he|him|his|she|her|it|its|they|them|their|there|what|which|who|am|is|are|was|were|be|been|do|does"
    "|did|has|have|had|can|could|will|would|should|also|very|ll|re|ve"
)
_SLIGHT = 0.2  # of the weightiest word's part in a score


def _plain(spelling: str) -> str:
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", spelling)))
    return spelling.casefold()


def _stem(word: str) -> str:
    """What a word's forms share, in any language that changes words at their ends.

    >>> [_stem(_plain(word)) for word in ("Randomised", "randomization", "Cafés", "trials", "12345678")]
    ['random', 'random', 'cafe', 'trial', '12345678']
    """
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM] if word.isalpha() else word


@dataclass(frozen=True)
class _Text:
    """Every word of some cells, in order: which of the distinct `spellings` it has, and which cell it is in."""

    spellings: list[str]
    spelling: Ints
    cell: Ints

    @classmethod
    def of(cls, cells: pa.Array) -> "_Text":
        """Python is slow, so it analyses each distinct space-separated piece only once."""
        split = pc.utf8_split_whitespace(pc.utf8_slice_codeunits(cells, 0, MAX_SEARCHED))
        pieces = split.flatten().dictionary_encode()
        inside = pa.array(map(_WORD.findall, pieces.dictionary.to_pylist()), pa.large_list(pa.large_string()))
        words = inside.flatten().dictionary_encode()
        used = pa.LargeListArray.from_arrays(inside.offsets, words.indices).take(pieces.indices)
        ends = np.asarray(used.offsets)[np.asarray(split.offsets)]
        cell = np.repeat(np.arange(len(cells), dtype=np.int32), np.diff(ends))
        return cls(words.dictionary.to_pylist(), np.asarray(used.flatten()), cell)

    def pairs(self, stems: Ints, count: int) -> Ints:
        """A number for each word's stem with the next one's, or -1."""
        joined = (self.cell[:-1] == self.cell[1:]) & (stems[:-1] >= 0) & (stems[1:] >= 0)
        return np.where(joined, stems[:-1].astype(np.int64) * count + stems[1:], -1)


class _Vocabulary:
    """Numbers the terms: the stems, then the words, then the pairs."""

    def __init__(self, text: _Text, small: bool) -> None:
        self.words: dict[str, int] = {}
        self.stems: dict[str, int] = {}
        self.names: list[str] = []  # each word's commonest spelling
        self.commonest: list[int] = []  # word of each stem
        self._learn(text, small, np.zeros((2, 0), np.int64))

    def grown(self, text: _Text, small: bool) -> tuple["_Vocabulary", Ints]:
        """One that also has this text's terms, and the number that each of our own terms has there."""
        grown = copy(self)
        grown.words, grown.stems = dict(self.words), dict(self.stems)
        grown.names, grown.commonest = list(self.names), list(self.commonest)
        vars(grown).pop("stem_of", None)
        first, second = np.divmod(self.pairs, max(len(self.stems), 1))
        grown._learn(text, small, np.array([first, second]))
        pairs = grown.first_pair + grown.pairs.searchsorted(first * len(grown.stems) + second)
        return grown, np.r_[np.arange(len(self.stems)), len(grown.stems) + np.arange(len(self.words)), pairs]

    def _learn(self, text: _Text, small: bool, known_pairs: Ints) -> None:
        stem_of = np.zeros(len(text.spellings), np.int32)
        for place in np.argsort(-np.bincount(text.spelling), kind="stable").tolist():
            word = _plain(text.spellings[place])
            if self.words.setdefault(word, len(self.words)) == len(self.names):
                self.names.append(text.spellings[place].lower())
            stem_of[place] = stem = self.stems.setdefault(_stem(word), len(self.stems))
            if stem == len(self.commonest):
                self.commonest.append(self.words[word])
        pairs = np.sort(text.pairs(stem_of[text.spelling], len(self.stems)))
        # Most pairs are used once, and so link no two rows.
        pairs = pairs if small else pairs[1:][pairs[1:] == pairs[:-1]]
        pairs = np.sort(np.r_[known_pairs[0] * len(self.stems) + known_pairs[1], pairs], kind="stable")
        self.pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        self.first_pair = len(self.stems) + len(self.words)
        self.size = self.first_pair + len(self.pairs)

    def terms(self, text: _Text) -> tuple[Ints, Ints, Ints]:
        """For each word of the text the number of its stem, of itself, and of the pair that it starts, or -1."""
        plain = list(map(_plain, text.spellings))
        stems = np.array([self.stems.get(_stem(word), -1) for word in plain], np.int32)[text.spelling]
        words = np.array([self.words.get(word, -1) for word in plain], np.int32)
        words[words >= 0] += len(self.stems)
        pairs = np.full(len(stems), -1, np.int32)
        places = pc.index_in(text.pairs(stems, len(self.stems)), pa.array(self.pairs))
        pairs[:-1] = pc.add(places, self.first_pair).fill_null(-1)
        return stems, words[text.spelling], pairs

    def counts(self, text: _Text, emphasis: Floats, rows: int) -> sparse.csr_matrix:
        """How often each row uses each term. The text holds one column's cells after another's."""
        terms = np.column_stack(self.terms(text))
        uses = np.broadcast_to(emphasis.repeat(rows)[text.cell, None], terms.shape)
        row = np.broadcast_to(text.cell[:, None] % max(rows, 1), terms.shape)
        known = terms >= 0
        # Building a CSC matrix first avoids most of the sorting.
        return sparse.csc_matrix((uses[known], (row[known], terms[known])), (rows, self.size)).tocsr()

    @cached_property
    def stem_of(self) -> Ints:
        """The number of each word's stem."""
        return np.array([self.stems[_stem(word)] for word in self.words], np.int64)


@dataclass(frozen=True, eq=False)
class Terms:
    """The matrix's columns are the terms, then a few topics, then the table's other columns.

    The topics are those of latent semantic analysis. They link rows that say the same in other words.
    """

    texts: list[str]
    matrix: sparse.csr_matrix
    _vocabulary: _Vocabulary
    _emphasis: Floats  # of each text column
    _rarity: Floats  # of each term
    _topics: Floats  # terms by topics

    @classmethod
    def fit(cls, frame: pd.DataFrame, texts: list[str], others: Floats | None = None) -> "Terms":
        """`others` is the standardised matrix of the columns that hold no text."""
        text, rows = _Text.of(_stacked(frame, texts)), len(frame)
        vocabulary = _Vocabulary(text, rows < _FEW_ROWS)
        lengths = np.bincount(text.cell, minlength=len(texts) * rows).reshape(len(texts), rows)
        usual = (1 + lengths.sum(axis=1)) / (1 + np.count_nonzero(lengths, axis=1))
        emphasis = np.minimum(np.sqrt(usual.max(initial=1) / usual), _TITLE).astype(np.float32)
        counts = vocabulary.counts(text, emphasis, rows)
        rows_with = np.bincount(counts.indices, minlength=vocabulary.size)
        rarity = _rarity(rows_with, rows)
        weighed = _weighed(counts, rarity)
        terms = cls(texts, weighed, vocabulary, emphasis, rarity, _find_topics(weighed))
        return replace(terms, matrix=terms._completed(weighed, others))

    def grown(self, new: pd.DataFrame, others: Floats | None) -> "Terms":
        """With the `new` rows and their new terms. Earlier terms keep their weights. `others` is of all the rows."""
        text, before = _Text.of(_stacked(new, self.texts)), self.matrix.shape[0]
        vocabulary, moved = self._vocabulary.grown(text, len(new) < _FEW_ROWS)
        counts = vocabulary.counts(text, self._emphasis, len(new))
        rarity = _rarity(np.bincount(counts.indices, minlength=vocabulary.size), before + len(new))
        topics = np.zeros((vocabulary.size, self._topics.shape[1]), np.float32)
        rarity[moved], topics[moved] = self._rarity, self._topics
        terms = Terms(self.texts, self.matrix, vocabulary, self._emphasis, rarity, topics)
        places = np.r_[moved, vocabulary.size + np.arange(topics.shape[1])].astype(self.matrix.indices.dtype)
        old = self.matrix if self.matrix.shape[1] == len(places) else self.matrix[:, : len(places)]
        old = sparse.csr_matrix(
            (old.data, places[old.indices], old.indptr), (before, vocabulary.size + topics.shape[1])
        )
        matrix = sparse.vstack([old, terms._completed(_weighed(counts, rarity), None)], format="csr")
        if others is not None and others.shape[1]:
            matrix = sparse.hstack([matrix, sparse.csr_matrix(_scaled(others), dtype=np.float32)], format="csr")
        return replace(terms, matrix=matrix)

    def transform(self, frame: pd.DataFrame, others: Floats | None = None) -> sparse.csr_matrix:
        counts = self._vocabulary.counts(_Text.of(_stacked(frame, self.texts)), self._emphasis, len(frame))
        return self._completed(_weighed(counts, self._rarity), others)

    def place(self, phrase: str) -> sparse.csr_matrix:
        """The row of a text that says just this. Zeros if the table has none of its words."""
        counts = self._vocabulary.counts(_Text.of(pa.array([phrase], pa.large_string())), np.ones(1, np.float32), 1)
        row = self._completed(_weighed(counts, self._rarity), None)
        row.resize(1, self.matrix.shape[1])
        return row

    def weighty(self, text: str, weights: Floats, count: int) -> list[tuple[int, int]]:
        """The spans, from left to right, of every use of the `count` words that add most to the text's score."""
        spans = [match.span() for match in _WORD.finditer(text[:MAX_SEARCHED])]
        words = _Text([text[start:end] for start, end in spans], np.arange(len(spans)), np.zeros(len(spans), np.int32))
        terms = np.array(self._vocabulary.terms(words))
        known = terms[terms >= 0]
        uses = np.bincount(known)[known]
        adds = np.zeros(terms.shape)
        adds[terms >= 0] = self._worth(weights, known) * (1 + np.log(uses)) / uses
        # A pair's part is shared by its two words.
        own = adds[0] + adds[1] + (adds[2] + np.roll(adds[2], 1)) / 2
        stems = terms[0]
        telling = stems >= 0
        telling[telling] = self._telling[stems[telling]]
        totals = np.bincount(stems[telling], own[telling])
        least = _SLIGHT * totals.max(initial=0)
        best = {stem for stem in np.argsort(-totals, kind="stable")[:count] if totals[stem] > least}
        return [span for span, stem in zip(spans, stems, strict=True) if stem in best]

    def strongest(self, weights: Floats, count: int) -> list[str]:
        """The words and pairs that add most to a text's score, with one word for each stem."""
        vocabulary, telling = self._vocabulary, self._telling
        stems, first_pair, stem_of = len(vocabulary.stems), vocabulary.first_pair, vocabulary.stem_of
        worth = self._worth(weights, np.arange(vocabulary.size))
        worth[stems:first_pair] = (worth[stems:first_pair] + worth[stem_of]) * telling[stem_of]
        worth[first_pair:] *= telling[vocabulary.pairs // stems] & telling[vocabulary.pairs % stems]
        worth[:stems] = 0
        names: dict[int, str] = {}
        for term in np.argsort(-worth, kind="stable"):
            if len(names) == count or worth[term] <= 0:
                break
            if term < first_pair:
                names.setdefault(stem_of[term - stems], vocabulary.names[term - stems])
            else:
                names[term] = self._pair_name(term)
        return list(names.values())

    def _worth(self, weights: Floats, terms: Ints) -> Floats:
        """What one use of each term adds to a score, itself and by way of the topics."""
        of_topics = weights[self._vocabulary.size :][: self._topics.shape[1]]
        return (weights[terms] + self._topics[terms] @ of_topics) * self._rarity[terms]

    @cached_property
    def _telling(self) -> np.ndarray:
        """Which stems are worth showing: not English stop words, nor, in any language, what half of the rows have."""
        vocabulary = self._vocabulary
        stops = np.array([bool(_STOP_WORD.fullmatch(vocabulary.names[word])) for word in vocabulary.commonest], bool)
        return ~stops & ((self._rarity[: len(stops)] > (1 + np.log(2)) ** 0.8) | (self.matrix.shape[0] < _FEW_ROWS))

    def _pair_name(self, term: int) -> str:
        """Each of its stems is spelt as in most of the rows that have the pair."""
        vocabulary, stems = self._vocabulary, len(self._vocabulary.stems)
        rows = self.matrix.indptr.searchsorted(np.flatnonzero(self.matrix.indices == term), side="right") - 1
        uses = self.matrix[rows].getnnz(axis=0)[stems : vocabulary.first_pair]
        pair = divmod(vocabulary.pairs[term - vocabulary.first_pair], stems)
        first, second = (vocabulary.names[np.argmax(uses * (vocabulary.stem_of == stem))] for stem in pair)
        return first + ("" if re.match(f"[{UNSPACED}]", second) else " ") + second

    def _completed(self, weighed: sparse.csr_matrix, others: Floats | None) -> sparse.csr_matrix:
        dense = weighed @ self._topics
        if others is not None and others.shape[1]:
            dense = np.hstack([dense, _scaled(others)], dtype=np.float32)
        return sparse.hstack([weighed, sparse.csr_matrix(dense)], format="csr")


def _rarity(rows_with: Ints, rows: int) -> Floats:
    return ((1 + np.log((1 + rows) / (1 + rows_with))) ** 0.8).astype(np.float32)


def _scaled(others: Floats) -> Floats:
    return min(_OTHER_COLUMN, others.shape[1] ** -0.5) * others


def _stacked(frame: pd.DataFrame, texts: Sequence[str]) -> pa.Array:
    """The cells of one column after those of another. They share one vocabulary."""
    return pa.concat_arrays([pa.array([], pa.large_string()), *(cells_of(frame[name]) for name in texts)])


def _weighed(counts: sparse.csr_matrix, rarity: Floats) -> sparse.csr_matrix:
    """Sublinear TF-IDF, each row at length 1."""
    values, sizes = (1 + np.log(counts.data)) * rarity[counts.indices], np.diff(counts.indptr)
    values /= np.sqrt(np.add.reduceat(values**2, counts.indptr[:-1][sizes > 0])).repeat(sizes[sizes > 0])
    return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)


def _find_topics(weighed: sparse.csr_matrix) -> Floats:
    """The leading singular vectors by subspace iteration (Halko et al., 2011), kept on the side of the few rows."""
    # scikit-learn's randomized_svd takes 1.5 to 2 times as long, and finds other topics than released projects have.
    if weighed.shape[0] < _FEW_ROWS or not weighed.nnz:
        return np.zeros((weighed.shape[1], 0), np.float32)
    rng = np.random.default_rng(0)
    filled = np.flatnonzero(np.diff(weighed.indptr))
    sample = weighed[np.sort(rng.permutation(filled)[:_TOPIC_ROWS])]
    turned = sample.T.tocsr()
    basis = rng.standard_normal((sample.shape[0], _TOPICS + 8), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(sample @ (turned @ basis))[0]
    axes = turned @ basis
    squares, turns = np.linalg.eigh(axes.T @ axes)
    # Beyond the rank of the texts, an axis is rounding noise.
    kept = np.flatnonzero(squares > 1e-4 * squares[-1])[-_TOPICS:]
    scale = _TOPIC_LENGTH / np.sqrt(squares[kept].sum() / sample.shape[0])
    return axes @ (turns[:, kept] * scale / np.sqrt(squares[kept])).astype(np.float32)
