"""The one place that factorises a centred design matrix and decides its rank.

The Gram matrix XᵀX (or XXᵀ) is the quick route, but it squares the condition number, so it is
used only where that is seen to be harmless. Everything else goes through a pivoted QR.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from lecturelib.base.types import EPS, Array, Indices
from lecturelib.numerics.arithmetic import column_norms
from lecturelib.numerics.centring import SQUARABLE_DECADES, Problem
from lecturelib.numerics.threads import without_contention

SMALL = 20_000  # below this many entries, the careful route costs next to nothing
MAX_GRAM_CONDITION = 1e7  # leaves nine of the sixteen digits
MIXED_UNITS = 100  # a ratio of lengths from which the usual SVD loses digits of short columns
QR_ROUNDING = 8 * EPS  # the relative error that a QR adds to a column


@dataclass(frozen=True)
class Spectrum:
    """The thin SVD X = U diag(σ) Vᵀ, cut at the rank. A factor that is None follows from X."""

    X: Array
    U: Array | None
    sigma: Array
    V: Array | None

    def left_vectors(self) -> Array:
        """Return U."""
        return self.X @ self.combine(np.diag(1 / self.sigma)).T if self.U is None else self.U

    def project(self, y: Array) -> Array:
        """Return Uᵀy."""
        if self.U is None and self.V is not None:
            return (y @ self.X) @ self.V / self.sigma
        return y @ self.left_vectors()

    def combine(self, weights: Array) -> Array:
        """Return V w for each row w of the weights."""
        if self.V is None:
            return (weights / self.sigma) @ self.left_vectors().T @ self.X
        return weights @ self.V.T


class Factors(NamedTuple):
    """X = Q R L Pᵀ up to rounding errors in the data, so that X⁺ = WQᵀ with W = P L⁻¹ R⁻¹.

    Q and P have orthonormal columns, as many as the rank. R is upper and L lower triangular.
    """

    Q: Array
    R: Array
    L: Array
    P: Array

    @property
    def rank(self) -> int:
        """The number of independent columns of X."""
        return len(self.R)

    def solve(self, v: Array) -> Array:
        """Return W v. Substitution keeps the residual small, which multiplying by W would not."""
        return self.P @ substitute(self.L.T, substitute(self.R, v), transposed=True)

    def solve_transposed(self, v: Array) -> Array:
        """Return Wᵀv."""
        return substitute(self.R, substitute(self.L.T, v @ self.P), transposed=True)


@without_contention
def spectrum(problem: Problem) -> Spectrum:
    """Return the SVD of X, with the small singular values right even in wildly mixed units."""
    X, rank = problem.X, problem.max_rank
    if _suits_gram(problem):
        squares, vectors = np.linalg.eigh(_gram(X))
        squares, vectors = squares[-rank:], vectors[:, -rank:]
        rounding = rank * problem.noise @ problem.noise
        if squares[0] > max(squares[-1] / MAX_GRAM_CONDITION, rounding):
            U, V = (None, vectors) if is_tall(X) else (vectors, None)
            return Spectrum(X, U, np.sqrt(squares), V)

    Q, R, L, P = orthogonal_factors(problem)
    core = R @ L
    lengths = column_norms(core)
    if len(core) and lengths.max() > MIXED_UNITS * lengths.min():
        # The usual SVD is accurate relative to the longest column, Jacobi's to each column.
        sigma, U, V, (numerator, denominator, *_), _, info = lapack.dgejsv(core, joba=2, jobr=0)
        if info:
            raise np.linalg.LinAlgError("The SVD did not converge. Scale the columns of X alike.")
        return Spectrum(X, Q @ U, sigma * (numerator / denominator), P @ V)
    U, sigma, Vt = np.linalg.svd(core)
    return Spectrum(X, Q @ U, sigma, P @ Vt.T)


def rounding_units(problem: Problem) -> Array:
    """Return the length of the rounding error that each column may carry after a QR."""
    return problem.noise + QR_ROUNDING * problem.norms


def orthogonal_factors(problem: Problem) -> Factors:
    """Find the rank of X by a pivoted QR, and the coefficients that X cannot tell apart."""
    X = problem.X
    # In units of its own rounding error, a column is dependent if the others come within about
    # 1 of it. No column is judged by its size, so the rank does not depend on the user's units.
    unit = rounding_units(problem)
    Q, R, order = _pivoted_qr(X / unit) if problem.divisors is None else graded_qr(X / unit)
    rank = _rank(problem, Q, R, order, unit)
    rest = R[:rank, rank:]
    Q, R = Q[:, :rank], R[:rank, :rank]
    if rank == X.shape[1]:
        return Factors(Q, R, np.diag(unit[order]), np.eye(rank)[np.argsort(order)])

    # X = QR times these rows. Orthogonalise them in the user's units, longest columns first.
    # A part within rounding is no part: in far smaller units it would wreck the least norm.
    mixtures = substitute(R, rest)
    mixtures[np.abs(mixtures) * column_norms(R)[:, None] < 1] = 0
    rows = np.hstack([np.eye(rank), mixtures]) * unit[order]
    by_length = np.argsort(-column_norms(rows), kind="stable")
    P, Lt, pivots = _pivoted_qr(rows.T[by_length])
    rotation, R = np.linalg.qr(R[:, pivots])
    return Factors(Q @ rotation, R, Lt.T, P[np.argsort(order[by_length])])


def gram_inverse_root(problem: Problem) -> Array | None:
    """Return W with WWᵀ the inverse of XᵀX (of XXᵀ if X is wide), or None if that is unsafe."""
    if not _suits_gram(problem):
        return None
    gram = _gram(problem.X)
    if problem.fit_intercept and not is_tall(problem.X):
        gram += gram.trace() / gram.size  # fills the one direction that centring emptied
    try:
        W = _invert_upper(np.asarray(np.linalg.cholesky(gram).T, np.float64))
    except np.linalg.LinAlgError:
        return None
    inverse_diagonal = column_norms(W.T) ** 2
    noise = problem.noise**2 if is_tall(problem.X) else problem.noise @ problem.noise
    well_conditioned = gram.diagonal() @ inverse_diagonal < MAX_GRAM_CONDITION
    clear_of_rounding = len(W) * np.sum(noise * inverse_diagonal) < 1
    return W if well_conditioned and clear_of_rounding else None


@without_contention
def compress(problem: Problem) -> tuple[Array, Array]:
    """Return a pair (X, y) with no more rows than needed, and the same XᵀX and Xᵀy."""
    X, y = problem.X, problem.y
    if not is_tall(X):
        return X, y
    W = gram_inverse_root(problem)
    if W is not None:
        return _invert_upper(W), (y @ X) @ W
    R = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
    return R[:-1, :-1], R[:-1, -1]


def graded_qr(A: Array) -> tuple[Array, Array, Indices]:
    """Return Q, R and the column order of A. Heavy rows go first, or they swamp the light."""
    rows = np.argsort(-np.abs(A).max(axis=1, initial=0), kind="stable")
    Q, R, order = _pivoted_qr(A[rows])
    return Q[np.argsort(rows)], R, order


def is_tall(X: Array) -> bool:
    """Say whether X has more rows than columns."""
    return len(X) > len(X.T)


def _rank(problem: Problem, Q: Array, R: Array, order: Indices, unit: Array) -> int:
    """Count the pivot columns up to the first that the earlier ones reproduce."""
    clear = np.abs(R.diagonal()) > max(problem.X.shape)
    for k in np.flatnonzero(~clear[: problem.max_rank]).tolist():
        # |Rₖₖ| is the distance from the earlier columns, but the QR's own sums over n rows can
        # inflate it, as they do for dummy columns. So measure that distance directly.
        columns = order[: k + 1]
        weights = np.append(-substitute(R[:k, :k], R[:k, k]), 1) / unit[columns]
        rest = problem.X[:, columns] @ weights
        ones = 1 / problem.row_scale()
        level = problem.fit_intercept * (rest @ ones) / (ones @ ones)
        rest -= Q[:, :k] @ (rest @ Q[:, :k]) + level * ones
        errors = weights * problem.noise[columns]
        distance = min(abs(R[k, k]), np.sqrt(rest @ rest))
        if distance <= max(np.sqrt(errors @ errors), 1):
            return int(k)
    return problem.max_rank


def _suits_gram(problem: Problem) -> bool:
    """Say whether X is large enough to gain from a Gram matrix, which must not overflow."""
    if problem.X.size <= SMALL:
        return False
    return bool(np.abs(np.log10(problem.norms)).max() < SQUARABLE_DECADES)


def _gram(X: Array) -> Array:
    return X.T @ X if is_tall(X) else X @ X.T


def _pivoted_qr(A: Array) -> tuple[Array, Array, Indices]:
    basis, T, pivots = linalg.qr(A, mode="economic", pivoting=True, check_finite=False)
    return np.asarray(basis, np.float64), np.asarray(T, np.float64), pivots.astype(np.intp)


def substitute(R: Array, v: Array, transposed: bool = False) -> Array:
    """Solve Rx = v, or Rᵀx = v, for an upper triangular R and one or several right-hand sides."""
    if not v.size:
        return v
    columns = v.reshape(len(v), -1)
    return blas.dtrsm(1.0, R, columns, trans_a=1 if transposed else 0).reshape(v.shape)


def _invert_upper(R: Array) -> Array:
    return np.asarray(lapack.dtrtri(R)[0])
