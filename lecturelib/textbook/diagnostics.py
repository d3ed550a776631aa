"""Checking a model: lecture 17. X holds its own column of ones."""

import numpy as np
import scipy  # loads scipy.stats, which is slow, only when it is used

from lecturelib.textbook.error_bars import chi_squared_fit
from lecturelib.textbook.types import Array


def column_basis(X: Array) -> Array:
    """Return Q, whose orthonormal columns span those of X, so that H = QQᵀ."""
    X = X[:, X.any(axis=0)]
    Q: Array = scipy.linalg.orth(X / np.linalg.norm(X, axis=0))  # so units cannot hide a column
    return Q


def f_test(X: Array, X_extra: Array, y: Array) -> tuple[float, float]:
    """Return F and its p-value, for the hypothesis that X_extra is not needed."""
    Q_small = column_basis(X)
    Q_big = column_basis(np.column_stack([X, X_extra]))
    C_small = np.sum((y - Q_small @ (Q_small.T @ y)) ** 2)
    C_big = np.sum((y - Q_big @ (Q_big.T @ y)) ** 2)
    q = Q_big.shape[1] - Q_small.shape[1]  # a column that the others can make does not count
    nu = len(y) - Q_big.shape[1]
    F = ((C_small - C_big) / q) / (C_big / nu)
    return float(F), float(scipy.stats.f.sf(F, q, nu))


def cook_distances(X: Array, y: Array) -> Array:
    """Return ‖ŷ − ŷ without row i‖²/(p × estimated noise variance), for each row i."""
    Q = column_basis(X)
    n, p = Q.shape
    r = y - Q @ (Q.T @ y)
    h = np.sum(Q**2, axis=1)  # the diagonal of H
    h = np.where(h < 1 - 1e-10, h, np.nan)  # at leverage 1 there is no fit without the row
    D: Array = r**2 * h / (1 - h) ** 2 / (p * (r @ r) / (n - p))
    return D


def sandwich_covariance(X: Array, y: Array) -> Array:
    """Return Cov(θ̂), with each row's noise estimated by its own left-out residual (HC3)."""
    A = np.linalg.solve(X.T @ X, X.T)  # θ̂ = Ay
    r = y - X @ (A @ y)
    h = np.sum(X * A.T, axis=1)  # the diagonal of H = XA
    noise_variances = (r / (1 - h)) ** 2
    covariance: Array = (A * noise_variances) @ A.T
    return covariance


def huber_fit(X: Array, y: Array, sigma: Array, c: float = 1.345, steps: int = 1000) -> Array:
    """Minimise Huber's loss of the pulls, by widening the error bars of those beyond c."""
    w = np.ones(len(y))
    for _ in range(steps):
        theta = chi_squared_fit(X, y, sigma / np.sqrt(w))[0]
        z = (y - X @ theta) / sigma
        w, w_old = c / np.maximum(np.abs(z), c), w
        if np.allclose(w, w_old, atol=0):
            break
    return theta
