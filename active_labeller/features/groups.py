"""The main groups among a table's texts or pictures, for someone who has no classes yet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from threadpoolctl import threadpool_limits

from active_labeller.features.cells import Progress, sample_of
from active_labeller.features.kinds.text import joined_texts
from active_labeller.features.picture_vectors import PictureEmbedder, pixels
from active_labeller.features.pictures import Picture
from active_labeller.features.tf_idf import TextVectors, fit_text
from active_labeller.labels.classes import class_key
from alcore.arrays import Floats, unit
from alcore.errors import InputError

_ROWS = 3000
_ROW_CHARACTERS = 500  # A long text's opening says what it is about.
_SPELLING = 250_000  # bytes in the sample's distinct words, which is what TF-IDF's time grows with
_WIDTH = 64
_NEIGHBOURS = 15
_ROUNDS = 3
_WORDS = 8
_EXAMPLES = 3
# Few pictures are sampled, because the user waits while the model reads them.
_PICTURES, _PICTURE_EXAMPLES = 200, 8
# Scripts with no spaces between words: Thai, kana and Han.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Unlike \w, this keeps the vowel signs of Indic scripts inside their words.
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
_WORD = re.compile(rf"{_LETTER}{{2,}}(?:['’]{_LETTER}+)?")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
# scikit-learn's list also has words that can name a topic.
_STOP_WORDS = ENGLISH_STOP_WORDS - {"amount", "bill", "call", "fire", "interest", "name", "system", "top"}
_STOP_WORDS |= {"did", "does", "just", "don", "didn", "doesn", "isn", "wasn", "hasn", "haven", "won"}


@dataclass(frozen=True)
class Group:
    rows: int  # in the whole table, and so an estimate if `Grouping.sampled`
    words: list[str] = field(default_factory=list)  # the most telling first
    examples: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)


class Grouping:
    """Prepares a sample of the rows once, so that any number of groups is then quick to find."""

    def __init__(self, vectors: Floats, rows: int) -> None:
        self.rows, self.sample_rows, self.sampled = rows, len(vectors), len(vectors) < rows
        self._vectors = unit(vectors - vectors.mean(axis=0))
        self._smoothed = _smoothed(self._vectors)

    def groups(self, count: int) -> list[Group]:
        """By k-means, the largest first. There are fewer than `count` if too few rows differ."""
        count = min(count, len(np.unique(self._smoothed.round(2), axis=0)))
        # On a busy machine, threads that wait for each other make it many times slower.
        with threadpool_limits(1, "openmp"):
            found = KMeans(count, n_init=5, random_state=0).fit_predict(self._smoothed)
        members = sorted((np.flatnonzero(found == group) for group in np.unique(found)), key=len, reverse=True)
        return [self._group(round(len(rows) * self.rows / self.sample_rows), rows) for rows in members]

    def _group(self, size: int, rows: np.ndarray) -> Group:
        raise NotImplementedError

    def _typical(self, rows: np.ndarray, contents: Sequence[str], count: int) -> list[int]:
        """Near the group's centre, but unlike each other."""
        vectors = self._vectors[rows]
        central, repeats = vectors @ unit(vectors.mean(axis=0, keepdims=True))[0], np.zeros(len(rows))
        own, typical = np.array([contents[row] for row in rows], object), list[int]()
        while len(typical) < count and np.isfinite(central).any():
            best = np.argmax(central - 0.6 * repeats)
            typical.append(rows[best])
            repeats = np.maximum(repeats, vectors @ vectors[best])
            central[own == own[best]] = -np.inf
        return typical


class PictureGrouping(Grouping):
    def __init__(self, pictures: list[Picture], model: str | None, cache: Path | None, progress: Progress) -> None:
        self._pictures = sample_of(pd.DataFrame({"": pictures}), _PICTURES)[""]
        self.wanted_model, self.problem = model, ""
        try:
            vectors = (PictureEmbedder(model) if model else pixels)(self._pictures, cache, progress)
        except InputError as error:
            vectors, self.problem = (
                pixels(self._pictures, cache, progress),
                f"{error} For now, the pictures are grouped by their pixels.",
            )
        super().__init__(unit(vectors.astype(np.float32)), len(pictures))

    def _group(self, size: int, rows: np.ndarray) -> Group:
        typical = self._typical(rows, [one.checksum for one in self._pictures], _PICTURE_EXAMPLES)
        return Group(size, pictures=self._pictures.iloc[typical].tolist())


class TextGrouping(Grouping):
    def __init__(self, frame: pd.DataFrame, columns: Sequence[str]) -> None:
        filled = frame.loc[np.any([frame[name].str.strip() != "" for name in columns], axis=0), list(columns)]
        whole = joined_texts(sample_of(filled, _ROWS), columns)
        cells = pc.utf8_slice_codeunits(whole, 0, _ROW_CHARACTERS)
        if len(pc.unique(cells)) < 2:
            raise InputError("There are too few different texts to find groups among them.")
        cells = _affordable(cells.take(np.random.default_rng(0).permutation(len(cells))))
        self.texts: list[str] = cells.to_pylist()
        super().__init__(unit(TextVectors(fit_text(cells, _WIDTH, paired=True), paired=True)(cells)), len(filled))
        counter = CountVectorizer(analyzer=_words_in, binary=True)
        # The extra text keeps the vocabulary from being empty, which scikit-learn refuses.
        self._uses = counter.fit_transform([*self.texts, "the"])[:-1]
        self._words = counter.get_feature_names_out()
        self._topicality = _topicality(self._uses, self._smoothed)

    def _group(self, size: int, rows: np.ndarray) -> Group:
        examples = [self.texts[row] for row in self._typical(rows, self.texts, _EXAMPLES)]
        return Group(size, self._telling_words(rows), examples)

    def _telling_words(self, rows: np.ndarray) -> list[str]:
        """The words that are common in these rows and rare in the others."""
        inside, everywhere = (np.asarray(uses.sum(axis=0)).ravel() for uses in (self._uses[rows], self._uses))
        here, elsewhere = inside / len(rows), (everywhere - inside) / max(len(self.texts) - len(rows), 1)
        precision = here / (here + 4 * elsewhere + 1e-9)
        scores = (
            here * precision**2 * np.sqrt(self._topicality) * (here > 2 * elsewhere) * (inside >= min(2, len(rows) / 2))
        )
        best = np.argsort(-scores, kind="stable")[: 5 * _WORDS]
        weighed = {str(self._words[at]): scores[at] * _weight(self._words[at]) for at in best if scores[at]}
        return sorted(weighed, key=weighed.__getitem__, reverse=True)[:_WORDS]


def as_classes(named: Iterable[tuple[str, Group]]) -> dict[str, str]:
    """Each name with its group's words as the description. Groups with the same name become one class."""
    classes: dict[str, tuple[str, list[str]]] = {}
    for name, group in named:
        if not name.strip():
            raise InputError("A ticked group has no name. Name it, or untick it.")
        classes.setdefault(class_key(name), (name.strip(), []))[1].extend(group.words)
    return {name: ", ".join(dict.fromkeys(words)) for name, words in classes.values()}


def _affordable(cells: pa.Array) -> pa.Array:
    seen: set[str] = set()
    spent = 0
    for count, text in enumerate(cells.to_pylist()):
        new = set(text.split()) - seen
        seen |= new
        # A script of several bytes a character has far more different n-grams.
        spent += len("".join(new).encode())
        if spent > _SPELLING:
            return cells[:count]
    return cells


def _smoothed(vectors: Floats) -> Floats:
    """Each text moves towards its nearest neighbours, which joins texts on one topic that share no word."""
    count, near = len(vectors), min(_NEIGHBOURS, len(vectors) // 20)
    if near < 2:
        return vectors
    nearest = np.argpartition(vectors @ -vectors.T, near, axis=1)[:, :near]
    links = sparse.csr_matrix(
        (np.ones(nearest.size, np.float32), nearest.ravel(), near * np.arange(count + 1)), (count, count)
    )
    # Copies of a text stay together, whichever of them were picked as neighbours.
    _, first, copies = np.unique(vectors, axis=0, return_index=True, return_inverse=True)
    for _ in range(_ROUNDS):
        vectors = unit((links + links.T) @ vectors)[first[copies]]
    return vectors


def _topicality(uses: sparse.csr_matrix, vectors: Floats) -> Floats:
    """For each word, how alike two texts that have it are, on average. Near zero for a stop word in any language."""
    counts, sums = uses.getnnz(axis=0), uses.T @ vectors
    alike = (np.einsum("ij,ij->i", sums, sums) - counts) / np.maximum(counts * (counts - 1), 1)
    return np.maximum(alike, 1e-3)


def _words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower()) + _PAIR.findall(text)


def _weight(word: str) -> float:
    """Questions and commands each have their own small words, which say nothing of the topic."""
    if re.split("['’]", word)[0] in _STOP_WORDS:
        return 0.05
    return 0.5 if len(word) <= 3 and not _PAIR.match(word) else 1.0
