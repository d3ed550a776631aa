"""Errors that are not independent, and errors in x: lecture 18. X holds its own column of ones."""

import numpy as np
from scipy.linalg import solve_triangular

from lecturelib.textbook.error_bars import chi_squared_fit
from lecturelib.textbook.types import Array, Solver


def generalised_least_squares(X: Array, y: Array, covariance: Array) -> tuple[Array, Array, float]:
    """Fit y, whose noise has this covariance. Return θ, Cov(θ̂) and the least χ²."""
    L = np.linalg.cholesky(covariance)  # covariance = LLᵀ
    X_white = solve_triangular(L, X, lower=True)
    y_white = solve_triangular(L, y, lower=True)
    return chi_squared_fit(X_white, y_white, np.ones(len(y)))


def block_bootstrap(X: Array, y: Array, solve: Solver, block: int, B: int, seed: int = 0) -> Array:
    """Refit θ = solve(X, y) to B resamples made of runs of rows; one θ per row."""
    rng = np.random.default_rng(seed)
    n = len(y)
    thetas = []
    for _ in range(B):
        starts = rng.integers(n, size=n // block + 1)
        runs = (starts[:, None] + np.arange(block)) % n  # runs wrap round the end
        rows = runs.ravel()[:n]
        thetas.append(solve(X[rows], y[rows]))
    return np.array(thetas)


def total_least_squares(x: Array, y: Array) -> Array:
    """Return (intercept, slope) for the least squared perpendicular distances."""
    centred = np.column_stack([x - x.mean(), y - y.mean()])
    _, _, Vt = np.linalg.svd(centred, full_matrices=False)
    slope = Vt[0, 1] / Vt[0, 0]  # the line runs along the first right singular vector
    return np.array([y.mean() - slope * x.mean(), slope])


def york_line(
    x: Array, y: Array, sigma_x: Array, sigma_y: Array, steps: int = 100
) -> tuple[Array, Array, float]:
    """Fit a line with errors in x and y. Return (θ₀, θ₁), their covariance and χ²."""
    theta = np.zeros(2)
    for _ in range(steps):
        sigma = np.sqrt(sigma_y**2 + theta[1] ** 2 * sigma_x**2)
        r = y - theta[0] - theta[1] * x
        x_best = x + theta[1] * sigma_x**2 * r / sigma**2  # the likeliest true x
        X_best = np.column_stack([np.ones(len(x)), x_best])
        step, covariance, _ = chi_squared_fit(X_best, r, sigma)
        theta = theta + step
    return theta, covariance, float(np.sum((r / sigma) ** 2))
