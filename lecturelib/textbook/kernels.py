"""Kernel ridge and Gaussian processes: lecture 16."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist

from lecturelib.textbook.types import Array


def distances(A: Array, B: Array) -> Array:
    """Return the distance from each point of A to each of B. A point is a row, or a number."""
    d: Array = cdist(A.reshape(len(A), -1), B.reshape(len(B), -1))
    return d


def gaussian_kernel(A: Array, B: Array, length: float) -> Array:
    """Return exp(−d²/2ℓ²) for each pair of points: the kernel of smooth functions."""
    K: Array = np.exp(-(distances(A, B) ** 2) / (2 * length**2))
    return K


def exponential_kernel(A: Array, B: Array, length: float) -> Array:
    """Return exp(−d/ℓ) for each pair of points: the kernel of rough functions."""
    K: Array = np.exp(-distances(A, B) / length)
    return K


def kernel_ridge(K: Array, y: Array, lam: float) -> Array:
    """Solve (K + λI)α = y, where K = kernel(X, X). Predict with kernel(X_new, X) @ α."""
    return np.linalg.solve(K + lam * np.eye(len(y)), y)


def gp_posterior(
    kernel: Callable[[Array, Array], Array], X: Array, y: Array, noise: float, X_new: Array
) -> tuple[Array, Array]:
    """Return the mean and covariance of f at X_new. The prior's mean is zero."""
    L = np.linalg.cholesky(kernel(X, X) + noise**2 * np.eye(len(y)))  # LLᵀ = K + σ²I
    z = solve_triangular(L, y, lower=True)
    V = solve_triangular(L, kernel(X, X_new), lower=True)
    covariance = kernel(X_new, X_new) - V.T @ V
    np.fill_diagonal(covariance, covariance.diagonal().clip(min=0))  # 0 can round to below 0
    return V.T @ z, covariance


def gp_log_evidence(K: Array, y: Array, noise: float) -> float:
    """Return the log of the density of y, which is Gaussian with covariance K + σ²I."""
    n = len(y)
    L = np.linalg.cholesky(K + noise**2 * np.eye(n))
    z = solve_triangular(L, y, lower=True)
    return float(-z @ z / 2 - np.sum(np.log(np.diag(L))) - n / 2 * np.log(2 * np.pi))
