"""The columns that a machine's guesses add to a model's inputs: a row's own guess, and those of similar rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from alcore.arrays import Floats, Inputs, Ints
from alcore.models.base import CHUNK_ROWS
from alcore.models.joint import Space

REFERENCE_ROWS, ANCHORS, TERM_ANCHORS = 5000, 500, 1000
# The penalty with the least leave-one-out error is used. The largest all but ignores guesses that are noise.
RIDGES = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000)
# A float32 cannot hold a set of many classes exactly, so a guess is written as three digits of 21 bits.
SHIFTS, DIGIT = np.array([0, 21, 42]), 2**21 - 1


@dataclass(frozen=True, eq=False)
class GuessColumns:
    """Kernel ridge regression of the guesses on the inputs. For sparse inputs it is linear, and `space` is None."""

    width: int
    # The classes that some guess names, and how often each is guessed.
    classes: Ints
    shares: Floats
    space: Space | None
    anchors: Floats
    weights: Floats

    def similar(self, inputs: Inputs) -> Floats:
        """For each row and class, about what share of the rows like it are guessed to have that class."""
        if self.space is None:
            return (inputs @ self.weights + self.shares).astype(np.float32)
        chunks = np.array_split(inputs, len(inputs) // CHUNK_ROWS + 1)
        return np.concatenate([self.space.kernel(one, self.anchors) @ self.weights + self.shares for one in chunks])

    def extend(self, inputs: Inputs, guesses: Ints, similar: Floats | None = None) -> Inputs:
        """Appends the columns for the guess and for similar rows' guesses to the inputs. -1 means no guess."""
        digits = (np.asarray(guesses, np.int64)[:, None] + 1) >> SHIFTS & DIGIT
        extra = np.hstack([digits, self.similar(inputs) if similar is None else similar], dtype=np.float32)
        if isinstance(inputs, np.ndarray):
            return np.hstack([inputs, extra])
        return sparse.hstack([inputs, sparse.csr_matrix(extra)], format="csr")

    def split(self, inputs: Inputs) -> tuple[Inputs, Ints, Floats]:
        """The three parts that `extend` joined."""
        own, extra = inputs[:, : self.width], inputs[:, self.width :]
        own, extra = (np.ascontiguousarray(own), extra) if isinstance(own, np.ndarray) else (own, extra.toarray())
        digits, similar = np.split(extra, [len(SHIFTS)], axis=1)
        return own, digits.astype(np.int64) @ (1 << SHIFTS) - 1, similar


def learn_columns(
    inputs: Inputs, guesses: Ints, classes: Ints, has: Callable[[Ints, int], NDArray[np.bool_]], seed: int
) -> tuple[GuessColumns, Floats]:
    """Fits the columns, and returns them with `similar` for these rows, each computed without the row's own guess.

    `classes` are those that appear in some guess, and `has(guesses, class)` says which guesses include a class.
    """
    rows, width = _reference_rows(guesses, seed), inputs.shape[1]
    if not len(classes):
        nothing = np.zeros((width, 0), np.float32)
        columns = GuessColumns(width, classes, np.zeros(0, np.float32), None, nothing, nothing)
        return columns, columns.similar(inputs)
    present = np.column_stack([has(guesses[rows], one) for one in classes.tolist()])
    known, shares = inputs[rows], present.mean(axis=0, dtype=np.float32)
    if isinstance(inputs, np.ndarray):
        space, anchors = Space.of(known, np.zeros(0, np.int64), np.zeros((0, 0))), known[:ANCHORS]
        weights, left_out = _ridge(space.kernel(known.astype(float), anchors.astype(float)), present - shares)
        columns = GuessColumns(width, classes, shares, space, anchors, weights)
    else:
        anchors = known[:TERM_ANCHORS]
        weights, left_out = _ridge((known @ anchors.T).toarray().astype(float), present - shares)
        columns = GuessColumns(width, classes, shares, None, np.zeros((0, width), np.float32), anchors.T @ weights)
    similar = columns.similar(inputs)
    similar[rows] = left_out + shares
    return columns, similar


def _reference_rows(guesses: Ints, seed: int) -> Ints:
    """The rows to fit on. The first ones cycle through the guesses, so that rare classes become anchors too."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(guesses >= 0))
    order = np.argsort(guesses[rows], kind="stable")
    ordered, turns = guesses[rows][order], np.empty(len(rows), np.int64)
    turns[order] = np.arange(len(rows)) - ordered.searchsorted(ordered)
    first = np.argsort(turns, kind="stable")[:ANCHORS]
    return np.concatenate([rows[first], np.delete(rows, first)])[:REFERENCE_ROWS]


def _ridge(kernel: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The anchors' weights and the leave-one-out predictions, by Nyström's method. The first rows are the anchors."""
    values, vectors = np.linalg.eigh(kernel[: kernel.shape[1]])
    whitening = vectors[:, values > 1e-4] / np.sqrt(values[values > 1e-4])
    mapped = kernel @ whitening
    values, vectors = np.linalg.eigh(mapped.T @ mapped)
    basis = mapped @ vectors
    projected, squares = basis.T @ targets, basis**2

    def left_out(ridge: float) -> Floats:
        leverage = (squares @ (1 / (values + ridge)))[:, None]
        return (basis @ (projected / (values + ridge)[:, None]) - leverage * targets) / (1 - leverage)

    ridge = min(RIDGES, key=lambda one: float(((left_out(one) - targets) ** 2).sum()))
    return (whitening @ (vectors @ (projected / (values + ridge)[:, None]))).astype(np.float32), left_out(ridge)
