"""TF-IDF of words and character n-grams, reduced to a few dense dimensions."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from active_labeller.features.cache import Arrays
from active_labeller.features.long_texts import MAX_CHARACTERS
from active_labeller.features.unspaced import in_pairs

_MAX_TERMS = 20_000  # of each sort
_FIT_CHARACTERS = 2_000_000
# A word is new if an added file has it in at least so many rows, and so many times as often as the earlier ones.
_NEW_ROWS, _NEW_RATIO = 2, 4
# Unlike \w+, this keeps the vowel signs of Indic scripts inside their words.
_WORD = r"[^\s!-/:-@\[-`{-~‘-‟…¡¿£€。、，！？]+|[$£€%!?]"
_SORTS: dict[str, dict] = {"words": {"token_pattern": _WORD}, "grams": {"analyzer": "char_wb", "ngram_range": (2, 4)}}


def _tokens(cells: pa.Array, paired: bool) -> tuple[sparse.csr_matrix, list[str]]:
    """How often each space-separated token is in each cell, and those tokens.

    No term spans a space, so slow Python has to analyse each distinct token only once.
    """
    cells = pc.utf8_slice_codeunits(cells, 0, MAX_CHARACTERS)
    lists = pc.utf8_split_whitespace(in_pairs(cells) if paired else cells)
    coded = lists.flatten().dictionary_encode()
    entries = np.ones(len(coded), np.float32), np.asarray(coded.indices), np.asarray(lists.offsets)
    return sparse.csr_matrix(entries, (len(cells), len(coded.dictionary))), coded.dictionary.to_pylist()


def _fit_terms(uses: sparse.csr_matrix, tokens: list[str], sort: str) -> Arrays:
    """The commonest terms of one sort, and their weights."""
    counter = CountVectorizer(dtype=np.float32, **_SORTS[sort])
    # The extra token keeps the vocabulary from being empty, which scikit-learn refuses.
    counts = uses @ counter.fit_transform([*tokens, "a"])[:-1]
    rows_with = counts.getnnz(axis=0)
    kept = np.argsort(-rows_with, kind="stable")[:_MAX_TERMS]
    if counts.shape[0] >= 100 and rows_with.max() > 1:
        kept = kept[rows_with[kept] > 1]
    names = json.dumps(counter.get_feature_names_out()[kept].tolist()).encode()
    return {sort: np.frombuffer(names, np.uint8), f"{sort} idf": TfidfTransformer().fit(counts[:, kept]).idf_}


class _Terms:
    """TF-IDF over the terms of one sort."""

    def __init__(self, arrays: Arrays, sort: str) -> None:
        self.names: list[str] = json.loads(arrays[sort].tobytes())
        self._counter = CountVectorizer(dtype=np.float32, vocabulary=self.names, **_SORTS[sort])
        self._weigher = TfidfTransformer(sublinear_tf=True)
        self._weigher.idf_ = arrays[f"{sort} idf"]

    def __call__(self, uses: sparse.csr_matrix, tokens: list[str]) -> sparse.csr_matrix:
        return self._weigher.transform(uses @ self._counter.transform(tokens), copy=False)


def fit_text(cells: pa.Array, width: int, paired: bool = False) -> Arrays:
    """Latent semantic analysis of these cells, as plain arrays that can be cached. `paired` applies `in_pairs`."""
    tokenised = _tokens(_enough(cells), paired)
    arrays = {name: array for sort in _SORTS for name, array in _fit_terms(*tokenised, sort).items()}
    terms = sparse.hstack([_Terms(arrays, sort)(*tokenised) for sort in _SORTS], format="csr")
    return arrays | {"axes": _axes(terms, width)}


def fit_new_words(new: pa.Array, old: pa.Array, width: int, paired: bool) -> Arrays | None:
    """As `fit_text`, on only those words of the `new` cells that the `old` ones seldom have. None if there are none."""
    tokenised = _tokens(_enough(new), paired)
    words = _Terms(arrays := _fit_terms(*tokenised, "words"), "words")
    here, before = words(*tokenised), words(*_tokens(_enough(old), paired))
    expected = before.getnnz(axis=0) * here.shape[0] / before.shape[0]
    novel = np.flatnonzero(here.getnnz(axis=0) >= _NEW_ROWS + _NEW_RATIO * expected)
    if not len(novel):
        return None
    found = _axes(here[:, novel], width)
    axes = np.zeros((here.shape[1], found.shape[1]), np.float32)
    axes[novel] = found
    return arrays | {"axes": axes}


def _enough(cells: pa.Array) -> pa.Array:
    size = np.minimum(pc.utf8_length(cells), MAX_CHARACTERS).sum()
    return cells[:: 1 + int(size) // _FIT_CHARACTERS]


def _axes(terms: sparse.csr_matrix, width: int) -> np.ndarray:
    _, strengths, axes = randomized_svd(terms, min(width, *terms.shape), n_iter=2, random_state=0)
    # Beyond the rank of the texts, an axis is rounding noise.
    return np.ascontiguousarray(axes[strengths >= 1e-4 * strengths[0]].T)


class TextVectors:
    paired = False  # in a released pickle

    def __init__(self, arrays: Arrays, paired: bool = False) -> None:
        self.paired = paired
        self._words, self._grams, self._axes = _Terms(arrays, "words"), _Terms(arrays, "grams"), arrays["axes"]

    def _terms(self, uses: sparse.csr_matrix, tokens: list[str]) -> sparse.csr_matrix:
        return sparse.hstack([self._words(uses, tokens), self._grams(uses, tokens)], format="csr")

    def __call__(self, cells: pa.Array) -> np.ndarray:
        return self._terms(*_tokens(cells, self.paired)) @ self._axes

    def words(self, weights: np.ndarray, count: int) -> list[tuple[str, float]]:
        names = self._words.names
        scores = self._axes[: len(names)] @ weights
        return [(names[i], float(scores[i])) for i in np.argsort(-np.abs(scores))[:count] if scores[i]]


class WordVectors(TextVectors):
    """Whole words alone, without their pieces."""

    def __init__(self, arrays: Arrays, paired: bool) -> None:
        self.paired, self._words, self._axes = paired, _Terms(arrays, "words"), arrays["axes"]

    def _terms(self, uses: sparse.csr_matrix, tokens: list[str]) -> sparse.csr_matrix:
        return self._words(uses, tokens)
