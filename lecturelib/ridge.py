"""Ridge regression. One SVD of X serves every penalty."""

from typing import Any

import numpy as np

from lecturelib.centring import centre, column_norms
from lecturelib.factorise import Spectrum, spectrum
from lecturelib.inputs import Array, Features, check_data, check_lam, check_lams, check_size
from lecturelib.ols import least_squares
from lecturelib.results import LinearFit, Path


def fit_ridge(
    X: Any, y: Any, lam: float, *, fit_intercept: bool = True, standardize: bool = False
) -> LinearFit:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂², as scikit-learn's `Ridge(alpha=lam)` does.

    With `standardize`, the penalty applies to the coefficients of columns scaled to unit
    standard deviation. They are still reported in the original units.

    >>> fit_ridge([-1, 0, 1], [98, 100, 102], lam=1)
    Ridge, λ = 1
    term       coefficient
    intercept          100
    x1               1.333
    """
    lams = np.array([check_lam(lam)])
    return solve_ridge(*check_data(X, y), lams, fit_intercept, standardize).fit_at(0)


def ridge_path(
    X: Any, y: Any, lams: Any = None, *, fit_intercept: bool = True, standardize: bool = False
) -> Path:
    """Minimise ‖y − θ₀ − Xθ‖² + λ‖θ‖₂² for each λ in `lams`, in the order given.

    By default λ falls from where θ is nearly zero to where it is nearly the least-squares fit.

    >>> ridge_path([-1, 0, 1], [-2, 0, 2], lams=[0, 2, 6]).coefs.round(12)
    array([[2. ],
           [1. ],
           [0.5]])
    """
    lams = None if lams is None else check_lams(lams)
    return solve_ridge(*check_data(X, y), lams, fit_intercept, standardize)


def solve_ridge(
    features: Features, y: Array, lams: Array | None, fit_intercept: bool, standardize: bool
) -> Path:
    """Return the ridge path for checked input: θ = V diag(σ / (σ² + λ)) Uᵀy."""
    problem = centre(features, y, fit_intercept, standardize)
    svd = spectrum(problem)
    lams = _default_lams(svd) if lams is None else lams
    check_size("lams", len(lams), features.values.shape[1])
    thetas = svd.combine(svd.project(problem.y) * _filters(svd.sigma, lams))
    coefs, intercepts = problem.spread(thetas), problem.intercepts(thetas)
    if not lams.all():
        coefs[lams == 0], intercepts[lams == 0], *_ = least_squares(problem, features, y)
    return Path("Ridge", lams, coefs, intercepts, features.names)


def leave_one_out_residuals(
    features: Features, y: Array, lams: Array, fit_intercept: bool
) -> Array:
    """Return the error on row i of the fit to all other rows, rᵢ / (1 − Hᵢᵢ), for each i and λ.

    Numerator and denominator are each the least-squares value plus what the penalty adds,
    which avoids subtracting nearly equal numbers when λ is small.
    """
    problem = centre(features, y, fit_intercept)
    svd = spectrum(problem)
    U, n = svd.left_vectors(), len(y)

    def outside(vectors: Array) -> Array:
        """Return the part of each column that no fit can reach."""
        for _ in range(2):
            vectors = vectors - U @ (U.T @ vectors) - fit_intercept * vectors.mean(axis=0)
        return vectors

    residual, slack = np.zeros(n), np.zeros(n)  # r and 1 − Hᵢᵢ at λ = 0
    if U.shape[1] < n - fit_intercept:
        residual, slack = outside(problem.y), 1 - fit_intercept / n - column_norms(U.T) ** 2
        close = np.flatnonzero(slack < 1e-3)  # cancellation has cost digits, so measure directly
        parts = outside((np.arange(n)[:, None] == close).astype(float))
        residual[close], slack[close] = residual @ parts, column_norms(parts) ** 2

    # The penalty leaves the fraction λ / (σ² + λ) of each direction unfitted. For a row that
    # least squares fits perfectly, λ cancels from the ratio, which therefore holds at λ = 0 too.
    perfect = slack < 1e-22
    weights = (_filters(svd.sigma, lams) / svd.sigma).T
    numerator, denominator = U @ (weights * (problem.y @ U)[:, None]), U**2 @ weights
    for total, at_zero in (numerator, residual), (denominator, slack):
        np.multiply(total, lams, out=total, where=~perfect[:, None])
        total += np.where(perfect, 0, at_zero)[:, None]
    return numerator / denominator


def _filters(sigma: Array, lams: Array) -> Array:
    """Return σ / (σ² + λ) with one row for each λ, without squaring a huge or tiny σ."""
    root = np.hypot(sigma, np.sqrt(lams)[:, None])
    return sigma / root / root


def _default_lams(svd: Spectrum) -> Array:
    """Reach a thousandfold past σ² at both ends, rounded outwards to powers of ten."""
    exponents = 2 * np.log10(svd.sigma) if len(svd.sigma) else np.zeros(1)
    top, bottom = np.ceil(exponents.max() - 1e-6) + 3, np.floor(exponents.min() + 1e-6) - 3
    return penalty_grid(10.0 ** min(top, 300), top - bottom)


def penalty_grid(largest: float, decades: float) -> Array:
    """Return at least 100 falling penalties, and at least 8 for each factor of ten."""
    return largest * np.logspace(0, -decades, max(100, round(8 * decades)))
