"""Logistic regression on checked input: choose well-scaled columns, fit, and map back."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert

from lecturelib.base.arguments import check_size
from lecturelib.base.fits import term_labels
from lecturelib.base.types import Array, Indices
from lecturelib.numerics.centring import Problem
from lecturelib.numerics.factorise import is_tall, spectrum, substitute
from lecturelib.numerics.identifiability import lost_to_rounding
from lecturelib.numerics.newton import maximise_likelihood
from lecturelib.numerics.threads import without_contention
from lecturelib.numerics.uncertainty import Uncertainty

TAMED = 1e5  # columns shorter than this times √λ are kept from singularity by the penalty alone
IGNORED = 1e-4  # times √λ: the penalty ignores a smaller spread anyway
HUDDLE = 3 / 4  # of the rows: the most central ones, which are never outliers
GAP = 1e3  # a jump by this factor in the sorted distances sets outliers apart
BLURRING = 1e9  # outliers this much further out leave the other rows under seven digits
WELL_CONDITIONED = 1e3  # inverting such a Hessian keeps thirteen digits, far quicker than a QR


class LogisticSolution(NamedTuple):
    """A row of `coef` and an `intercept` for each class; of two classes, the first has zeros."""

    coef: Array
    intercept: Array
    rank: int
    uncertainty: Uncertainty | None  # for two classes at λ = 0
    notes: tuple[str, ...]


@without_contention
def solve_logistic(problem: Problem, labels: Indices, classes: int, lam: float) -> LogisticSolution:
    """Minimise the summed log-loss + (λ/2)‖θ‖₂²; the labels count the classes from 0."""
    check_size(f"y with {classes} classes", max(len(labels), len(problem.source)), classes)
    # Helmert's orthonormal contrasts keep ‖θ‖ and make the classes' coefficients sum to zero.
    codes = np.array([[0.0], [1.0]]) if classes == 2 else helmert(classes).T
    if is_tall(problem.X) and problem.norms.max(initial=0) < TAMED * np.sqrt(lam):
        svd, basis, lengths = None, problem.X, problem.norms
    else:
        _check_outliers(problem, lam)
        # Along the singular vectors, dependent columns cost no digits and a wide X has fewer.
        svd = spectrum(problem)
        basis, lengths = svd.left_vectors() * svd.sigma, svd.sigma

    n, r = basis.shape
    unit = np.sqrt(n) / np.hypot(lengths, np.sqrt(lam))  # gives every column the same curvature
    # An intercept is one more column, of ones, with no penalty.
    A = np.ones((n, r + problem.fit_intercept), order="F")
    penalty = np.zeros(A.shape[1])
    np.multiply(basis, unit, out=A[:, :r])
    penalty[:r] = (np.sqrt(lam) * unit) ** 2
    weights = codes @ maximise_likelihood(A, labels, codes, penalty)

    thetas = weights[:, :r] * unit
    thetas = svd.combine(thetas) if svd else thetas
    levels = weights[:, r] if problem.fit_intercept else 0
    notes = lost_to_rounding(problem, r) if lam == 0 else ()
    uncertainty = None
    if svd and lam == 0 and classes == 2:
        root = _covariance_root(A, A @ weights[1])
        slopes = svd.combine(root[:, :r] * unit)
        span = svd.combine(np.diag(svd.sigma)) if r < len(problem.kept) else None
        uncertainty = Uncertainty.of(problem, root[:, r:].sum(axis=1), slopes, span)
    intercepts = problem.intercepts(thetas) + levels
    return LogisticSolution(problem.spread(thetas), intercepts, r, uncertainty, notes)


def _covariance_root(A: Array, logits: Array) -> Array:
    """Return W with WᵀW the inverse of the Hessian Aᵀ diag(π(1 − π)) A."""
    odds = np.exp(-np.abs(logits))
    weighted = A * (np.sqrt(odds) / (1 + odds))[:, None]
    squares, vectors = np.linalg.eigh(weighted.T @ weighted)
    if len(squares) and squares[-1] < WELL_CONDITIONED * squares[0]:
        return np.asarray((vectors / np.sqrt(squares)).T)
    R = np.asarray(np.linalg.qr(weighted, mode="r"))
    return substitute(R, np.eye(len(R))).T


def _check_outliers(problem: Problem, lam: float) -> None:
    """Refuse a column in which a few rows lie so far out that rounding would blur the others."""
    n = len(problem.X)
    most = int(HUDDLE * (n - 1)) + 1
    # Sorting is slow, so first rule out what we can. In such a column most rows huddle together,
    # no row is over two lengths away, and each row outside the huddle makes at most two jumps.
    jumps = np.abs(np.diff(problem.X, axis=0)) > 4 * problem.norms / BLURRING
    suspects = jumps.sum(axis=0) <= 2 * (n - most)
    if not suspects.any():
        return
    columns, factor = problem.kept[suspects], problem.factor[suspects]
    X = problem.features.values[:, columns]
    middle = np.median(X, axis=0) if problem.fit_intercept else 0
    distances = np.abs(X - middle) * factor
    outer = np.sort(distances, axis=0)[most - 1 :]
    near, beyond, farthest = outer[:-1], outer[1:], outer[-1]
    matters = near > IGNORED * np.sqrt(lam)
    blurred = (matters & (beyond > GAP * near) & (farthest > BLURRING * near)).any(axis=0)
    if blurred.any():
        j = blurred.argmax()
        label = term_labels(problem.features.names, len(problem.source))[1 + columns[j]]
        row = distances[:, j].argmax()
        raise ValueError(
            f"Column {label!r} of X has an outlier, {X[row, j]:g} in row {row} (counting from 0), "
            "over 1e9 times as far out as most rows. Drop or correct it, or take logarithms."
        )
