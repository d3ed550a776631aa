"""Fits to measurements with error bars, and their diagnostics: lecture 13."""

import numpy as np
from scipy import stats

from lecturelib.textbook.least_squares import normal_equations
from lecturelib.textbook.types import Array


def chi_squared_fit(X: Array, y: Array, sigma: Array) -> tuple[Array, Array, float]:
    """Minimise χ² = Σ((yᵢ − xᵢᵀθ)/σᵢ)². Return θ, its covariance, and the least χ²."""
    X_white, y_white = X / sigma[:, None], y / sigma
    theta = normal_equations(X_white, y_white)
    z = y_white - X_white @ theta
    return theta, np.linalg.inv(X_white.T @ X_white), float(z @ z)


def f_test(X: Array, X_extra: Array, y: Array) -> tuple[float, float]:
    """Return F and its p-value, for the hypothesis that X_extra is not needed."""
    X_big = np.column_stack([X, X_extra])
    C_small, C_big = (np.sum((y - A @ normal_equations(A, y)) ** 2) for A in (X, X_big))
    q, nu = X_big.shape[1] - X.shape[1], len(y) - X_big.shape[1]
    F = ((C_small - C_big) / q) / (C_big / nu)
    return float(F), float(stats.f.sf(F, q, nu))


def cook_distances(X: Array, y: Array) -> Array:
    """Return ‖ŷ − ŷ without row i‖²/(p × estimated noise variance), for each row i."""
    n, p = X.shape
    H = X @ np.linalg.solve(X.T @ X, X.T)
    r, h = y - H @ y, np.diag(H)
    h = np.where(h < 1 - 1e-10, h, np.nan)  # at leverage 1 there is no fit without the row
    D: Array = r**2 * h / (1 - h) ** 2 / (p * (r @ r) / (n - p))
    return D


def huber_fit(X: Array, y: Array, sigma: Array, c: float = 1.345, steps: int = 1000) -> Array:
    """Minimise Huber's loss of the pulls, by widening the error bars of those beyond c."""
    w = np.ones(len(y))
    for _ in range(steps):
        theta = chi_squared_fit(X, y, sigma / np.sqrt(w))[0]
        z = (y - X @ theta) / sigma
        w, w_old = c / np.maximum(np.abs(z), c), w
        if np.allclose(w, w_old):
            break
    return theta
