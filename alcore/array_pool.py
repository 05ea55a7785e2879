"""Turns a caller's matrix into a pool: checks it, scales it and, if it is wide and sparse, reduces its columns."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse

from alcore.arrays import Floats, Inputs, unit
from alcore.errors import InputError
from alcore.models.base import Estimator
from alcore.models.scikit_learn import ScikitEstimator
from alcore.pool import SHORTLIST, STATE_SIZE, Pool

# A sparse matrix wider than MAX_DENSE_WIDTH is reduced to AXES columns, by an SVD of up to FITTED_ROWS rows.
MAX_DENSE_WIDTH, AXES, FITTED_ROWS = 300, 128, 20_000
# The length of a reduced row. At length 1, the models' fixed regularisation would be far too strong.
REDUCED_LENGTH = 4.0
MAX_Z = 1000.0


def checked_matrix(X: Any, width: int | None = None) -> Inputs:
    """An array or a CSR matrix of finite floats. It may share its memory with `X`."""
    try:
        matrix: Inputs = X if sparse.issparse(X) else np.asarray(X)
        if matrix.dtype.kind not in "biufO":
            raise TypeError(f"It holds values of the type {matrix.dtype}.")
        matrix = matrix if matrix.dtype == np.float32 else matrix.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold only numbers, in rows of equal length. {error}") from None
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(f"X must be a matrix with at least one row and one column, but its shape is {matrix.shape}.")
    if width is not None and matrix.shape[1] != width:
        raise InputError(f"X has {matrix.shape[1]:,} columns, but the learner was made with {width:,}.")
    matrix = sparse.csr_matrix(matrix) if sparse.issparse(matrix) else matrix
    if not (finite := np.isfinite(matrix.data if sparse.issparse(matrix) else matrix)).all():
        first = finite.argmin()
        row = matrix.indptr.searchsorted(first, "right") - 1 if sparse.issparse(matrix) else first // matrix.shape[1]
        raise InputError(f"X has NaN or an infinite value in row {row}. Fill in or drop such values first.")
    return matrix


class ArrayPool(Pool):
    """Strategies and named models read scaled, dense features. A scikit-learn classifier reads the matrix as given."""

    def __init__(self, matrix: Inputs, estimator: Estimator, seed: int) -> None:
        self.width, self._sparse = matrix.shape[1], sparse.issparse(matrix)
        order = np.random.default_rng(seed).permutation(matrix.shape[0])
        self._axes: Floats | None = None
        if self._sparse and self.width > MAX_DENSE_WIDTH:
            self._find_axes(matrix, seed)
        else:
            # Dividing by the largest first keeps the squares of huge numbers from overflowing.
            self._largest = np.maximum(np.abs(dense := _dense(matrix)).max(axis=0), 1e-300, dtype=float)
            shrunk = dense / self._largest
            self._mean, spread = shrunk.mean(axis=0), shrunk.std(axis=0)
            self._spread = np.where(spread > 1e-14, spread, np.inf)
        self._as_given = isinstance(estimator, ScikitEstimator)
        if self._as_given and self._sparse and not _takes_sparse(estimator, matrix[np.resize(order, 20)]):
            self._as_given, self._sparse = self._axes is None, False
        features, probe_rows = self._features_of(matrix), np.resize(order, STATE_SIZE)
        text = None if self._axes is None else np.arange(features.shape[1])
        super().__init__(features, seed, features[probe_rows], SHORTLIST, text)
        self._inputs = self.inputs_of(matrix).copy() if self._as_given else features
        self._probe_inputs = self._inputs[probe_rows]
        # For each row, an id that it shares with identical rows. None if all rows differ.
        distinct, groups = np.unique(np.ascontiguousarray(features).view(f"V{features[0].nbytes}"), return_inverse=True)
        self.duplicates = groups.ravel() if len(distinct) < len(features) else None

    @property
    def inputs(self) -> Inputs:
        return self._inputs

    @property
    def probe_inputs(self) -> Inputs:
        return self._probe_inputs

    def inputs_of(self, matrix: Inputs) -> Inputs:
        """Converts new rows, which have the pool's columns, to the form that the model reads."""
        if not self._as_given:
            return self._features_of(matrix)
        return sparse.csr_matrix(matrix) if self._sparse else _dense(matrix)

    def _features_of(self, matrix: Inputs) -> Floats:
        if self._axes is not None:
            rows = sparse.csr_matrix(matrix)[:, self._used].multiply(self._shrink).astype(np.float32)
            return REDUCED_LENGTH * unit(rows @ self._axes)
        scores = (_dense(matrix) / self._largest - self._mean) / self._spread
        return scores.clip(-MAX_Z, MAX_Z).astype(np.float32, order="C")

    def _find_axes(self, matrix: sparse.csr_matrix, seed: int) -> None:
        """Latent semantic analysis. Only columns with values above 1 are scaled down, so TF-IDF weights are kept."""
        from sklearn.utils.extmath import randomized_svd

        if not len(filled := np.flatnonzero(np.diff(matrix.indptr))):
            raise InputError("X holds only zeros, so there is nothing to learn from.")
        sample = matrix[np.random.default_rng(seed).permutation(filled)[:FITTED_ROWS]]
        self._used = np.unique(sample.indices)
        sample = sample[:, self._used]
        self._shrink = 1 / np.maximum(abs(sample).max(axis=0).toarray(), 1)
        sample = sample.multiply(self._shrink).astype(np.float32).tocsr()
        axes = randomized_svd(sample, min(AXES, *sample.shape), n_iter=2, flip_sign=False, random_state=seed)[2]
        self._axes = np.ascontiguousarray(axes.T)


def _dense(matrix: Inputs) -> Floats:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _takes_sparse(estimator: Estimator, rows: sparse.csr_matrix) -> bool:
    """Tries a fit on a few sparse rows, because not every classifier declares whether it accepts them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            estimator(rows, np.arange(rows.shape[0]) % 2, 2, 0)
    except (TypeError, ValueError) as error:
        return not any(word in str(error).lower() for word in ("sparse", "dense"))
    return True
